// The page: `await benchmark(options)` logs a line a measurement and resolves to a Run.

import { requestAdapter } from "../contenders/webgpu.ts";
import { browserEntries, byWork } from "../plan.ts";
import { FORMAT_VERSION, isTimed, type Outcome, type Run } from "../results.ts";
import { type ContenderId, type Entry, entryId, formatRate, onCpu, shrink } from "../work.ts";
import { interleave, type Tally, type Turn } from "./interleave.ts";
import { Supervisor } from "./supervisor.ts";
import { FULL, INTERLEAVED, QUICK } from "./timing.ts";
import type { Request } from "./worker.ts";

export interface Options {
  /** Measures only the ids that match, such as "^crossover", "^cpu" or "matmul 4096". */
  only?: RegExp | string;
  /** Rehearses every contender at tiny sizes. */
  quick?: boolean;
  /** How long one measurement, or one turn of a CPU row, may take. */
  limitSeconds?: number;
  /** Passed to gpu-crossover's openDevice, except in the portable and CPU rows. */
  deviceOptions?: object;
}

declare global {
  var benchmark: (options?: Options) => Promise<Run>;
}

/** Filled in by the build. */
declare const VERSIONS: Record<string, string>;

function log(line: string): void {
  console.log(line);
  document.querySelector("pre")?.append(`${line}\n`);
}

function describe(entry: Entry, outcome: Outcome): string {
  if (!isTimed(outcome)) return "error" in outcome ? `FAILED: ${outcome.error}` : `skipped: ${outcome.skipped}`;
  const spread = Math.round((50 * (outcome.max - outcome.min)) / outcome.median);
  return `${outcome.median} ms ±${spread}% ${formatRate(entry, outcome.median)}`;
}

type Settings = Options & { limitSeconds: number };
type Report = (entry: Entry, outcome: Outcome) => void;

const workerOf = (file: string) => () => new Worker(new URL(file, import.meta.url), { type: "module" });

async function measureOnCpu(entries: Entry[], { quick, limitSeconds }: Settings, report: Report): Promise<void> {
  // A supervisor each, so that all the workers stay alive between turns.
  const supervisors = new Map<ContenderId, Supervisor<Turn, Tally>>();
  const ask = (turn: Turn) => {
    const supervisor = supervisors.get(turn.contender) ?? new Supervisor(workerOf("cpu-worker.js"), limitSeconds);
    supervisors.set(turn.contender, supervisor);
    return supervisor.ask(quick ? { ...turn, work: shrink(turn.work) } : turn);
  };
  for (const rivals of byWork(entries)) {
    const outcomes = await interleave(rivals, quick ? QUICK : INTERLEAVED, ask);
    for (const [i, entry] of rivals.entries()) report(entry, outcomes[i]);
  }
  for (const supervisor of supervisors.values()) supervisor.stop();
}

async function measureOnGpu(entries: Entry[], settings: Settings, report: Report): Promise<void> {
  const { quick, limitSeconds, deviceOptions } = settings;
  const supervisor = new Supervisor<Request, Outcome>(workerOf("worker.js"), limitSeconds);
  for (const entry of entries) {
    const [work, method] = quick ? [shrink(entry.work), QUICK] : [entry.work, FULL];
    const attempt = () => supervisor.ask({ contender: entry.contender, work, method, deviceOptions });
    let outcome = await attempt();
    // ONNX Runtime sometimes trips over the buffers of an earlier session, and a failure brings a new worker.
    if (entry.contender === "onnx" && "error" in outcome) outcome = await attempt();
    report(entry, outcome);
  }
  supervisor.stop();
}

globalThis.benchmark = async ({ only, quick = false, limitSeconds = 30, deviceOptions, ...unknown } = {}) => {
  const [stray] = Object.keys(unknown);
  if (stray) throw new Error(`unknown option ${stray}; expected only, quick, limitSeconds or deviceOptions`);
  const entries = browserEntries(only);
  const cpuEntries = entries.filter(({ contender }) => onCpu(contender));
  const gpuEntries = entries.filter(({ contender }) => !onCpu(contender));
  const info = gpuEntries.length > 0 ? (await requestAdapter()).info : undefined;
  const run: Run = {
    version: FORMAT_VERSION,
    source: "browser",
    card: info ? info.description || `${info.vendor} ${info.architecture}` : "no GPU",
    rehearsal: quick || (info?.isFallbackAdapter ?? false),
    versions: { browser: navigator.userAgent.match(/(Chrome|Firefox|Version)\/\d+/)?.[0] ?? "unknown", ...VERSIONS },
    deviceOptions,
    outcomes: {},
  };
  log(`${run.card}: ${entries.length} measurements${quick ? ", at shrunken sizes" : ""}`);

  const start = performance.now();
  const report: Report = (entry, outcome) => {
    run.outcomes[entryId(entry)] = outcome;
    const measured = quick ? { ...entry, work: shrink(entry.work) } : entry;
    log(`${((performance.now() - start) / 1000).toFixed(1)}s ${entryId(entry)}: ${describe(measured, outcome)}`);
  };
  const settings = { quick, limitSeconds, deviceOptions };
  // The CPU goes first, since a hung GPU can keep a core spinning.
  await measureOnCpu(cpuEntries, settings, report);
  await measureOnGpu(gpuEntries, settings, report);
  return run;
};
