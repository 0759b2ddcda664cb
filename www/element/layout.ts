// Where the element's parts stand: all in a column, or the brief in front and the rest behind a row of folds.
import type { Language } from "../words/language.ts";
import type { Controls } from "./controls.ts";
import { fill, fold, h } from "./dom.ts";
import type { ReportView } from "./report-view.ts";

interface Parts {
  controls: Controls;
  reports: ReportView;
  status: HTMLElement[];
  toolbar: HTMLElement;
  ownData: HTMLDetailsElement;
}

export class Layout {
  readonly card = h("div", { class: "card" });
  /** These stay empty until there is a sweep. */
  readonly sweeps = { brief: h("div", { class: "stage" }), full: h("div", { class: "sweep", hidden: true }) };
  /** This stays empty until a loop is chosen. */
  readonly loop = h("div", { class: "loop" });
  readonly #parts: Parts;
  readonly #details: HTMLDetailsElement;
  #isCompact: boolean | undefined;

  constructor(language: Language, parts: Parts) {
    this.#parts = parts;
    this.#details = fold(language.text((words) => words.details));
    this.#details.ontoggle = () => {
      // Nothing is two folds away.
      for (const inner of this.#details.querySelectorAll<HTMLDetailsElement>(":scope > details, section > details")) {
        inner.open = true;
      }
    };
  }

  /** The compact form has room for the chart or for the report. */
  show(isCompact: boolean, chartInFront: boolean, isLoop: boolean): void {
    const { reports, ownData } = this.#parts;
    if (isCompact !== this.#isCompact) this.#arrange(isCompact);
    this.loop.hidden = !isLoop;
    ownData.hidden = isLoop;
    this.sweeps.brief.hidden = !chartInFront;
    reports.brief.hidden = chartInFront;
    reports.invitation.hidden = chartInFront || reports.report !== undefined;
  }

  #arrange(isCompact: boolean): void {
    this.#isCompact = isCompact;
    const { controls, reports, status, toolbar, ownData } = this.#parts;
    const { card, sweeps } = this;
    const details = this.#details;
    const results = [sweeps.full, reports.log, reports.breakdown];
    card.classList.toggle("compact", isCompact);
    reports.log.role = isCompact ? null : "log";
    // Folds that share a name are open one at a time.
    for (const each of [controls.options, ownData, details]) each.setAttribute("name", isCompact ? "more" : "");
    if (isCompact) {
      fill(details, details.children[0], toolbar, ...results, reports.ladder);
      const front = h(
        "div",
        { class: "front" },
        controls.view,
        this.loop,
        ...status,
        sweeps.brief,
        reports.brief,
        reports.invitation,
      );
      fill(card, front, h("div", { class: "more" }, details, controls.options, ownData));
    } else {
      const more = h("div", { class: "more" }, reports.ladder, ownData);
      fill(card, controls.view, controls.options, this.loop, ...status, ...results, more, toolbar);
    }
  }
}
