// What a reader must know about what was not measured. The page and the Markdown share these sentences.
import type { Report } from "../compare/types.ts";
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
