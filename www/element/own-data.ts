// The same race on the reader's own numbers. Loaded when its fold is opened.
import type { CompareOptions, Report } from "../compare/types.ts";
import { inWorker } from "../files/in-worker.ts";
import { ownWords } from "../files/words/index.ts";
import type { Job } from "../jobs/index.ts";
import type { Descriptor, Table } from "../jobs/types.ts";
import type { Language } from "../words/language.ts";
import { DataSource, MAX_FILE_BYTES } from "./data-source.ts";
import { preview } from "./data-views.ts";
import { button, type Child, download, fill, h, notice, styleSheet } from "./dom.ts";
import { headline } from "./log.ts";
import type { Settings as AnySettings } from "./settings.ts";
import css from "./styles/own-data.css";

type Settings = AnySettings & { job: Job };
type Data = Table["data"];
export interface Track {
  race(shape: CompareOptions, inputs: Data[]): Promise<{ report: Report; result?: Data }>;
  /** Ends a race on the reader's data, and takes its report away. */
  withdraw(): void;
}
type Host = HTMLElement & { settings: Settings };

/** The settings that bear on the reader's own data. They are at their defaults for a job that has none of them. */
const applied = ({ job, alpha, transposeA, transposeB }: Settings) => ({ job, alpha, transposeA, transposeB });

const operands = ({ transposeA, transposeB }: Settings): string[] => [transposeA ? "Aᵀ" : "A", transposeB ? "Bᵀ" : "B"];

const formula = (settings: Settings): string =>
  [...(settings.alpha === 1 ? [] : [settings.alpha]), ...operands(settings)].join(" × ");

/** The tables with the sides that the job sees. */
const asUsed = (tables: Table[], { transposeA, transposeB }: Settings): Table[] =>
  tables.map((table, at) => ([transposeA, transposeB][at] ? { ...table, rows: table.cols, cols: table.rows } : table));

/** `jobs` is passed in, because importing it would give every embed one more chunk to fetch. */
export function ownData(element: Host, language: Language, jobs: Record<Job, Descriptor>, track: Track): HTMLElement {
  const boxes = h("div", { class: "sources" });
  const reports = h("div", { class: "sources" });
  const scope = h("p", { class: "hint" });
  const outcome = h("div", { role: "status", class: "outcome" });
  let describe = (): Child[] => [];
  const show = (next: () => Child[]): void => {
    describe = next;
    fill(outcome, ...describe());
  };
  const fail = (problem: unknown): void => show(() => [notice("error", language.format.failure(problem))]);

  /** Counts changes to the data and the settings, so that a run can tell that it is out of date. */
  let edition = 0;
  const outdate = (): void => {
    edition++;
    track.withdraw();
    show(() => []);
  };
  const made: Partial<Record<Job, DataSource[]>> = {};
  const sources = (job: Job): DataSource[] => {
    const { examples, matrices: matrix } = jobs[job].own;
    made[job] ??= examples.map(
      (example, at) =>
        new DataSource(language, { label: (words) => words.jobs[job].inputs[at], example, matrix, onChange: outdate }),
    );
    return made[job];
  };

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

  const compute = async (settings: Settings, tables: Table[]): Promise<() => Child[]> => {
    const { own } = jobs[settings.job];
    const mismatch = own.mismatch?.(tables);
    const [a, b] = operands(settings);
    if (mismatch) return () => [notice("error", ownWords(language).mismatch(a, mismatch[0], b, mismatch[1]))];
    show(() => [h("p", { class: "hint" }, language.words.working)]);
    outcome.scrollIntoView({ block: "nearest" });
    const inputs = tables.map(({ data }) => data);
    const { report, result } = await track.race({ ...applied(settings), ...own.shape(tables) }, inputs);
    if (!result) return () => [notice("error", ownWords(language).noResult)];
    // The log may be far above, so its verdict is repeated.
    const verdict = () => headline({ report, whole: true }, true, language);
    return () => [...offer(settings.job, { ...own.result(tables), data: result }), ...verdict()];
  };

  const start = async (): Promise<void> => {
    const given = sources(element.settings.job);
    const areSettled = await Promise.all(given.map((source) => source.settled()));
    outdate();
    const [started, { settings }] = [edition, element];
    const tables = await Promise.all(given.map((source) => source.table()));
    if (edition !== started) return;
    if (areSettled.includes(false) || !tables.every((table) => table !== undefined)) {
      given.find((_, at) => !tables[at] || !areSettled[at])?.report.scrollIntoView({ block: "nearest" });
      return;
    }
    const next = await compute(settings, asUsed(tables, settings)).catch((problem) => () => [
      notice("error", language.format.failure(problem)),
    ]);
    if (edition !== started) return;
    show(next);
    // The log above has grown meanwhile, and pushed this place down.
    outcome.scrollIntoView({ block: "nearest" });
  };

  let shownSettings: string | undefined;
  const showSettings = (): void => {
    const { settings } = element;
    // A loop makes its own inputs, and this fold is then hidden.
    if (!(settings.job in jobs)) return;
    fill(scope, ownWords(language).scope[settings.job](formula(settings)));
    const given = sources(settings.job);
    if (boxes.firstChild !== given[0].controls) {
      fill(boxes, ...given.map((source) => source.controls));
      fill(reports, ...given.map((source) => source.report));
    }
    const latest = JSON.stringify(applied(settings));
    if (latest !== shownSettings) outdate();
    shownSettings = latest;
  };
  element.addEventListener("settingschange", showSettings);
  element.shadowRoot?.adoptedStyleSheets.push(styleSheet(css));
  language.watch(() => {
    showSettings();
    show(describe);
  });

  const help = language.text((_, format) => ownWords(language).help(format.bytes(MAX_FILE_BYTES)));
  const run = button(
    language.text(() => ownWords(language).race),
    () => start().catch(fail),
    "primary",
  );
  // All that grows lies below the button, which therefore never moves under a press.
  const below = h("div", { class: "below" }, scope, reports, outcome);
  // Nor does it shrink for an edit: a page that is scrolled to its end would jump, and jump back with the next reading.
  const keepHeight = (): void => below.style.setProperty("min-height", `${below.offsetHeight}px`);
  const view = h("div", { class: "own" }, h("p", { class: "hint" }, help), boxes, run, below);
  for (const type of ["input", "change", "click", "drop"]) view.addEventListener(type, keepHeight, { capture: true });
  return view;
}
