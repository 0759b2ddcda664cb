import type { Job } from "../jobs/index.ts";
import type { Sides, Workload } from "../jobs/types.ts";
import type { DeviceInfo, TuningProfile } from "../library/types.ts";

export type Mode = "cold" | "round-trip" | "resident";

interface Common extends Partial<Workload> {
  job: Job;
  seed?: number;
  /** From `device.tune()`. */
  profile?: TuningProfile;
  signal?: AbortSignal;
}

export interface CompareOptions extends Common, Partial<Sides> {
  /** A count of keys, or the side of a square matrix: the default of `m`, `n` and `k`. */
  size: number;
  onProgress?: (progress: Progress<Report>) => void;
}

export interface SweepOptions extends Common {
  /** The sweep doubles the size up to this. 2^24 keys, or a side of 4096, by default. */
  maxSize?: number;
  onProgress?: (progress: Progress<Sweep>) => void;
}

export interface Progress<T> {
  /** From 0 to 1. */
  fraction: number;
  /** The id of the contender that runs next, and its size. */
  next: string;
  size: number;
  /** What has been measured so far. */
  partial: T;
}

export interface Report {
  version: number;
  job: Job;
  size: number;
  seed: number;
  device: DeviceInfo;
  results: Result[];
  skipped: Skipped[];
  workload: Workload;
  /** Products only. */
  sides?: Sides;
  /** The inputs were the reader's own, and not made from the seed. */
  ownData: boolean;
  /** How many workers the all-cores contender had. */
  workers: number;
  /** The CPU's product had relaxed SIMD's multiply-add. Absent in older files, whose CPU had not. */
  relaxedSimd?: boolean;
  breakdown?: Breakdown;
  /** Why there is no `breakdown`, where the GPU stalled while it was being taken. */
  breakdownFailure?: string;
  /** How long reading back a single number takes. No cold or round-trip time can be less. */
  waitFloorMs?: number;
  /** The WGSL that ran, by the id of the contender. */
  shaders: Record<string, Shader[]>;
}

export interface Result {
  /** Stable, and never translated. */
  id: string;
  on: "cpu" | "gpu";
  /** GPU only. cold: with compilation. round-trip: with upload and read-back. resident: data stays on the GPU. */
  mode?: Mode;
  medianMs: number;
  /** The true median is likely to lie between these two. Stray samples do not move them. Absent in older files. */
  lowMs?: number;
  highMs?: number;
  minMs: number;
  maxMs: number;
  runs: number;
  correct: boolean;
  /** Keys, or floating-point operations, a second. */
  rate: number;
  /** The median of the fastest correct CPU contender over this one's. Absent if this is wrong, or no CPU ran. */
  speedup?: number;
}

export interface Skipped {
  id: string;
  reason: string;
  /**
   * "no-workers": no further core is reported. "failed": its worker or its device failed or stalled, as `reason` says.
   * "unneeded": it cannot move a crossover at this size, so a sweep spent the time elsewhere.
   */
  cause: "slow" | "no-gpu" | "too-large" | "no-workers" | "failed" | "unneeded";
  /** For "slow": what one run was expected to take. */
  predictedMs?: number;
}

export interface Breakdown {
  /** Opening a device and compiling, which only a cold run pays. */
  compileMs: number;
  uploadMs: number;
  kernelMs: number;
  readBackMs: number;
  /** `kernelMs` is from the GPU's own timestamps, and not from the wall clock. */
  timestamps: boolean;
}

export interface Shader {
  name: string;
  wgsl: string;
}

export interface Sweep {
  version: number;
  job: Job;
  device: DeviceInfo;
  /** One for each size, ascending: the powers of two, and sizes between them near a crossover. */
  reports: Report[];
  /** One for each mode that was measured against a CPU. */
  crossovers: Crossover[];
  /** "unfinished": it is still running, or was cancelled or broke off. "memory": larger sizes might have ended the tab. */
  cutShort?: "unfinished" | "memory";
}

/**
 * From what size the GPU beats the best CPU contender.
 * - "from": it does from about `from`.
 * - "range": the two are level between `from` and `to`, and then it does.
 * - "always": it does from `from`, the smallest size measured.
 * - "level": the two are level from `from` to `to`, the largest size measured.
 * - "never": it does not, up to `to`, the largest size measured.
 */
export interface Crossover {
  mode: Mode;
  outcome: "from" | "range" | "always" | "level" | "never";
  from: number;
  to: number;
  /** The last size at which it won, where the CPU is ahead again at a larger one. */
  until?: number;
  /** The answer rests on sizes, from this one, at which the CPU was too slow to run, and its time was carried forward. */
  estimatedFrom?: number;
}
