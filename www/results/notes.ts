// What a reader must know about what was not measured. The page and the Markdown share these sentences.

import { type AnyJob, hasSource } from "../jobs/index.ts";
import type { DeviceInfo } from "../library/types.ts";
import type { Words } from "../words/en.ts";
import type { Language } from "../words/language.ts";
import type { AnyReport } from "./types.ts";

/** What the library calls an adapter whose browser leaves every field empty. */
const UNNAMED = "unnamed adapter";

export function adapterName({ adapter }: DeviceInfo, words: Words): string {
  if (adapter === UNNAMED) return words.unnamedAdapter;
  return /^\w+$/.test(adapter) ? words.makerOnly(adapter) : adapter;
}

/** What a contender is, in a few words. */
export const noteOn = (id: string, job: AnyJob, words: Words): string | undefined =>
  (hasSource(job) && words.loopNotes[id]) || words.contenderNotes[id];

/** How far a loop's result may be from the function's, which its module chooses. */
export function allowance(report: AnyReport, { words, format }: Language): string {
  if (!("tolerance" in report)) return "";
  const { tolerance, outliers } = report;
  return words.allowance(format.share(tolerance), outliers > 0 ? format.finePercent(outliers) : "");
}

/** What to try, where a single run has no verdict because one side did not run. */
export function advice({ results, skipped }: AnyReport, { words, format }: Language): string | undefined {
  const cause = skipped.find(({ id }) => id === "gpu-resident" || id === "gpu-round-trip")?.cause;
  if (cause === "slow" || cause === "too-large" || cause === "failed") return words.gpuSkipped[cause];
  const predicted = skipped.filter(({ id }) => !id.startsWith("gpu")).flatMap(({ predictedMs }) => predictedMs ?? []);
  if (predicted.length === 0 || results.some(({ on }) => on === "cpu")) return undefined;
  return words.cpuSkipped(format.time(Math.min(...predicted), 1));
}
