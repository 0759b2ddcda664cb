import type { LoopSource } from "../../library/loops/types.ts";
import type { Numbers, TuningProfile } from "../../library/types.ts";
import type { Progress, Report, Result, Skipped, Sweep } from "../types.ts";

export type JobArgument = number | Numbers;

/** What `compare` and `sweep` also take as `job`, and what the module named by `<gpu-crossover src>` exports by default. */
export interface CustomJob<A extends JobArgument[] = JobArgument[]> {
  name: string;
  /** A function that `device.parallel` takes. */
  run: Exclude<LoopSource<A>, string>;
  /** `random` is seeded, from 0 up to 1. */
  inputs: (size: number, random: () => number) => A;
  /** The least and the greatest size of a sweep: 16 and 2^24 by default. */
  sizes?: [number, number];
  /** What a size counts, such as "bodies". */
  unit?: string;
  /** A float is right within this share of its array's greatest magnitude, 1e-4 by default. An integer must be equal. */
  tolerance?: number;
  /** The share of an array's elements that may be wrong all the same, for chaotic work; 0 by default. */
  outliers?: number;
}

/** What a job says of itself, with the defaults. */
export interface JobTerms {
  name: string;
  unit?: string;
  tolerance: number;
  outliers: number;
}

export interface Measuring<T> {
  seed?: number;
  /** From `device.tune()`. */
  profile?: TuningProfile;
  signal?: AbortSignal;
  onProgress?: (progress: Progress<T>) => void;
}

export interface CustomCompareOptions<A extends JobArgument[] = JobArgument[]> extends Measuring<CustomReport> {
  job: CustomJob<A>;
  size: number;
}

export interface CustomSweepOptions<A extends JobArgument[] = JobArgument[]> extends Measuring<CustomSweep> {
  job: CustomJob<A>;
  /** Ends the sweep below the job's greatest size. */
  maxSize?: number;
}

/** `javascript` is the function as written, and `rate` is the size over the time in seconds. */
export interface CustomResult extends Result {
  /** The greatest error of a float, as a share of its array's greatest magnitude, up to 1. Compare `tolerance`. */
  error: number;
  /** The greatest share of an array's elements that were wrong. Compare the report's `outliers`. */
  outliers: number;
}

export interface CustomSkipped extends Omit<Skipped, "cause"> {
  /** "forbidden": a Content-Security-Policy does not let workers run the loops' shares. */
  cause: Skipped["cause"] | "forbidden";
}

export interface CustomReport extends Omit<Report, "job" | "results" | "skipped">, JobTerms {
  job: "custom";
  results: CustomResult[];
  skipped: CustomSkipped[];
}

export interface CustomSweep extends Omit<Sweep, "job" | "reports" | "cutShort"> {
  job: "custom";
  name: string;
  reports: CustomReport[];
  /** "slow": at the next size the function itself, which every check needs, would have taken too long. */
  cutShort?: Sweep["cutShort"] | "slow";
}
