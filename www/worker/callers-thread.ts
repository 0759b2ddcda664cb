// `compare` and `sweep`, as the library offers them. Only the all-cores contender runs in workers.
import { compareOn, sweepIn } from "../compare/index.ts";
import { memoryBudget, type Surroundings } from "../compare/surroundings.ts";
import type { CompareOptions, Report, Sweep, SweepOptions } from "../compare/types.ts";
import { refuseStrays } from "../library/strays.ts";
import { startWorker } from "./start.ts";

const callersThread = (): Surroundings => ({ memoryBytes: memoryBudget(), hire: () => startWorker("worker.js") });

/**
 * Times and checks every contender, on the calling thread. Every GPU result is read back and checked on the CPU;
 * a wrong one gives `correct: false`, and not an error.
 */
export function compare(options: CompareOptions): Promise<Report>;
export async function compare(...given: [CompareOptions]): Promise<Report> {
  refuseStrays(undefined, "compare", 1, given);
  return (await compareOn(given[0], undefined, callersThread())).report;
}

/** Compares briefly at each power of two, and then closely around the sizes from which the GPU wins. */
export function sweep(options: SweepOptions): Promise<Sweep>;
export async function sweep(...given: [SweepOptions]): Promise<Sweep> {
  refuseStrays(undefined, "sweep", 1, given);
  return sweepIn(given[0], callersThread());
}
