// The full report: every ratio beside its goals, every time, and the memory.

import {
  againstCublas,
  againstPeers,
  byWork,
  CPU_TARGETS,
  entriesOf,
  RETIRED,
  SCALING_OPS,
  SCALING_SIZES,
  SCAN,
  TARGETS,
  type Target,
} from "../plan.ts";
import { isCpuOnly, isTimed, mergeOutcomes, type Run, seedsOf, type Usage } from "../results.ts";
import { drawShapes } from "../shapes.ts";
import {
  CONTENDERS,
  type ContenderId,
  type Entry,
  entryId,
  formatRate,
  onCpu,
  shapeTitle,
  sort,
  subjectTitle,
  type Work,
  workTitle,
} from "../work.ts";
import { drawnFields, judgeField } from "./drawn.ts";
import { heading } from "./heading.ts";
import { formatRatio, judge } from "./ratios.ts";
import { table } from "./table.ts";

type Outcomes = Run["outcomes"];

/** Arrays of scratch that a sort may hold, before its 10% of slack. */
const SCRATCH_ARRAYS = { sort: 1, pairs: 2, argsort: 3 };

function ratioTable(targets: Target[], outcomes: Outcomes, rehearsal: boolean): string {
  const isListed = ({ subject, rivals }: Target) => [subject, ...rivals].some((entry) => entryId(entry) in outcomes);
  const rows = targets.filter(isListed).map((target) => {
    const { subject, against, rivals, unit } = target;
    const { ratio, rival, met } = judge(target, outcomes);
    return [
      subjectTitle(subject),
      rival && rivals.length > 1 ? `${against} (${CONTENDERS[rival]})` : against,
      ratio === undefined ? "" : formatRatio(ratio, unit) + (unit === "time" ? " the time" : ""),
      (unit === "time" ? "at most " : "") + formatRatio(target.must, unit),
      formatRatio(target.aim, unit),
      rehearsal && ratio !== undefined ? "rehearsal" : met,
    ];
  });
  return table(["Work, resident unless said", "Against", "Ratio", "Must", "Aim", "Met"], rows);
}

function drawnTable(seeds: number[], outcomes: Outcomes, rehearsal: boolean): string {
  const groups = [...seeds.map((seed) => [seed]), ...(seeds.length > 1 ? [seeds] : [])];
  const rows = groups.flatMap((group) =>
    drawnFields(group, outcomes).map((field) => {
      const { target, standings, geometricMean } = field;
      const format = (ratio: number) => formatRatio(ratio, target.unit);
      return [
        group.length > 1 ? "All" : `${group[0]}`,
        target.against,
        format(geometricMean),
        `${format(standings[0].ratio)}, ${shapeTitle(standings[0].shape)}`,
        `${standings.filter(({ ratio }) => ratio >= target.must).length} of ${standings.length}`,
        format(target.must),
        format(target.aim) + (target.unit === "share" ? " in the mean" : ""),
        rehearsal ? "rehearsal" : judgeField(field),
      ];
    }),
  );
  return table(["Seed", "Against", "Geometric mean", "Worst", "Meet the must", "Must", "Aim", "Met"], rows);
}

function drawnSections(seeds: number[], outcomes: Outcomes, rehearsal: boolean): string[] {
  const eachSeed = seeds.flatMap((seed) => {
    const targets = drawShapes(seed).flatMap((shape) => [againstCublas(shape), againstPeers(shape)]);
    const raced = targets.filter(({ rivals }) => rivals.some((rival) => entryId(rival) in outcomes));
    return [`### Seed ${seed}`, ratioTable(raced, outcomes, rehearsal)];
  });
  return seeds.length > 0 ? ["## Drawn shapes", drawnTable(seeds, outcomes, rehearsal), ...eachSeed] : [];
}

function timeTable(entries: Entry[], outcomes: Outcomes, rehearsal: boolean): string {
  const grouped = byWork(entries).flat();
  const rows = grouped.flatMap((entry) => {
    const outcome = outcomes[entryId(entry)];
    if (!outcome) return [];
    const names = [workTitle(entry.work), CONTENDERS[entry.contender]];
    if ("error" in outcome) return [[...names, `failed: ${outcome.error}`, "", "", ""]];
    if ("skipped" in outcome) return [[...names, `skipped: ${outcome.skipped}`, "", "", ""]];
    const { median, min, max, batch } = outcome;
    return [[...names, `${median}`, `${min} to ${max}`, `${batch}`, rehearsal ? "" : formatRate(entry, median)]];
  });
  return table(["Work", "Contender", "Median, ms", "Range, ms", "Calls a sample", "Rate"], rows);
}

