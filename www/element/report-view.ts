// The one report that the element shows, in brief and in full.
import type { Report } from "../compare/types.ts";
import { OFFERED } from "../jobs/index.ts";
import { loadModule } from "../library/load-module.ts";
import type { AnyReport } from "../results/types.ts";
import type { Language } from "../words/language.ts";
import { renderBreakdown } from "./breakdown.ts";
import { lineUp, renderBrief } from "./brief.ts";
import { button, fill, fold, h, notice } from "./dom.ts";
import { renderLog, type Shown } from "./log.ts";
import { hasSize, type Settings, wasMeasuredWith } from "./settings.ts";
import { lacksApi, whyNoGpu } from "./support.ts";

const hasLadder = (report?: AnyReport): report is Report => !!report && OFFERED[report.job].rungs.length > 0;

export class ReportView {
  /** The latest that was measured here. It is shown only under the settings that it was measured with. */
  own: Shown | undefined;
  /** One from a file. It covers `own` until it is closed, or the reader asks for another run. */
  opened: Shown | undefined;
  readonly invitation = h("div", { class: "stage" });
  readonly brief = h("div", { class: "stage", role: "log" });
  readonly log = h("div", { class: "log" });
  readonly breakdown = h("div", { class: "breakdown" });
  readonly ladder: HTMLDetailsElement;
  readonly #rungs = h("div");
  readonly #language: Language;
  readonly #close: () => void;
  #shown: Shown | undefined;
  #rendered: unknown[] = [];

  constructor(language: Language, onClose: () => void) {
    this.#language = language;
    this.#close = () => {
      this.opened = undefined;
      onClose();
    };
    this.ladder = fold(
      language.text((words) => words.ladder),
      this.#rungs,
    );
    this.ladder.ontoggle = () => this.#renderLadder();
  }

  get report(): AnyReport | undefined {
    return this.#shown?.report;
  }

  /** A screen reader then hears the table once, and not again with each row. */
  set busy(isBusy: boolean) {
    for (const region of [this.brief, this.log]) region.ariaBusy = String(isBusy);
  }

  render(settings: Settings): void {
    const language = this.#language;
    const { words } = language;
    const fits = ({ report }: Shown): boolean => wasMeasuredWith(report, settings) && hasSize(report, settings);
    const latest = this.opened ?? (this.own && fits(this.own) ? this.own : undefined);
    const isOther = latest && !fits(latest);
    // Writing the same again would close its folds, and take the focus from it.
    const state = [words, latest, isOther, !latest && settings.job];
    if (state.every((part, index) => part === this.#rendered[index])) return;
    this.#rendered = state;
    this.#shown = latest;

    const shown = latest && { ...latest, isOther };
    const source = () =>
      shown?.file !== undefined &&
      h(
        "div",
        { class: `notice opened ${isOther ? "warning" : ""}` },
        h("p", {}, words.openedFrom(shown.file), isOther && ` ${words.otherSettings}`),
        button(words.close, this.#close),
      );
    const invitation = () => [
      lacksApi() && notice("warning", whyNoGpu(words)),
      h("p", { class: "empty" }, words.invitation),
    ];
    fill(this.invitation, h("h2", {}, words.question), ...invitation(), lineUp(settings.job, undefined, language));
    fill(this.brief, source(), ...(shown ? renderBrief(shown, language) : []));
    fill(this.log, source(), ...(shown ? renderLog(shown, language) : invitation()));
    fill(this.breakdown, ...(shown ? renderBreakdown(shown.report, language) : []));
    this.ladder.hidden = !hasLadder(shown?.report);
    this.#renderLadder();
  }

  #renderLadder(): void {
    if (!this.ladder.open) return;
    loadModule("the kernels' descriptions", import("./ladder.ts")).then(
      ({ renderLadder }) => {
        const { report } = this;
        fill(this.#rungs, hasLadder(report) && renderLadder(report, this.#language));
      },
      (problem) => fill(this.#rungs, notice("error", this.#language.format.failure(problem))),
    );
  }
}
