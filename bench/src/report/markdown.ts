import { byWork, CPU_TARGETS, ENTRIES, SCALING_OPS, SCALING_SIZES, SCAN, TARGETS, type Target } from "../plan.ts";
import { isCpuOnly, isTimed, mergeOutcomes, type Run, type Usage } from "../results.ts";
import {
  CONTENDERS,
  type ContenderId,
  type Entry,
  entryId,
  formatRate,
  onCpu,
  sort,
  type Work,
  workTitle,
} from "../work.ts";
import { formatRatio, judge } from "./ratios.ts";

type Outcomes = Run["outcomes"];

/** Arrays of scratch that a sort may hold, before its 10% of slack. */
const SCRATCH_ARRAYS = { sort: 1, pairs: 2, argsort: 3 };

function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\|<>*_`[\]]/g, "\\$&");
}

function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return "Not measured.";
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.map(plain).join(" | ")} |`).join("\n");
}

function ratioTable(targets: Target[], outcomes: Outcomes, rehearsal: boolean): string {
  const isListed = ({ optional, subject, rivals }: Target) =>
    !optional || [subject, ...rivals].some((entry) => entryId(entry) in outcomes);
  const rows = targets.filter(isListed).map((target) => {
    const { subject, against, rivals, unit } = target;
    const { ratio, rival, met } = judge(target, outcomes);
    return [
      workTitle(subject.work) + CONTENDERS[subject.contender].slice(CONTENDERS.crossover.length),
      rival && rivals.length > 1 ? `${against} (${CONTENDERS[rival]})` : against,
      ratio === undefined ? "" : formatRatio(ratio, unit) + (unit === "time" ? " the time" : ""),
      (unit === "time" ? "at most " : "") + formatRatio(target.must, unit),
      formatRatio(target.aim, unit),
      rehearsal && ratio !== undefined ? "rehearsal" : met,
    ];
  });
  return table(["Work, resident unless said", "Against", "Ratio", "Must", "Aim", "Met"], rows);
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

function productMemoryTable(outcomes: Outcomes): string {
  const rows = ENTRIES.flatMap(({ contender, work }) => {
    const found = contender === "crossover" && work.op === "matmul" && ours(outcomes, work);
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

function describeRun(run: Run): string {
  const { source, card, processor = "the CPU", versions, deviceOptions, outcomes } = run;
  const software = Object.entries(versions).map(([name, version]) => `${name} ${version}`);
  if (deviceOptions) software.push(`openDevice options ${JSON.stringify(deviceOptions)}`);
  const hardware = [
    !isCpuOnly(run) && `${source === "cuda" ? "CUDA" : "WebGPU"} on ${card}`,
    Object.keys(outcomes).some(onCpu) && `WebAssembly on one core of ${processor}`,
  ];
  return `- ${plain(`${hardware.filter(Boolean).join(", and ")}: ${software.join(", ")}`)}`;
}

function gpuSections(outcomes: Outcomes, rehearsal: boolean): (string | undefined)[] {
  const entries = ENTRIES.filter(({ contender }) => !onCpu(contender));
  return [
    "## Ratios",
    ratioTable(TARGETS, outcomes, rehearsal),
    "## Times",
    timeTable(entries, outcomes, rehearsal),
    ...(rehearsal
      ? []
      : ["## Memory", sortMemoryTable(outcomes), productMemoryTable(outcomes), scanMemoryTable(outcomes)]),
    "## Repeated calls",
    repeatedCalls(outcomes),
  ];
}

function cpuSections(outcomes: Outcomes, rehearsal: boolean): string[] {
  const entries = ENTRIES.filter(({ contender }) => onCpu(contender));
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
  const gpuRuns = runs.filter((run) => !isCpuOnly(run));
  const cpuRuns = runs.filter((run) => Object.keys(run.outcomes).some(onCpu));
  // No ratio joins a CPU row with a GPU row, so one run of each is not a splice.
  const spliced = new Set(gpuRuns.map((run) => run.source)).size < gpuRuns.length || cpuRuns.length > 1;
  const sections = [
    rehearsal && "**A rehearsal, at shrunken sizes or on an emulated adapter: these figures mean nothing.**",
    spliced && "**These figures come from several runs. Only ratios within one run are to be trusted.**",
    runs.map(describeRun).join("\n"),
    ...(gpuRuns.length > 0 ? gpuSections(outcomes, rehearsal) : []),
    ...(cpuRuns.length > 0 ? cpuSections(outcomes, rehearsal) : []),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
