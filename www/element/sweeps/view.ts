// The sweeps that the element holds: in brief for the chosen job, and in full for every job.
import chartCss from "uplot/dist/uPlot.min.css";
import { MAX_SWEEPS } from "../../results/limits.ts";
import type { Opened } from "../../results/open.ts";
import type { NamedSweep } from "../../results/saved.ts";
import { type Entry, named, Shelf } from "../../results/shelf.ts";
import { isAbout, subjectOf, topicOf } from "../../results/subject.ts";
import { sweepNames } from "../../results/sweeps.ts";
import type { AnySweep } from "../../results/types.ts";
import { Refusal } from "../../words/format.ts";
import type { Language } from "../../words/language.ts";
import { sweepWords } from "../../words/sweeps/index.ts";
import { fill, h, notice, styleSheet } from "../dom.ts";
import { type Settings, wasMeasuredWith } from "../settings.ts";
import css from "../styles/sweeps.css";
import { SweepBrief } from "./brief.ts";
import { arrange, type Listed } from "./parts.ts";
import { Section } from "./section.ts";

export interface Boxes {
  brief: HTMLElement;
  full: HTMLElement;
}

export class SweepView {
  readonly #language: Language;
  readonly #onChange: () => void;
  readonly #shelf = new Shelf();
  readonly #box: HTMLElement;
  readonly #brief: SweepBrief;
  /** By topic. */
  readonly #sections = new Map<string, Section>();
  readonly #remove: (entry: Entry) => void;
  readonly #status = h("div", { role: "status" });
  /** The name of the sweep that last had to go for a new one. */
  #displaced: string | undefined;

  /** `onChange` must lead to a call of `render`. */
  constructor(root: ShadowRoot, { brief, full }: Boxes, language: Language, onChange: () => void) {
    this.#language = language;
    this.#onChange = onChange;
    this.#box = full;
    root.adoptedStyleSheets.push(styleSheet(chartCss + css));
    this.#brief = new SweepBrief(brief, language, onChange);
    this.#remove = (gone) => {
      this.#shelf.remove((entry) => entry === gone);
      this.#displaced = undefined;
      onChange();
      // The button that had the focus has gone too.
      (full.querySelector("h2") ?? root.querySelector<HTMLElement>(".primary"))?.focus();
    };
  }

  get sweeps(): NamedSweep[] {
    return this.#shelf.entries.map(named);
  }

  has(settings: Settings, origin?: Entry["origin"]): boolean {
    return this.#shelf.entries.some((entry) => isAbout(entry.sweep, settings) && (!origin || entry.origin === origin));
  }

  /** Until the sweep has `ended`, its sentences are held back. */
  showOwn(sweep: AnySweep, ended: boolean): void {
    const shelf = this.#shelf;
    const running = shelf.entries.find((entry) => entry.isRunning);
    if (!ended && running?.sweep.reports.length === sweep.reports.length) return;
    if (!running) {
      const gone = shelf.inTheWayOf(sweep);
      this.#displaced = gone && sweepNames(this.sweeps, this.#language)[shelf.entries.indexOf(gone)];
      shelf.remove((entry) => entry === gone);
    }
    const entry = shelf.putOwn(sweep, ended);
    if (ended || !running) this.#brief.chosen = entry;
    this.#onChange();
  }

  /**
   * Adds all of a file's sweeps or none, and gives what to tell the reader.
   * @throws Refusal
   */
  add({ sweeps, file }: Opened, origin: Entry["origin"]): string {
    const language = this.#language;
    const { entries } = this.#shelf;
    const added = this.#shelf.newIn(sweeps, file, origin);
    const count = entries.length + added.length;
    if (count > MAX_SWEEPS) throw new Refusal(() => sweepWords(language).tooManySweeps(file, count, MAX_SWEEPS));
    entries.push(...added);
    const known = sweeps.length - added.length;
    return language.words.openedFrom(file) + (known > 0 ? ` ${sweepWords(language).alreadyShown(known)}` : "");
  }

  withdrawPublished(): void {
    this.#shelf.remove(({ origin }) => origin === "published");
  }

  /** `reach` is the size at which a sweep that is running will stop. */
  render(settings: Settings, reach: number): void {
    const language = this.#language;
    const names = sweepNames(this.sweeps, language);
    const listOf = (belongs: (sweep: AnySweep) => boolean): Listed[] =>
      this.#shelf.entries
        .map((entry, index) => ({ entry, name: names[index] }))
        .filter(({ entry }) => belongs(entry.sweep))
        .map(({ entry, name }, style) => {
          const { job, source, reports } = entry.sweep;
          const isOther = job !== settings.job || (reports[0] && !wasMeasuredWith({ ...reports[0], source }, settings));
          return { entry, name, style, isOther };
        });
    const chosen = listOf((sweep) => isAbout(sweep, settings));
    const topics = new Set(
      [...chosen.map(({ entry }) => entry), ...this.#shelf.entries].map(({ sweep }) => topicOf(sweep)),
    );
    const lists = [...topics].map((topic) => listOf((sweep) => topicOf(sweep) === topic));
    const sections = lists.map(([{ entry }]) => this.#sectionOf(entry.sweep));
    const shown = sections.map(({ view }) => view);
    const displaced = this.#displaced && sweepWords(language).madeWay(this.#displaced, MAX_SWEEPS);
    if ((displaced ?? "") !== this.#status.textContent) fill(this.#status, displaced && notice("warning", displaced));
    arrange(this.#box, [this.#status, ...shown]);
    this.#box.hidden = shown.length === 0;
    for (const [index, section] of sections.entries()) section.render(lists[index], reach);
    this.#brief.render(chosen, reach, displaced);
  }

  #sectionOf(sweep: AnySweep): Section {
    const actions = { rename: this.#onChange, remove: this.#remove };
    const section = this.#sections.get(topicOf(sweep)) ?? new Section(subjectOf(sweep), this.#language, actions);
    this.#sections.set(topicOf(sweep), section);
    return section;
  }
}
