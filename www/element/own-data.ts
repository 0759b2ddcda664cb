// The same race on the reader's own numbers. Loaded when its fold is opened.
import type { Job, Report, Table } from "../compare/types.ts";
import type { Language } from "../words/language.ts";
import { DataSource, inWorker, MAX_FILE_BYTES, preview } from "./data-source.ts";
import { button, type Child, download, fill, h, notice } from "./dom.ts";
import type { Settings } from "./settings.ts";

type Race = (job: Job, tables: Table[]) => Promise<{ report: Report; result?: Table }>;

export function ownData(element: HTMLElement & { settings: Settings }, language: Language, race: Race): HTMLElement {
  const sources = {
    sort: [new DataSource(language, (words) => words.own.keys, "3.5\n-1\n2e3\n0.25", false)],
    matmul: [
      new DataSource(language, (words) => words.own.matrix("A"), "[[1,2],[3,4]]", true),
      new DataSource(language, (words) => words.own.matrix("B"), "[[5,6],[7,8]]", true),
    ],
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
    const { words } = language;
    const downloads = (["csv", "npy"] as const).map((format) =>
      button(words.own.download(`.${format}`), () => {
        const file = inWorker("writeFile", [result.data, job === "matmul" ? result.cols : undefined, format]);
        file.then((blob) => download(`${job === "sort" ? "sorted" : "product"}.${format}`, blob), fail);
      }),
    );
    return [preview(result, job === "matmul", words.own.result, language), h("div", { class: "row" }, ...downloads)];
  };

  const start = async (): Promise<void> => {
    const { job } = element.settings;
    show(() => []);
    const tables = await Promise.all(sources[job].map((source) => source.table()));
    if (!tables.every((table) => table !== undefined)) return;
    const [a, b] = tables;
    if (b && a.cols !== b.rows) return show(() => [notice("error", language.words.own.mismatch(a.cols, b.rows))]);
    show(() => [h("p", { class: "hint" }, language.words.working)]);
    const { result } = await race(job, tables);
    show(() => (result ? offer(job, result) : [notice("error", language.words.own.noResult)]));
  };

  const showJob = (): void => {
    const views = sources[element.settings.job].map((source) => source.view);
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
      language.text((words, format) => words.own.help(format.bytes(MAX_FILE_BYTES))),
    ),
    boxes,
    button(
      language.text((words) => words.own.race),
      () => start().catch(fail),
      "primary",
    ),
    outcome,
  );
}
