// A sweep as sentences and as a table, which the page and the Markdown share.
import type { Report, Sweep } from "../compare/types.ts";
import type { Language } from "../words/language.ts";
import { adapterName, whyNoFurther } from "./notes.ts";
import { describe, GROUPS, rows } from "./rows.ts";

export const CHARTED = [...GROUPS.cpu, ...GROUPS.gpu];

const roundSize = (size: number): number => Math.round(Number(size.toPrecision(2)));

/** One sentence a mode. `own` says "your GPU", and not "the GPU". */
export function answers(sweep: Sweep, own: boolean, { words, format }: Language): [string, string][] {
  const { job, crossovers } = sweep;
  return crossovers.map(({ mode, outcome, from, to, until, estimatedFrom }) => {
    // A size that was measured is given exactly, and one that lies between two is rounded.
    const [start, end] = [outcome === "from" || outcome === "range", outcome === "range"];
    const size = (value: number, rounded: boolean): string =>
      format.size(job, rounded ? roundSize(value) : value).replace(" × ", "\u00a0×\u00a0");
    const gpu = own ? words.yourGpu : words.theGpu;
    const sentence = words.crossover[outcome](words.modes[mode], gpu, size(from, start), size(to, end));
    const id = `gpu-${mode}`;
    const riders = [
      until && words.losesAgain(size(until, false)),
      estimatedFrom && words.estimatedFrom(size(estimatedFrom, false)),
      (outcome === "never" || outcome === "level") && whyNoFurther(sweep, id, to, words),
    ];
    return [id, [sentence, ...riders].filter(Boolean).join(" ")];
  });
}

export function sweepTitle({ device, reports }: Sweep, language: Language): string {
  const { words } = language;
  const adapter = device.backend === "cpu" ? words.cpuOnly : adapterName(device, words);
  const parts = [adapter, device.software && words.softwareTag, reports[0] && describe(reports[0], language, false)];
  return parts.filter(Boolean).join(" · ");
}

function notRun({ results, skipped }: Report, id: string, { words, format }: Language): string {
  const { cause, predictedMs } = skipped.find((each) => each.id === id) ?? {};
  const isCarried = GROUPS.cpu.includes(id) && !results.some(({ on }) => on === "cpu");
  if (isCarried && predictedMs) return words.estimate(format.time(predictedMs, 2));
  return cause === "failed" ? words.failed : cause === "unneeded" ? "–" : words.notRun;
}

/** A header, then a row for each size. */
export function sweepTable({ job, reports }: Sweep, language: Language): string[][] {
  const { words, format } = language;
  const lines = reports.map((report) => [
    format.size(job, report.size),
    ...CHARTED.map((id) => {
      const measured = rows(report, [id], language)[0]?.measured;
      if (!measured) return notRun(report, id, language);
      const { minMs, maxMs, runs, correct } = measured.result;
      if (!correct) return words.wrong;
      return runs > 1 ? `${measured.median} (${format.timeRange(minMs, maxMs)})` : measured.median;
    }),
  ]);
  return [[words.size, ...CHARTED.map((id) => format.contender(id, job))], ...lines];
}
