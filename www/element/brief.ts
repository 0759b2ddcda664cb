// The compact form of a report: the verdict, the best CPU against the GPU's three modes, and the checks.

import type { AnyJob } from "../jobs/index.ts";
import { adapterName, allowance, noteOn } from "../results/notes.ts";
import { BEST_CPU, describe, GROUPS, RIVALS, resultOf, rows } from "../results/rows.ts";
import type { AnyReport } from "../results/types.ts";
import type { Language } from "../words/language.ts";
import { type Child, h, notice } from "./dom.ts";
import { bar, headline, type Shown } from "./log.ts";

export function renderBrief(shown: Shown, language: Language): Child[] {
  const { words } = language;
  const { report } = shown;
  // A CPU contender that broke down might have been the best.
  const failed = report.skipped.filter(({ id, cause }) => cause === "failed" && GROUPS.cpu.includes(id));
  const adapter = report.device.backend !== "cpu" && `${words.adapter}: ${adapterName(report.device, words)} · `;
  return [
    ...headline(shown, true, language),
    ...rows(
      report,
      failed.map(({ id }) => id),
      language,
    ).map(({ name, skipped }) => notice("warning", `${name} · ${skipped}`)),
    lineUp(report.job, report, language),
    h("p", { class: "hint" }, adapter, `${words.briefKey} ${words.logBars} ${allowance(report, language)}`),
  ];
}

/** The four rows. What has not run yet has an empty track. */
export function lineUp(job: AnyJob, report: AnyReport | undefined, language: Language): HTMLElement {
  const { words } = language;
  const best = report && resultOf(report, BEST_CPU);
  const found = RIVALS.map((id) => report && rows(report, [id === BEST_CPU ? (best?.id ?? "cpu") : id], language)[0]);
  const times = found.map((row) => row?.measured?.result.medianMs ?? 0);
  const lines = RIVALS.map((id, index) => {
    const { name, measured, skipped } = found[index] ?? {};
    const note = (id === BEST_CPU && name) || noteOn(id, job, words);
    return h(
      "li",
      { "data-id": id },
      h("span", { class: "name" }, words.contenders[id]),
      h("small", { class: "note" }, skipped ?? note),
      measured && h("span", { class: "time" }, h("b", {}, measured.median), " ", h("small", {}, measured.spread)),
      h("span", { class: "track" }, measured && bar(times[index], times)),
      measured && h("span", { class: "speedup" }, measured.speedup),
      measured && h("span", { class: measured.result.correct ? "correct" : "wrong" }, measured.verdict),
    );
  });
  const caption = report && h("p", { class: "hint" }, describe(report, language));
  return h("div", { class: "line-up" }, caption, h("ul", {}, ...lines));
}
