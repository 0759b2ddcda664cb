// `compare` and `sweep`, as the library offers them. Only the all-cores contender runs in workers.

import { compareAny, sweepAny } from "../compare/any-job.ts";
import type {
  CustomCompareOptions,
  CustomReport,
  CustomSweep,
  CustomSweepOptions,
  JobArgument,
} from "../compare/custom/types.ts";
import { memoryBudget, type Surroundings } from "../compare/surroundings.ts";
import type { CompareOptions, Report, Sweep, SweepOptions } from "../compare/types.ts";
import { refuseStrays } from "../library/strays.ts";
import { startWorker } from "./start.ts";

const callersThread = (): Surroundings => ({ memoryBytes: memoryBudget(), hire: startWorker });

/**
 * Times and checks every contender, on the calling thread. Every GPU result is read back and checked on the CPU;
 * a wrong one gives `correct: false`, and not an error.
 */
export function compare<A extends JobArgument[]>(options: CustomCompareOptions<A>): Promise<CustomReport>;
export function compare(options: CompareOptions): Promise<Report>;
export async function compare(...given: [CompareOptions | CustomCompareOptions]): Promise<Report | CustomReport> {
  refuseStrays(undefined, "compare", 1, given);
  return compareAny(given[0], callersThread());
}

/** Compares briefly at each power of two, and then closely around the sizes from which the GPU wins. */
export function sweep<A extends JobArgument[]>(options: CustomSweepOptions<A>): Promise<CustomSweep>;
export function sweep(options: SweepOptions): Promise<Sweep>;
export async function sweep(...given: [SweepOptions | CustomSweepOptions]): Promise<Sweep | CustomSweep> {
  refuseStrays(undefined, "sweep", 1, given);
  return sweepAny(given[0], callersThread());
}
