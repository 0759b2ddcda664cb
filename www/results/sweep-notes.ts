// What a sweep did not measure, and why. The page and the Markdown share these sentences.

import type { Language } from "../words/language.ts";
import type { SweepWords } from "../words/sweeps/en.ts";
import { sweepWords } from "../words/sweeps/index.ts";
import { subjectOf } from "./subject.ts";
import type { AnyReport, AnySweep } from "./types.ts";

/** The first size at which each contender failed. Those that one fault took out together are told once. */
function failures({ reports }: AnySweep): { ids: string[]; size: number; reason: string }[] {
  const found: ReturnType<typeof failures> = [];
  for (const { size, skipped } of reports) {
    for (const { id, cause, reason } of skipped) {
      if (cause !== "failed" || found.some(({ ids }) => ids.includes(id))) continue;
      const same = found.find((each) => each.reason === reason);
      if (same) same.ids.push(id);
      else found.push({ ids: [id], size, reason });
    }
  }
  return found;
}

/** 2 if a sweep measured all that it could have on its device, 1 if a contender failed, and 0 if it did not finish. */
export const wholeness = (sweep: AnySweep): number =>
  sweep.cutShort === "unfinished" ? 0 : failures(sweep).length > 0 ? 1 : 2;

export function sweepNotes(sweep: AnySweep, language: Language, isBrief = false): string[] {
  const [words, { format }] = [sweepWords(language), language];
  const { job, cutShort, reports } = sweep;
  const last = format.size(subjectOf(sweep), reports.at(-1)?.size ?? 0);
  return [
    ...(cutShort ? [words.cutShort[isBrief && cutShort === "memory" ? "memoryBrief" : cutShort](last)] : []),
    ...failures(sweep).map(({ ids, size, reason }) =>
      words.leftOut(
        ids.map((id) => format.contender(id, job)).join(" · "),
        format.size(subjectOf(sweep), size),
        reason,
      ),
    ),
  ];
}

/** Why a mode's answer ends at the size `to`, if the sweep went further. */
export function whyNoFurther({ reports }: AnySweep, id: string, to: number, words: SweepWords): string | undefined {
  const causeAt = ({ skipped }: AnyReport): string | undefined => skipped.find((each) => each.id === id)?.cause;
  const next = reports.find((report) => report.size > to && causeAt(report) !== "unneeded");
  if (!next) return undefined;
  const cause = causeAt(next);
  if (cause === "slow" || cause === "too-large") return words.noFurther[cause];
  return cause || next.results.some(({ on }) => on === "cpu") ? undefined : words.noFurther.cpu;
}
