// What every report starts with: its cautions, and where each run was made.

import { CPU_TARGETS, TARGETS } from "../plan.ts";
import { isCpuOnly, type Run } from "../results.ts";
import { entryId, isNative, onCpu } from "../work.ts";
import { plain } from "./table.ts";

function describeRun(run: Run): string {
  const { source, card, processor = "the CPU", versions, deviceOptions, outcomes } = run;
  const software = Object.entries(versions).map(([name, version]) => `${name} ${version}`);
  if (deviceOptions) software.push(`openDevice options ${JSON.stringify(deviceOptions)}`);
  const hardware = [
    !isCpuOnly(run) && `${source === "browser" ? "WebGPU" : "CUDA"} on ${card}`,
    Object.keys(outcomes).some(onCpu) && `WebAssembly on one core of ${processor}`,
  ];
  return `- ${plain(`${hardware.filter(Boolean).join(", and ")}: ${software.join(", ")}`)}`;
}

/** Whether a row was measured twice, or some ratio's rows come from two runs in the browser. */
function isSpliced(runs: Run[]): boolean {
  const ids = runs.flatMap((run) => Object.keys(run.outcomes));
  const spansRuns = [...TARGETS, ...CPU_TARGETS].some(({ subject, rivals }) => {
    const own = [subject, ...rivals].filter(({ contender }) => !isNative(contender)).map(entryId);
    return runs.filter((run) => own.some((id) => id in run.outcomes)).length > 1;
  });
  const seeds = runs.filter((run) => !isCpuOnly(run)).flatMap((run) => run.seeds ?? []);
  return spansRuns || new Set(ids).size < ids.length || new Set(seeds).size < seeds.length;
}

export function heading(runs: Run[]): (string | false)[] {
  const rehearsal = runs.some((run) => run.rehearsal);
  const made = runs.filter(({ versions }) => Object.keys(versions).length > 0);
  return [
    rehearsal && "**A rehearsal, at shrunken sizes or on an emulated adapter: these figures mean nothing.**",
    isSpliced(runs) && "**These figures come from several runs. Only ratios within one run are to be trusted.**",
    [...new Set(made.map(describeRun))].join("\n"),
  ];
}
