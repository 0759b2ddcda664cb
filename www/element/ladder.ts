// Why each kernel beats the one before, and its WGSL.
import type { Report } from "../compare/types.ts";
import { JOBS } from "../jobs/index.ts";
import { ladderWords } from "../words/ladder/index.ts";
import type { Language } from "../words/language.ts";
import { fold, h, scroller } from "./dom.ts";

export function renderLadder(report: Report, language: Language): HTMLElement {
  const [words, { format }] = [ladderWords(language), language];
  const explanations: Record<string, string[]> = words.rungs[report.job];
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
