// A sweep as sentences and as a table, which the page and the Markdown share.

import type { Language } from "../words/language.ts";
import { sweepWords } from "../words/sweeps/index.ts";
import { adapterName } from "./notes.ts";
import { BEST_CPU, describe, GROUPS, RIVALS, resultOf } from "./rows.ts";
import { cpusOf, subjectOf } from "./subject.ts";
import { whyNoFurther } from "./sweep-notes.ts";
import type { AnyReport, AnySweep } from "./types.ts";

const roundSize = (size: number): number => Math.round(Number(size.toPrecision(2)));

/** One sentence a mode. `own` says "your GPU", and not "the GPU". */
export function answers(sweep: AnySweep, own: boolean, language: Language): [string, string][] {
  const [words, { format }] = [sweepWords(language), language];
  const { crossovers } = sweep;
  return crossovers.map(({ mode, outcome, from, to, until, estimatedFrom }) => {
    // A size that was measured is given exactly, and one that lies between two is rounded.
    const [start, end] = [outcome === "from" || outcome === "range", outcome === "range"];
    const size = (value: number, rounded: boolean): string =>
      format.size(subjectOf(sweep), rounded ? roundSize(value) : value).replace(" × ", "\u00a0×\u00a0");
    const gpu = own ? words.yourGpu : words.theGpu;
    const sentence = words.crossover[outcome](language.words.modes[mode], gpu, size(from, start), size(to, end));
    const id = `gpu-${mode}`;
    const riders = [
      until && words.losesAgain(size(until, false)),
      estimatedFrom && words.estimatedFrom(size(estimatedFrom, false)),
      (outcome === "never" || outcome === "level") && whyNoFurther(sweep, id, to, words),
    ];
    return [id, [sentence, ...riders].filter(Boolean).join(" ")];
  });
}

export function sweepTitle({ device, reports }: AnySweep, language: Language): string {
  const { words } = language;
  const adapter = device.backend === "cpu" ? words.cpuOnly : adapterName(device, words);
  const parts = [adapter, device.software && words.softwareTag, reports[0] && describe(reports[0], language, false)];
  return parts.filter(Boolean).join(" · ");
}

/** A name for each sweep, and no two alike. */
export function sweepNames(sweeps: { name?: string }[], language: Language): string[] {
  const names: string[] = [];
  for (const { name = sweepWords(language).thisDevice } of sweeps) {
    let unique = name;
    for (let count = 2; names.includes(unique); count++) unique = `${name} (${count})`;
    names.push(unique);
  }
  return names;
}

function notRun({ results, skipped }: AnyReport, id: string, language: Language): string {
  const words = sweepWords(language);
  const among = skipped.filter((each) => (id === BEST_CPU ? GROUPS.cpu.includes(each.id) : each.id === id));
  const predicted = among.flatMap(({ predictedMs }) => predictedMs || []);
  const isCarried = !GROUPS.gpu.includes(id) && !results.some(({ on }) => on === "cpu");
  if (isCarried && predicted.length > 0) return words.estimate(language.format.time(Math.min(...predicted), 2));
  const cause = among[0]?.cause;
  return cause === "failed" ? words.failed : cause === "unneeded" ? "–" : words.notRun;
}

/** A header, then a row for each size. The columns that the sentences are about come first. */
export function sweepTable({ job, reports }: AnySweep, language: Language): string[][] {
  const { words, format } = language;
  const columns = [...RIVALS, ...cpusOf(job)];
  const lines = reports.map((report) => [
    format.size(report, report.size),
    ...columns.map((id) => {
      const result = resultOf(report, id);
      if (!result) return notRun(report, id, language);
      if (!result.correct) return words.wrong;
      return format.time(result.medianMs) + (result.runs > 1 ? ` (${format.timeRange(result)})` : "");
    }),
  ]);
  return [[words.size, ...columns.map((id) => format.contender(id, job))], ...lines];
}
