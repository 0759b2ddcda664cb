// The script of lab.html.
import { type Device, openDevice } from "../crossover.ts";
import { h } from "../element/dom.ts";
import { Editor } from "./editor.ts";
import { EXAMPLES, type Example } from "./examples.ts";
import { outputTo } from "./output.ts";
import { locate, runScript } from "./run.ts";

const part = <E extends HTMLElement>(selector: string): E => document.querySelector(selector) as E;
const withoutWebGpu = part<HTMLInputElement>("#without-webgpu");
const stopButton = part<HTMLButtonElement>("#stop");
const originals = structuredClone(EXAMPLES);
const editor = new Editor(part("#editor"), start);

let example = EXAMPLES[0];
/** Each run has a device of its own. Destroying it ends the script's next call, and frees all that it made. */
let running: { device?: Device } | undefined;

function tabs(parent: HTMLElement, names: string[], chosen: string, choose: (index: number) => void): void {
  const hadFocus = parent.contains(document.activeElement);
  const buttons = names.map((name, index) => {
    const button = h("button", { type: "button", "aria-pressed": String(name === chosen) }, name);
    button.addEventListener("click", () => choose(index));
    return button;
  });
  parent.replaceChildren(...buttons);
  if (hadFocus) buttons[names.indexOf(chosen)].focus();
}

function showFile(name: string): void {
  const names = Object.keys(example.files);
  tabs(part("#files"), names, name, (index) => showFile(names[index]));
  editor.open(example.files, name);
}

function show(chosen: Example): void {
  example = chosen;
  history.replaceState(null, "", `#${example.id}`);
  const titles = EXAMPLES.map(({ title }) => title);
  tabs(part("#examples"), titles, example.title, (index) => {
    show(EXAMPLES[index]);
    start();
  });
  part("#summary").textContent = example.summary;
  showFile(Object.keys(example.files)[0]);
}

function stop(status: string): void {
  running?.device?.destroy();
  running = undefined;
  stopButton.disabled = true;
  part("#status").textContent = status;
}

async function run(): Promise<unknown> {
  stop("Running…");
  const own: { device?: Device } = {};
  const [{ files }, results] = [example, h("div", {})];
  running = own;
  stopButton.disabled = false;
  part("#results").replaceChildren(results);
  part("#problem").textContent = "";
  editor.mark();
  try {
    own.device = await openDevice({ backend: withoutWebGpu.checked ? "cpu" : "auto" });
    if (running !== own) own.device.destroy();
    const result = await runScript(files, own.device, outputTo(results));
    if (running === own) stop(`Finished ${describe(own.device)}`);
    return result;
  } catch (error) {
    if (running === own) report(error, files, own.device?.info.backend === "webgpu");
    throw error;
  }
}

function describe({ info }: Device): string {
  if (info.backend === "cpu") return `without WebGPU${info.reason ? `: ${info.reason}` : ""}.`;
  return `on ${info.adapter}${info.software ? ", a software adapter whose times say nothing about a GPU" : ""}.`;
}

function report(error: unknown, files: Record<string, string>, isGpu: boolean): void {
  stop("Failed.");
  const place = locate(error, files, isGpu);
  const message = error instanceof Error ? error.message : String(error);
  part("#problem").textContent = place ? `${place.file}:${place.line}: ${message}` : message;
  if (!place) return;
  if (part("#files [aria-pressed=true]").textContent !== place.file) showFile(place.file);
  editor.mark(place);
}

function start(): void {
  // The page has shown the failure.
  run().catch(() => {});
}

/** For the console: `await lab.run("heat")` gives what that example's script returns. */
function runExample(id: string, options = { withoutWebGpu: false }): Promise<unknown> {
  const chosen = EXAMPLES.find((known) => known.id === id);
  if (!chosen) throw new RangeError(`The examples are ${EXAMPLES.map((known) => known.id).join(", ")}.`);
  withoutWebGpu.checked = options.withoutWebGpu;
  show(chosen);
  return run();
}

part("#run").addEventListener("click", start);
stopButton.addEventListener("click", () => stop("Stopped."));
withoutWebGpu.addEventListener("change", start);
part("#reset").addEventListener("click", () => {
  Object.assign(example.files, originals[EXAMPLES.indexOf(example)].files);
  show(example);
  start();
});
Object.assign(globalThis, { lab: { run: runExample } });
show(EXAMPLES.find(({ id }) => `#${id}` === location.hash) ?? example);
start();
