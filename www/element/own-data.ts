// The same race on the reader's own numbers. Loaded when its fold is opened.
import type { CompareOptions, Report } from "../compare/types.ts";
import { ownWords } from "../files/words/index.ts";
import type { Job } from "../jobs/index.ts";
import type { Descriptor, Table } from "../jobs/types.ts";
import type { Numbers, Wide } from "../library/types.ts";
import type { Language } from "../words/language.ts";
import { DataSource, inWorker, MAX_FILE_BYTES, preview } from "./data-source.ts";
import { button, type Child, download, fill, h, notice } from "./dom.ts";
import type { Settings } from "./settings.ts";

type Race = (shape: CompareOptions, inputs: Numbers[]) => Promise<{ report: Report; result?: Numbers | Wide }>;
type Host = HTMLElement & { settings: Settings };

/** `jobs` is passed in, because importing it would give every embed one more chunk to fetch. */
export function ownData(element: Host, language: Language, jobs: Record<Job, Descriptor>, race: Race): HTMLElement {
  const made: Partial<Record<Job, DataSource[]>> = {};
  const sources = (job: Job): DataSource[] => {
    const { examples, matrices } = jobs[job].own;
    made[job] ??= examples.map(
      (text, at) => new DataSource(language, (words) => words.jobs[job].inputs[at], text, matrices),
    );
    return made[job];
  };
  const boxes = h("div", { class: "sources" });
  const outcome = h("div", { role: "status", class: "outcome" });
  let describe = (): Child[] => [];
  const show = (next: () => Child[]): void => {
    describe = next;
    fill(outcome, ...describe());
  };
  const fail = (problem: unknown): void => show(() => [notice("error", language.format.failure(problem))]);

  const offer = (job: Job, result: Table): Child[] => {
    const { matrices, fileName } = jobs[job].own;
    const downloads = (["csv", "npy"] as const).map((format) =>
      button(ownWords(language).download(`.${format}`), () => {
        const file = inWorker("writeFile", [result.data, matrices ? result.cols : undefined, format]);
        file.then((blob) => download(`${fileName}.${format}`, blob), fail);
      }),
    );
    return [preview(result, matrices, ownWords(language).result, language), h("div", { class: "row" }, ...downloads)];
  };

  const start = async (): Promise<void> => {
    const { job } = element.settings;
    show(() => []);
    const tables = await Promise.all(sources(job).map((source) => source.table()));
    if (!tables.every((table) => table !== undefined)) return;
    const { own } = jobs[job];
    const mismatch = own.mismatch?.(tables);
    if (mismatch) return show(() => [notice("error", ownWords(language).mismatch(...mismatch))]);
    show(() => [h("p", { class: "hint" }, language.words.working)]);
    const inputs = tables.map(({ data }) => data);
    const { result } = await race({ job, ...own.shape(tables) }, inputs);
    const table = result && { ...own.result(tables), data: result as Numbers };
    show(() => (table ? offer(job, table) : [notice("error", ownWords(language).noResult)]));
  };

  const showJob = (): void => {
    const views = sources(element.settings.job).map((source) => source.view);
    if (boxes.firstChild !== views[0]) fill(boxes, ...views);
  };
  element.addEventListener("settingschange", showJob);
  showJob();
  language.watch(() => show(describe));
  return h(
    "div",
    { class: "own" },
    h(
      "p",
      { class: "hint" },
      language.text((_, format) => ownWords(language).help(format.bytes(MAX_FILE_BYTES))),
    ),
    boxes,
    button(
      language.text(() => ownWords(language).race),
      () => start().catch(fail),
      "primary",
    ),
    outcome,
  );
}
