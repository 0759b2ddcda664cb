// One job's sweeps in full: a name and the answers for each, the chart, and the chart as a table.

import type { Subject } from "../../jobs/index.ts";
import { MAX_NAME_LENGTH } from "../../results/limits.ts";
import { GROUPS } from "../../results/rows.ts";
import type { Entry } from "../../results/shelf.ts";
import { cpusOf } from "../../results/subject.ts";
import { sweepTable, sweepTitle } from "../../results/sweeps.ts";
import type { AnySweep } from "../../results/types.ts";
import type { Language } from "../../words/language.ts";
import { sweepWords } from "../../words/sweeps/index.ts";
import { button, fill, fold, h, hasFocus, scroller } from "../dom.ts";
import { coresNotice, floorNotice } from "../log.ts";
import { Chart } from "./chart.ts";
import { arrange, findings, type Listed, lineSample, perEntry, update } from "./parts.ts";

interface Actions {
  /** Follows a change of an entry's name. */
  rename(): void;
  remove(entry: Entry): void;
}

export class Section {
  readonly view: HTMLElement;
  readonly #language: Language;
  readonly #answers = h("div");
  readonly #names = h("ul", { class: "legend names" });
  readonly #tables = h("div");
  readonly #chart: Chart;
  readonly #panel: (entry: Entry) => Panel;

  constructor({ job, name }: Subject, language: Language, actions: Actions) {
    this.#language = language;
    this.#chart = new Chart(language, [...cpusOf(job), ...GROUPS.gpu]);
    this.#panel = perEntry((entry) => new Panel(entry, language, actions));
    const title = language.text((words) => `${sweepWords(language).crossoverTitle} · ${name ?? words.jobs[job].name}`);
    const tables = fold(
      language.text(() => sweepWords(language).chartAsTable),
      this.#tables,
    );
    const { view, legend } = this.#chart;
    this.view = h("section", {}, h("h2", { tabindex: -1 }, title), this.#answers, view, legend, this.#names, tables);
  }

  render(list: Listed[], reach: number): void {
    const panels = list.map((listed) => this.#panel(listed.entry).show(listed));
    arrange(
      this.#answers,
      panels.map(({ view }) => view),
    );
    arrange(
      this.#tables,
      panels.map(({ table }) => table),
    );
    fill(
      this.#names,
      ...list.map(({ name, style }) => h("li", {}, lineSample(style, this.#language), h("bdi", {}, name))),
    );
    this.#chart.show(list, list.find(({ entry }) => entry.origin === "own") ?? list[0], reach);
  }
}

/** The parts of one sweep that can have the focus, and so outlast its changes. */
class Panel {
  readonly view: HTMLElement;
  readonly table = scroller("", undefined);
  readonly #language: Language;
  readonly #sample = h("span");
  readonly #name = h("input", { type: "text", maxlength: MAX_NAME_LENGTH, autocomplete: "off" });
  readonly #remove: HTMLButtonElement;
  readonly #said = h("div", { role: "status" });

  constructor(entry: Entry, language: Language, actions: Actions) {
    this.#language = language;
    this.#name.oninput = () => {
      entry.name = this.#name.value.trim() || undefined;
      actions.rename();
    };
    this.#name.onblur = () => {
      this.#name.value = this.#name.placeholder;
    };
    this.#remove = button(undefined, () => actions.remove(entry));
    this.view = h(
      "div",
      { class: "answer" },
      h("div", { class: "row" }, this.#sample, this.#name, this.#remove),
      this.#said,
    );
  }

  show(listed: Listed): this {
    const language = this.#language;
    const words = sweepWords(language);
    const { name, style, entry } = listed;
    const { sweep, origin, isRunning = false } = entry;
    fill(this.#sample, lineSample(style, language));
    Object.assign(this.#name, { ariaLabel: `${words.name}: ${words.lineStyles[style]}`, placeholder: name });
    if (!hasFocus(this.#name)) this.#name.value = name;
    Object.assign(this.#remove, { ariaLabel: words.removeNamed(name), disabled: isRunning });
    update(this.#remove, [words.remove]);

    const own = origin === "own";
    const hasTeam = sweep.reports.some(({ results }) => results.some(({ id }) => id === "cpu-all-cores"));
    const floor = Math.max(0, ...sweep.reports.map((report) => report.waitFloorMs ?? 0));
    const title = sweepTitle(sweep, language);
    this.#said.ariaBusy = String(isRunning);
    update(this.#said, [
      h("p", { class: "hint" }, title),
      ...findings(listed, false, language),
      own && hasTeam && coresNotice(language),
      floorNotice(floor, own, language),
    ]);
    this.table.ariaLabel = `${words.chartAsTable}: ${name}`;
    update(this.table, [grid(sweep, `${name} · ${title}`, language)]);
    return this;
  }
}

function grid(sweep: AnySweep, caption: string, language: Language): HTMLElement {
  const [header, ...body] = sweepTable(sweep, language);
  const cell = (text: string): HTMLElement => {
    const [median, range] = text.split(/ (?=\()/);
    return h("td", {}, median, range && h("small", {}, ` ${range}`));
  };
  const row = ([size, ...cells]: string[]): HTMLElement =>
    h("tr", {}, h("th", { scope: "row" }, size), ...cells.map(cell));
  return h(
    "table",
    { class: "grid" },
    h("caption", {}, caption),
    h("thead", {}, h("tr", {}, ...header.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, ...body.map(row)),
  );
}
