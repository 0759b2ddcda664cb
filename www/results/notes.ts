// What a reader must know about what was not measured. The page and the Markdown share these sentences.
import type { Report, Sweep } from "../compare/types.ts";
import type { DeviceInfo } from "../library/types.ts";
import type { Words } from "../words/en.ts";
import type { Language } from "../words/language.ts";

/** What the library calls an adapter whose browser leaves every field empty. */
const UNNAMED = "unnamed adapter";

export function adapterName({ adapter }: DeviceInfo, words: Words): string {
  if (adapter === UNNAMED) return words.unnamedAdapter;
  return /^\w+$/.test(adapter) ? words.makerOnly(adapter) : adapter;
}

/** What to try, where a single run has no verdict because one side did not run. */
export function advice({ results, skipped }: Report, { words, format }: Language): string | undefined {
  const cause = skipped.find(({ id }) => id === "gpu-resident" || id === "gpu-round-trip")?.cause;
  if (cause === "slow" || cause === "too-large" || cause === "failed") return words.gpuSkipped[cause];
  const predicted = skipped.filter(({ id }) => !id.startsWith("gpu")).flatMap(({ predictedMs }) => predictedMs ?? []);
  if (predicted.length === 0 || results.some(({ on }) => on === "cpu")) return undefined;
  return words.cpuSkipped(format.time(Math.min(...predicted), 1));
}

/** The first size at which each contender failed. Those that one fault took out together are told once. */
function failures({ reports }: Sweep): { ids: string[]; size: number; reason: string }[] {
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
export const wholeness = (sweep: Sweep): number =>
  sweep.cutShort === "unfinished" ? 0 : failures(sweep).length > 0 ? 1 : 2;

export function sweepNotes(sweep: Sweep, { words, format }: Language): string[] {
  const { job, cutShort, reports } = sweep;
  const last = format.size(job, reports.at(-1)?.size ?? 0);
  return [
    ...(cutShort ? [words.cutShort[cutShort](last)] : []),
    ...failures(sweep).map(({ ids, size, reason }) =>
      words.leftOut(ids.map((id) => format.contender(id, job)).join(" · "), format.size(job, size), reason),
    ),
  ];
}

/** Why a mode's answer ends at the size `to`, if the sweep went further. */
export function whyNoFurther({ reports }: Sweep, id: string, to: number, words: Words): string | undefined {
  const causeAt = ({ skipped }: Report): string | undefined => skipped.find((each) => each.id === id)?.cause;
  const next = reports.find((report) => report.size > to && causeAt(report) !== "unneeded");
  if (!next) return undefined;
  const cause = causeAt(next);
  if (cause === "slow" || cause === "too-large") return words.noFurther[cause];
  return cause || next.results.some(({ on }) => on === "cpu") ? undefined : words.noFurther.cpu;
}
