// The answer: a sentence for each mode, the chart, and the chart as a table. Loaded with the first sweep.
import chartCss from "uplot/dist/uPlot.min.css";
import type { Sweep } from "../compare/types.ts";
import type { Job } from "../jobs/index.ts";
import { sweepNotes, wholeness } from "../results/notes.ts";
import { MAX_SWEEPS } from "../results/saved.ts";
import { answers, CHARTED, sweepTable, sweepTitle } from "../results/sweeps.ts";
import type { Language } from "../words/language.ts";
import { Chart } from "./chart.ts";
import { fill, fold, h, notice, scroller, styleSheet } from "./dom.ts";
import { coresNotice, floorNotice, sentenceList } from "./log.ts";
import { whyNoGpu } from "./support.ts";

interface Entry {
  sweep: Sweep;
  /** The file that it was opened from. */
  file?: string;
}

export class SweepView {
  readonly #language: Language;
  readonly #onChange: (sweeps: Sweep[]) => void;
  readonly #answers = h("div", { role: "status" });
  readonly #legend = h("ul", { class: "legend" });
  readonly #tables = h("div");
  readonly #chart: Chart;
  readonly #box: HTMLElement;
  /** Of any job, this device's first and then the newest. */
  #kept: Entry[] = [];
  /** Those on the chart, which are of one job. */
  #entries: Entry[] = [];
  #running: Sweep | undefined;

  constructor(box: HTMLElement, language: Language, onChange: (sweeps: Sweep[]) => void) {
    this.#language = language;
    this.#onChange = onChange;
    this.#box = box;
    this.#chart = new Chart(language, this.#legend);
    (box.getRootNode() as ShadowRoot).adoptedStyleSheets.unshift(styleSheet(chartCss));
    box.className = "sweep";
    const tables = fold(
      language.text((words) => words.chartAsTable),
      this.#tables,
    );
    fill(
      box,
      h(
        "h2",
        {},
        language.text((words) => words.crossoverTitle),
      ),
      this.#answers,
      this.#chart.view,
      this.#legend,
      tables,
    );
    language.watch(() => this.#render());
  }

  /** Until the sweep has `ended`, its sentences are held back. It replaces none that is more whole. */
  showOwn(sweep: Sweep, ended: boolean): void {
    const isOwn = (entry: Entry): boolean => entry.file === undefined && entry.sweep.job === sweep.job;
    if (!ended && this.#running?.reports.length === sweep.reports.length) return;
    this.#running = ended ? undefined : sweep;
    const whole = this.#kept.filter((entry) => isOwn(entry) && wholeness(entry.sweep) > wholeness(sweep));
    const own = ended ? [...whole, { sweep }] : [{ sweep }, ...whole];
    this.#keep(sweep.job, [...own, ...this.#kept.filter((entry) => !isOwn(entry))]);
  }

  showOpened(sweeps: Sweep[], file: string): void {
    // A file may hold a sweep that is already on the chart.
    const identity = ({ reports }: Sweep): string =>
      reports.flatMap(({ results }) => results.map((result) => result.medianMs)).join();
    const known = new Set(this.#kept.map(({ sweep }) => identity(sweep)));
    const added = sweeps.filter((sweep) => !known.has(identity(sweep))).map((sweep) => ({ sweep, file }));
    const own = this.#kept.filter((entry) => entry.file === undefined);
    this.#keep(sweeps[0].job, [...own, ...added, ...this.#kept.filter((entry) => !own.includes(entry))]);
  }

  #keep(job: Job, entries: Entry[]): void {
    this.#kept = entries;
    this.#entries = entries.filter(({ sweep }) => sweep.job === job).slice(0, MAX_SWEEPS);
    this.#onChange(this.#entries.map(({ sweep }) => sweep));
    this.#render();
  }

  #render(): void {
    const language = this.#language;
    const { words, format } = language;
    const sweeps = this.#entries.map(({ sweep }) => sweep);
    this.#box.hidden = sweeps.length === 0;
    if (sweeps.length === 0) return;
    this.#answers.ariaBusy = String(this.#running !== undefined);
    fill(this.#answers, ...this.#entries.map((entry, index) => this.#answer(entry, index)));
    fill(this.#legend, ...CHARTED.map((id) => h("li", { "data-id": id }, format.contender(id, sweeps[0].job), h("b"))));
    fill(this.#tables, ...sweeps.map((sweep) => scroller(words.chartAsTable, table(sweep, language))));
    this.#chart.draw(sweeps);
  }

  #answer({ sweep, file }: Entry, index: number): HTMLElement {
    const language = this.#language;
    const { words } = language;
    const own = file === undefined;
    const line = this.#entries.length > 1 && `${words.lineStyles[index]}: `;
    const ended = sweep !== this.#running;
    const hasTeam = sweep.reports.some(({ results }) => results.some(({ id }) => id === "cpu-all-cores"));
    const wrong = sweep.reports.some(({ results }) => results.some((result) => !result.correct));
    const floor = Math.max(0, ...sweep.reports.map((report) => report.waitFloorMs ?? 0));
    return h(
      "div",
      { class: "answer" },
      h("p", { class: "hint" }, line, !own && `${file} · `, sweepTitle(sweep, language)),
      own && sweep.device.backend === "cpu" && notice("warning", whyNoGpu(words, sweep.device.reason)),
      sweep.device.software && notice("warning", words.software),
      wrong && notice("error", words.someWrong),
      ...(ended ? sweepNotes(sweep, language) : []).map((note) => notice("warning", note)),
      ended && sentenceList(answers(sweep, own, language)),
      own && hasTeam && coresNotice(language),
      floorNotice(floor, own, language),
    );
  }
}

function table(sweep: Sweep, language: Language): HTMLElement {
  const [header, ...body] = sweepTable(sweep, language);
  const row = ([size, ...cells]: string[]): HTMLElement =>
    h("tr", {}, h("th", { scope: "row" }, size), ...cells.map((cell) => h("td", {}, cell)));
  return h(
    "table",
    { class: "grid" },
    h("caption", {}, sweepTitle(sweep, language)),
    h("thead", {}, h("tr", {}, ...header.map((cell) => h("th", { scope: "col" }, cell)))),
    h("tbody", {}, ...body.map(row)),
  );
}
