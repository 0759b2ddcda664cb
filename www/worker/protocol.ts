import type { Problem } from "../compare/baselines.ts";
import type { CompareOptions, Job, Report, Sweep, SweepOptions, Table } from "../compare/types.ts";
import type { Reading, ReadOptions } from "../files/types.ts";
import type { CrossoverError } from "../library/error.ts";
import type { Numbers, TuningProfile } from "../library/types.ts";

/** What a worker does on request. */
export interface Operations {
  compare(options: CompareOptions): Promise<Report>;
  /** `result` is absent if no contender got it right. */
  compareOwn(job: Job, tables: Table[], profile?: TuningProfile): Promise<{ report: Report; result?: Table }>;
  sweep(options: SweepOptions): Promise<Sweep>;
  tune(): Promise<TuningProfile>;
  readFile(file: Blob, options: ReadOptions): Promise<Reading>;
  writeFile(data: Numbers, cols: number | undefined, format: "csv" | "npy"): Promise<Blob>;
  /** These two make a worker one of the all-cores contender's team. */
  loadShare(share: Problem, index: number, count: number): Promise<void>;
  runShare(spare: Uint32Array<ArrayBuffer>): Promise<Uint32Array<ArrayBuffer>>;
}

export type Request = { name: keyof Operations; args: unknown[] } | { open: boolean };

export type Reply =
  | { kind: "ready" }
  | { kind: "progress"; value: unknown }
  | { kind: "done"; value: unknown }
  | { kind: "failed"; code: CrossoverError["code"]; message: string };
