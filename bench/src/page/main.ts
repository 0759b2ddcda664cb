// The page: `await benchmark(options)` logs a line a measurement and resolves to a Run.

import { requestAdapter } from "../contenders/webgpu.ts";
import { browserEntries, byWork, type Seeds } from "../plan.ts";
import { FORMAT_VERSION, isTimed, type Outcome, type Run } from "../results.ts";
import { checkSeed } from "../shapes.ts";
import { type ContenderId, type Entry, entryId, formatRate, onCpu, type Sort, shrink } from "../work.ts";
import type { ColdRequest, ColdTime } from "./cold-worker.ts";
import { interleave, type Tally, type Turn } from "./interleave.ts";
import { Supervisor } from "./supervisor.ts";
import { COLD, DRAWN, FULL, INTERLEAVED, QUICK } from "./timing.ts";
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
  /** What to draw shapes from. By default the build's. */
  seeds?: number[];
  /** The same, for shapes on which the browser's peers are left out. */
  cublasSeeds?: number[];
}

declare global {
  var benchmark: (options?: Options) => Promise<Run>;
}

/** Filled in by the build. */
declare const VERSIONS: Record<string, string>;
declare const SEEDS: Seeds;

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

/** Each sample has a new worker, and no other device is open. */
async function measureCold(entries: Entry[], settings: Settings, report: Report): Promise<void> {
  const { quick, limitSeconds, deviceOptions } = settings;
  const supervisor = new Supervisor<ColdRequest, ColdTime>(workerOf("cold-worker.js"), limitSeconds);
  const times = new Map(entries.map(({ contender }) => [contender, [] as number[]]));
  const outcomes = await interleave(entries, quick ? QUICK : COLD, async ({ contender, work, step }) => {
    const tally = { batch: 1, times: times.get(contender) ?? [] };
    if (step === "end") return tally;
    const answer = await supervisor.ask({ contender, work: (quick ? shrink(work) : work) as Sort, deviceOptions });
    supervisor.stop();
    if (!("ms" in answer)) return answer;
    if (step === "sample") tally.times.push(answer.ms);
    return tally;
  });
  for (const [i, entry] of entries.entries()) report(entry, outcomes[i]);
}

/** These keep buffers of every size that they have met, until their worker ends. */
const HOARDERS: ContenderId[] = ["tfjs", "jax"];
const ROWS_A_HOARDER = 16;

async function measureOnGpu(entries: Entry[], settings: Settings, report: Report): Promise<void> {
  const { quick, limitSeconds, deviceOptions } = settings;
  const supervisor = new Supervisor<Request, Outcome>(workerOf("worker.js"), limitSeconds);
  for (const [row, entry] of entries.entries()) {
    if (HOARDERS.includes(entry.contender) && row % ROWS_A_HOARDER === 0) supervisor.stop();
    const full = entry.work.op === "matmul" && entry.work.isDrawn ? DRAWN : FULL;
    const [work, method] = quick ? [shrink(entry.work), QUICK] : [entry.work, full];
    const attempt = () => supervisor.ask({ contender: entry.contender, work, method, deviceOptions });
    let outcome = await attempt();
    // ONNX Runtime sometimes trips over the buffers of an earlier session, and a failure brings a new worker.
    if (entry.contender === "onnx" && "error" in outcome) outcome = await attempt();
    report(entry, outcome);
  }
  supervisor.stop();
}

globalThis.benchmark = async (options = {}) => {
  const {
    only,
    quick = false,
    limitSeconds = 30,
    deviceOptions,
    seeds,
    cublasSeeds,
    ...unknown
  } = { ...SEEDS, ...options };
  const [stray] = Object.keys(unknown);
  if (stray) {
    throw new Error(`unknown option ${stray}; expected only, quick, limitSeconds, deviceOptions, seeds or cublasSeeds`);
  }
  const allSeeds = [seeds, cublasSeeds ?? []].flat().map(checkSeed);
  const entries = browserEntries(only, { seeds, cublasSeeds });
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
    seeds: allSeeds,
    outcomes: {},
  };
  log(
    `${run.card}: ${entries.length} measurements, with shapes from seed ${allSeeds.join(" and ")}${quick ? ", at shrunken sizes" : ""}`,
  );

  const start = performance.now();
  const report: Report = (entry, outcome) => {
    run.outcomes[entryId(entry)] = outcome;
    const measured = quick ? { ...entry, work: shrink(entry.work) } : entry;
    log(`${((performance.now() - start) / 1000).toFixed(1)}s ${entryId(entry)}: ${describe(measured, outcome)}`);
  };
  const settings = { quick, limitSeconds, deviceOptions };
  // The CPU goes first, since a hung GPU can keep a core spinning.
  await measureOnCpu(cpuEntries, settings, report);
  const isCold = ({ work }: Entry) => work.op === "cold";
  await measureCold(gpuEntries.filter(isCold), settings, report);
  await measureOnGpu(
    gpuEntries.filter((entry) => !isCold(entry)),
    settings,
    report,
  );
  return run;
};
