import type { Outcome } from "./problem.ts";

/** A contender that is ready to work on one problem, with arrays of its own. */
export interface Runner {
  /** A run changes what the next would read. */
  rewinds: boolean;
  /** Runs `times` times, and rewinds between them. */
  run(times: number): unknown;
  /** Puts back what a run changes in place, `times` times over, so that this can be timed. */
  rewind(times: number): unknown;
  /** Puts back every array that a run writes. */
  reset(): unknown;
  outcome(): Outcome | Promise<Outcome>;
  leave?(): void;
}
