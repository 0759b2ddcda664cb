// The JSON that the page downloads and opens. docs/formats.md describes it.

import { hasSource, JOB_NAMES } from "../jobs/index.ts";
import type { Workload } from "../jobs/types.ts";
import { MAX_LOOP_BYTES, MAX_NAME_LENGTH, MAX_SWEEPS } from "./limits.ts";
import type { AnyReport, AnySweep } from "./types.ts";

const FORMAT = "gpu-crossover-results";
/** Version 2 added loops, so a file of version 1 is read as it is. */
const VERSION = 2;

export interface NamedSweep extends AnySweep {
  name?: string;
}

export interface Saved {
  report?: AnyReport;
  sweeps: NamedSweep[];
}

/** `path` names the first field that is missing or wrong. */
export class BadResults extends Error {
  readonly path: string;
  readonly found: string;

  constructor(path: string, value: unknown) {
    const found = typeof value === "object" ? typeof value : String(JSON.stringify(value)).slice(0, 40);
    super(`${path} is ${found}`);
    this.path = path;
    this.found = found;
  }
}

/** Gives back a checked copy that has only the fields that it knows. */
type Reader = (value: unknown, path: string) => unknown;

const where =
  (holds: (value: unknown) => boolean): Reader =>
  (value, path) => {
    if (!holds(value)) throw new BadResults(path, value);
    return value;
  };
const between = (least: number, most: number): Reader =>
  where((value) => typeof value === "number" && value >= least && value <= most);
const oneOf = (...choices: unknown[]): Reader => where((value) => choices.includes(value));
const optional =
  (read: Reader): Reader =>
  (value, path) =>
    value === undefined ? undefined : read(value, path);
const list =
  (read: Reader, most: number): Reader =>
  (value, path) => {
    if (!Array.isArray(value) || value.length > most) throw new BadResults(path, value);
    return value.map((item, index) => read(item, `${path}[${index}]`));
  };
const record =
  (fields: Record<string, Reader>): Reader =>
  (value, path) => {
    if (typeof value !== "object" || value === null) throw new BadResults(path || "JSON", value);
    const entries = Object.entries(fields).map(([name, read]) => [
      name,
      read((value as Record<string, unknown>)[name], path ? `${path}.${name}` : name),
    ]);
    return Object.fromEntries(entries.filter(([, field]) => field !== undefined));
  };

const text = where((value) => typeof value === "string");
const flag = oneOf(true, false);
const amount = between(0, 1e20);
const factor = between(-1e39, 1e39);
/** A report and a sweep have the library's version, which is not the file's. */
const version = oneOf(1);
const source = optional(where((value) => typeof value === "string" && value.length <= MAX_LOOP_BYTES));
const job = oneOf(...JOB_NAMES);
const mode = oneOf("cold", "round-trip", "resident");

const device = record({
  backend: oneOf("webgpu", "cpu"),
  adapter: text,
  software: flag,
  maxElements: amount,
  reason: optional(text),
  portableReason: optional(text),
});

const resultFields = {
  id: text,
  on: oneOf("cpu", "gpu"),
  mode: optional(mode),
  medianMs: amount,
  lowMs: optional(amount),
  highMs: optional(amount),
  minMs: amount,
  maxMs: amount,
  runs: amount,
  correct: flag,
  rate: amount,
  speedup: optional(amount),
};

const skipped = record({
  id: text,
  reason: text,
  cause: oneOf("slow", "no-gpu", "too-large", "no-workers", "failed", "unneeded", "forbidden"),
  predictedMs: optional(amount),
});

const reportFields = {
  version,
  job,
  size: amount,
  seed: amount,
  device,
  results: list(record(resultFields), 32),
  skipped: list(skipped, 32),
  // A new setting must be optional here, since older files lack it.
  workload: record({
    keys: oneOf("f32", "u32", "i32", "f64", "u64", "i64"),
    distribution: oneOf("random", "sorted", "reversed", "few"),
    alpha: factor,
    beta: factor,
    transposeA: flag,
    transposeB: flag,
    padded: flag,
  } satisfies Record<keyof Workload, Reader>),
  sides: optional(record({ m: amount, n: amount, k: amount })),
  ownData: flag,
  workers: amount,
  relaxedSimd: optional(flag),
  breakdown: optional(
    record({ compileMs: amount, uploadMs: amount, kernelMs: amount, readBackMs: amount, timestamps: flag }),
  ),
  breakdownFailure: optional(text),
  waitFloorMs: optional(amount),
  // The shaders belong to the release, and are not stored.
  shaders: () => ({}),
};

const builtInReport = record(reportFields);
const loopReport = record({
  ...reportFields,
  results: list(record({ ...resultFields, error: amount, outliers: amount }), 32),
  name: text,
  unit: optional(text),
  tolerance: amount,
  outliers: amount,
  source,
});
const isLoop = (value: unknown): boolean => hasSource(Object(value).job);
const report: Reader = (value, path) => (isLoop(value) ? loopReport : builtInReport)(value, path);

const crossover = record({
  mode,
  outcome: oneOf("from", "range", "always", "level", "never"),
  from: amount,
  to: amount,
  until: optional(amount),
  estimatedFrom: optional(amount),
});

const sweepFields = {
  name: optional(where((value) => typeof value === "string" && value.length <= MAX_NAME_LENGTH)),
  version,
  job,
  device,
  reports: list(report, 64),
  crossovers: list(crossover, 3),
  cutShort: optional(oneOf("unfinished", "memory", "slow")),
};
const sweep: Reader = (value, path) => record({ ...sweepFields, ...(isLoop(value) && { source }) })(value, path);

const file = record({
  format: oneOf(FORMAT),
  version: oneOf(1, VERSION),
  report: optional(report),
  sweeps: list(sweep, MAX_SWEEPS),
});

export function writeSaved(saved: Saved): string {
  return JSON.stringify(
    { format: FORMAT, version: VERSION, ...saved },
    (name, value) => (name === "shaders" ? undefined : value),
    1,
  );
}

/** @throws BadResults */
export function readSaved(json: string): Saved {
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch {
    throw new BadResults("JSON", "not well formed");
  }
  const { report, sweeps } = file(parsed, "") as Saved;
  return { report, sweeps };
}
