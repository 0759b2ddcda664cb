// Below the log: where the GPU's time went, and why each kernel beats the one before.
import type { Report } from "../compare/types.ts";
import { JOBS } from "../jobs/index.ts";
import type { AnyReport } from "../results/types.ts";
import type { Language } from "../words/language.ts";
import { type Child, fold, h, notice, scroller } from "./dom.ts";

const PHASES = ["compileMs", "uploadMs", "kernelMs", "readBackMs"] as const;

export function renderBreakdown({ breakdown, breakdownFailure, job }: AnyReport, { words, format }: Language): Child[] {
  if (!breakdown) return [breakdownFailure && notice("warning", words.noBreakdown(breakdownFailure))];
  const stack = (id: string, phases: readonly (typeof PHASES)[number][]): HTMLElement => {
    const total = phases.reduce((sum, phase) => sum + breakdown[phase], 0);
    const parts = phases.map((phase) => {
      const part = h("span", { "data-id": phase });
      part.style.flexGrow = String((100 * breakdown[phase]) / total);
      return part;
    });
    const shares = phases.map((phase) => `${words.phases[phase]} ${format.percent(breakdown[phase] / total)}`);
    const bar = h("div", { class: "stack", role: "img", "aria-label": shares.join(", ") }, ...parts);
    return h("div", { class: "stacked" }, h("span", {}, format.contender(id, job)), bar);
  };
  const legend = PHASES.map((phase) =>
    h("li", { "data-id": phase }, `${words.phases[phase]} `, h("b", {}, format.time(breakdown[phase], 2))),
  );
  return [
    h("h2", {}, words.breakdown),
    stack("gpu-cold", PHASES),
    stack("gpu-round-trip", PHASES.slice(1)),
    h("ul", { class: "legend" }, ...legend),
    h("p", { class: "hint" }, `${breakdown.timestamps ? words.byTimestamps : words.noTimestamps} ${words.phasesApart}`),
  ];
}

export function renderLadder(report: Report, { words, format }: Language): HTMLElement {
  const explanations: Record<string, string[]> = words.jobs[report.job].rungs;
  const rungs = JOBS[report.job].rungs.map((id) => {
    const result = report.results.find((each) => each.id === id);
    const sources = (report.shaders[id] ?? []).map(({ name, wgsl }) =>
      fold(words.wgslOf(name), scroller(name, h("pre", { lang: "en" }, wgsl))),
    );
    const [title, why] = explanations[id];
    const figure =
      result?.correct && h("small", {}, ` ${format.time(result.medianMs)} · ${format.rate(report.job, result.rate)}`);
    return h("li", {}, h("p", {}, h("b", {}, title), figure), h("p", {}, why), ...sources);
  });
  return h("ol", { class: "ladder" }, ...rungs);
}