function ours(
  outcomes: Outcomes,
  work: Work,
  contender: ContenderId = "crossover",
): (Usage & { median: number }) | undefined {
  const outcome = outcomes[entryId({ contender, work })];
  return isTimed(outcome) && outcome.usage ? { ...outcome.usage, median: outcome.median } : undefined;
}

const mebibytes = (bytes: number) => (bytes / 2 ** 20).toFixed(2);

function sortMemoryTable(outcomes: Outcomes): string {
  const rows = SCALING_OPS.flatMap((op) =>
    SCALING_SIZES.flatMap((log2) => {
      const work = sort(op, log2);
      const found = ours(outcomes, work);
      if (!found) return [];
      const bytesAKey = found.scratch / 2 ** log2;
      const limit = 4 * SCRATCH_ARRAYS[op] * 1.1;
      const figures = [mebibytes(found.scratch), bytesAKey.toFixed(2), limit.toFixed(1)];
      const nanoseconds = ((found.median * 1e6) / 2 ** log2).toPrecision(3);
      return [[workTitle(work), ...figures, bytesAKey <= limit ? "yes" : "no", nanoseconds]];
    }),
  );
  return table(["Work", "Scratch, MiB", "Bytes a key", "Limit", "Met", "ns a key"], rows);
}

function scratchTable(entries: Entry[], outcomes: Outcomes): string {
  const rows = entries.flatMap(({ contender, work }) => {
    const isListed = contender === "crossover" && (work.op === "matmul" || work.op === "top-k");
    const found = isListed && ours(outcomes, work);
    return found ? [[workTitle(work), mebibytes(found.scratch)]] : [];
  });
  return table(["Work", "Scratch, MiB"], rows);
}

/** In bytes, since a scan's scratch can be too small to show in MiB. */
function scanMemoryTable(outcomes: Outcomes): string | undefined {
  const found = ours(outcomes, SCAN, "crossover-batched");
  return found && table(["Work", "Scratch, bytes"], [[workTitle(SCAN), `${found.scratch}`]]);
}

function repeatedCalls(outcomes: Outcomes): string {
  const usages = Object.entries(outcomes).flatMap(([id, outcome]) =>
    isTimed(outcome) && outcome.usage ? [{ id, ...outcome.usage }] : [],
  );
  if (usages.length === 0) return "Not measured.";
  const wasteful = usages.filter(({ created }) => created.some((count) => count > 0));
  const summary =
    `A repeated resident call created no buffer, bind group or pipeline in ${usages.length - wasteful.length} of ` +
    `${usages.length} measurements. A newly opened device held ${Math.max(...usages.map(({ idle }) => idle))} bytes.`;
  if (wasteful.length === 0) return summary;
  const rows = wasteful.map(({ id, created }) => [id, ...created.map(String)]);
  return `${summary}\n\n${table(["Measurement", "Buffers", "Bind groups", "Pipelines"], rows)}`;
}

function gpuSections(seeds: number[], outcomes: Outcomes, rehearsal: boolean): (string | undefined)[] {
  const entries = [...entriesOf({ seeds }), ...RETIRED].filter(({ contender }) => !onCpu(contender));
  return [
    "## Ratios",
    ratioTable(TARGETS, outcomes, rehearsal),
    ...drawnSections(seeds, outcomes, rehearsal),
    "## Times",
    timeTable(entries, outcomes, rehearsal),
    ...(rehearsal
      ? []
      : ["## Memory", sortMemoryTable(outcomes), scratchTable(entries, outcomes), scanMemoryTable(outcomes)]),
    "## Repeated calls",
    repeatedCalls(outcomes),
  ];
}

function cpuSections(outcomes: Outcomes, rehearsal: boolean): string[] {
  const entries = entriesOf({ seeds: [] }).filter(({ contender }) => onCpu(contender));
  return [
    "## Ratios on one CPU core",
    ratioTable(CPU_TARGETS, outcomes, rehearsal),
    "## Times on one CPU core",
    timeTable(entries, outcomes, rehearsal),
  ];
}

export function markdown(runs: Run[]): string {
  const outcomes = mergeOutcomes(runs);
  const rehearsal = runs.some((run) => run.rehearsal);
  const hasCpuRows = Object.keys(outcomes).some(onCpu);
  const sections = [
    ...heading(runs),
    ...(runs.every(isCpuOnly) ? [] : gpuSections(seedsOf(runs), outcomes, rehearsal)),
    ...(hasCpuRows ? cpuSections(outcomes, rehearsal) : []),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
