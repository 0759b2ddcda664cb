// The script of lab.html.
import { fill } from "../element/dom.ts";
import { Editor } from "./editor.ts";
import { BLANK, EXAMPLES } from "./examples.ts";
import { writeLabels } from "./labels.ts";
import { type Phrase, say } from "./language.ts";
import { part } from "./part.ts";
import { type Place, SCRIPT } from "./protocol.ts";
import { type Findings, RunView } from "./run-view.ts";
import { MOST_BYTES, openSaved, type Unreadable } from "./saved.ts";
import { watchStore } from "./store.ts";
import { tabs } from "./tabs.ts";
import { Work } from "./work.ts";
import { downloadWork, WorkView } from "./work-view.ts";

const works = EXAMPLES.map((example) => new Work(example));
const find = (id: string): Work | undefined => works.find(({ example }) => example.id === id);
let work = find(location.hash.slice(1)) ?? works[0];
let file = "";

const withoutWebGpu = part<HTMLInputElement>("#without-webgpu");
const picker = part<HTMLInputElement>("#picker");
const runs = new RunView({ found, goTo });
const workView = new WorkView((areFilesReplaced) => {
  if (areFilesReplaced) runs.clear(notRun);
  showFile(file);
});
const editor = new Editor(part("#editor"), {
  run: start,
  allows(name, text) {
    const bytes = new Blob([work.text({ ...work.files, [name]: text })]).size;
    const fits = bytes <= MOST_BYTES || text.length < work.files[name].length;
    workView.refuse(fits ? undefined : (words) => words.tooLong(bytes, MOST_BYTES));
    return fits;
  },
  edited(name, text) {
    work.edit(name, text);
    workView.show(work, works);
  },
});

const notRun: Phrase = (words) => (work.isEdited ? words.editedNotRun : words.notRun);

function show(chosen: Work): void {
  work = chosen;
  const { id } = work.example;
  history.replaceState(null, "", `#${id}`);
  runs.clear(notRun);
  workView.refuse(undefined);
  const title = ({ example }: Work) => say(({ examples }) => examples[example.id].title);
  tabs(part("#examples"), works, work, title, choose);
  fill(
    part("#summary"),
    say(({ examples }) => examples[id].summary),
  );
  showFile("");
}

function choose(chosen: Work): void {
  show(chosen);
  startOriginal();
}

/** The first file, unless there is one of that name. */
function showFile(name: string): void {
  const names = Object.keys(work.files);
  file = names.includes(name) ? name : names[0];
  tabs(part("#files"), names, file, String, showFile);
  editor.show(work.example.id, work.files, file);
  workView.show(work, works);
  showFindings();
}

function showFindings(): void {
  const { files, problems = [], shaders = [] } = runs.findings ?? {};
  const marks = problems.flatMap(({ places, message }) => places.map((place) => ({ ...place, message })));
  for (const name of Object.keys(work.files)) {
    // In a file that has been edited since, the marks have moved with the text.
    if (files && files[name] !== work.files[name]) continue;
    editor.mark(
      name,
      marks.filter((mark) => mark.file === name),
    );
  }
  const isUnused = file !== SCRIPT && shaders.length > 0 && !shaders.some(({ place }) => place?.file === file);
  fill(part("#unused"), isUnused && say((words) => words.unused(file)));
}

function found({ files, problems }: Findings, isFirstProblem: boolean): void {
  const place = problems[0]?.places[0];
  // The caret is left alone once the user has typed on.
  if (isFirstProblem && place && files === work.files) {
    showFile(place.file);
    editor.moveTo(place);
  } else showFindings();
}

function goTo(place: Place): void {
  showFile(place.file);
  if (file === place.file) editor.moveTo(place);
  editor.focus();
}

function run(): Promise<unknown> {
  work.hasBeenRun = true;
  const result = runs.start({ files: work.files, withoutWebGpu: withoutWebGpu.checked });
  showFindings();
  return result;
}

function start(): void {
  // The page has shown the failure.
  run().catch(() => {});
}

/** Only the lab's own text runs unasked. */
function startOriginal(): void {
  if (!work.isEdited && work.example !== BLANK) start();
}

async function open(picked: File): Promise<void> {
  try {
    const { example, files } = await openSaved(picked);
    const target = find(example) ?? (find(BLANK.id) as Work);
    target.replace(files, (words) => words.opened(picked.name));
    show(target);
  } catch (error) {
    workView.refuse((words) => words.notOpened(picked.name, (error as Unreadable).why(words)));
  }
}

/** For the console: `await lab.run("heat")` gives what that example's script returns. */
function runExample(id: string, options = { withoutWebGpu: false }): Promise<unknown> {
  const chosen = find(id);
  if (!chosen) throw new RangeError(`The examples are ${EXAMPLES.map((known) => known.id).join(", ")}.`);
  withoutWebGpu.checked = options.withoutWebGpu;
  show(chosen);
  return run();
}

part("#run").addEventListener("click", start);
part("#stop").addEventListener("click", () => runs.stop((words) => words.stopped));
withoutWebGpu.addEventListener("change", () => (work.hasBeenRun ? start() : startOriginal()));
part("#reset").addEventListener("click", () => {
  if (work.isEdited) work.replace(work.example.files, (words) => words.undone);
  runs.clear(notRun);
  showFile(file);
  startOriginal();
});
part("#download").addEventListener("click", () => downloadWork(work, work.text()));
part("#open").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  const picked = picker.files?.[0];
  picker.value = "";
  if (picked) open(picked);
});
addEventListener("hashchange", () => {
  const chosen = find(location.hash.slice(1));
  if (chosen && chosen !== work) choose(chosen);
});
addEventListener("beforeunload", (event) => {
  for (const each of works) each.save();
  if (works.some(({ failure }) => failure)) event.preventDefault();
});
watchStore(() => {
  for (const each of works) each.refresh();
  showFile(file);
});
Object.assign(globalThis, { lab: { run: runExample } });
writeLabels();
choose(work);
