// Below the log: where the GPU's time went.
import type { AnyReport } from "../results/types.ts";
import type { Language } from "../words/language.ts";
import { type Child, h, notice } from "./dom.ts";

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
