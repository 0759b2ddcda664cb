// A report as lines of text, which the log and the Markdown share.
import type { CustomResult } from "../compare/custom/types.ts";
import type { Result } from "../compare/types.ts";
import { type Job, OFFERED } from "../jobs/index.ts";
import type { Workload } from "../jobs/types.ts";
import type { Words } from "../words/en.ts";
import type { Language } from "../words/language.ts";
import type { AnyReport } from "./types.ts";

/** Stands for whichever CPU contender was the fastest. */
export const BEST_CPU = "best-cpu";
const GPU = ["gpu-cold", "gpu-round-trip", "gpu-resident"];
const RUNGS = new Set(Object.values(OFFERED).flatMap(({ rungs }) => rungs));
export const GROUPS = {
  cpu: ["cpu", "cpu-all-cores", "javascript"],
  gpu: GPU,
  ladder: [...RUNGS].filter((id) => !GPU.includes(id)),
};

/** What the verdicts are about. */
export const RIVALS = [BEST_CPU, ...GPU];

/** A wrong result is never the best. */
export function resultOf({ results }: AnyReport, id: string): Result | undefined {
  if (id !== BEST_CPU) return results.find((each) => each.id === id);
  return results.filter(({ on, correct }) => on === "cpu" && correct).sort((a, b) => a.medianMs - b.medianMs)[0];
}

export interface Row {
  id: string;
  name: string;
  /** Why it was skipped, or else the fields below. */
  skipped?: string;
  measured?: { result: Result; median: string; spread: string; rate: string; speedup: string; verdict: string };
}

export const columns = ({ job }: AnyReport, words: Words): string[] =>
  OFFERED[job].showsError ? words.columns.with(2, words.error) : words.columns;

/** The contenders among `ids` that the report has. */
export function rows(report: AnyReport, ids: string[], { words, format }: Language): Row[] {
  const errorOf = ({ error, outliers }: CustomResult): string =>
    outliers > 0 ? words.outliers(format.finePercent(outliers)) : format.share(error);
  return ids.flatMap((id): Row[] => {
    const name = format.contender(id, report.job);
    const result = resultOf(report, id);
    const skip = report.skipped.find((each) => each.id === id);
    if (skip)
      return [{ id, name, skipped: words.skipped[skip.cause](format.time(skip.predictedMs ?? 0, 1), skip.reason) }];
    if (!result) return [];
    const measured = {
      result,
      median: format.time(result.medianMs),
      spread: words.spread(format.timeRange(result), result.runs),
      rate: OFFERED[report.job].showsError
        ? errorOf(result as CustomResult)
        : format.rate(report.job as Job, result.rate),
      speedup: result.speedup === undefined ? "–" : format.ratio(result.speedup),
      verdict: result.correct ? words.correct : words.wrong,
    };
    return [{ id, name, measured }];
  });
}

/** What was run, such as "Sort · 32,768 keys · f32 · Random · Seed 1". */
export function describe(report: AnyReport, { words, format }: Language, withSize = true): string {
  const { job, workload, sides } = report;
  const details = Object.entries(OFFERED[job].fields).map(([key, { usual, symbol, isSeeded }]) => {
    const value = workload[key as keyof Workload];
    if (isSeeded && report.ownData) return false;
    if (typeof value === "string") return words.choices[value] ?? value;
    const name = symbol ?? words.optionNames[key as keyof Workload];
    return value !== usual && (typeof value === "number" ? `${name} = ${format.f32(value)}` : value && name);
  });
  const size = sides ? format.sides(sides) : format.size(report, report.size);
  const source = report.ownData ? words.yourData : `${words.optionNames.seed} ${report.seed}`;
  return ["name" in report ? report.name : words.jobs[report.job].name, withSize && size, ...details, source]
    .filter(Boolean)
    .join(" · ");
}

const low = ({ lowMs, minMs }: Result): number => lowMs ?? minMs;
const high = ({ highMs, maxMs }: Result): number => highMs ?? maxMs;

/** Who won with the data moving, and with it resident. Intervals that overlap are a tie. */
export function verdicts(report: AnyReport, { words, format }: Language): [id: string, sentence: string][] {
  const best = report.results.find((result) => result.on === "cpu" && result.speedup === 1);
  return report.results.flatMap((result): [string, string][] => {
    const { id, mode, speedup } = result;
    if (!best || !mode || !speedup || (id !== "gpu-round-trip" && id !== "gpu-resident")) return [];
    const lead = words.modes[mode];
    if (low(result) <= high(best) && low(best) <= high(result)) return [[id, words.tie(lead)]];
    return [
      [id, speedup > 1 ? words.gpuWon(lead, format.ratio(speedup)) : words.cpuWon(lead, format.ratio(1 / speedup))],
    ];
  });
}
