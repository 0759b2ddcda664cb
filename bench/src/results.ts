// The stored format. The page, the CUDA program and the PyTorch script each give a Run; results.json is a list of them.

import { checkSeed } from "./shapes.ts";
import { onCpu } from "./work.ts";

/** Version 1 has no seeds, and no runs of PyTorch. */
export const FORMAT_VERSION = 2;

/** Milliseconds a call, over the samples. */
export interface Timing {
  median: number;
  min: number;
  max: number;
  /** Calls in each sample. */
  batch: number;
}

export interface Usage {
  /** Bytes of GPU buffers that the device held when it had just been opened. */
  idle: number;
  /** The most bytes held beyond those and the caller's arrays, staging buffers aside. */
  scratch: number;
  /** Buffers, bind groups and pipelines that one more call created. */
  created: [buffers: number, bindGroups: number, pipelines: number];
}

export type Timed = Timing & { usage?: Usage };

/** "skipped" is for a contender that does not support this GPU, or of which there is no build. */
export type Untimed = { error: string } | { skipped: string };

/** Only a result that passed its checks has a time. */
export type Outcome = Timed | Untimed;

export interface Run {
  version: 1 | typeof FORMAT_VERSION;
  source: "browser" | "cuda" | "pytorch";
  /** "no GPU" in a run of CPU rows alone. */
  card: string;
  /** The CPU's model, which a page cannot learn by itself. */
  processor?: string;
  /** Shrunken sizes, or GPU rows on an emulated adapter: the figures mean nothing. */
  rehearsal: boolean;
  versions: Record<string, string>;
  /** What was passed to openDevice, beyond the defaults. */
  deviceOptions?: object;
  /** In the browser's run: what its shapes were drawn from, by `drawShapes`, which is thus part of the format. */
  seeds?: number[];
  outcomes: Record<string, Outcome>;
}

export function isTimed(outcome: Outcome | undefined): outcome is Timed {
  return outcome !== undefined && "median" in outcome;
}

export function isCpuOnly({ outcomes }: Run): boolean {
  const ids = Object.keys(outcomes);
  return ids.length > 0 && ids.every(onCpu);
}

/** Reads results.json, a single run, or a log whose last line of JSON is a run. */
export function parseRuns(text: string): Run[] {
  const json = /^\s*(\[\s*\{|\{)/.test(text) ? text : text.split("\n").findLast((line) => line.startsWith("{"));
  if (json === undefined) throw new Error("found no run: expected JSON, or a log with a line of JSON");
  const runs: Run[] = [JSON.parse(json)].flat();
  for (const run of runs) {
    if (run.version !== 1 && run.version !== FORMAT_VERSION) {
      throw new Error(`the run has format version ${run.version}; expected 1 or ${FORMAT_VERSION}`);
    }
    run.seeds?.forEach(checkSeed);
    for (const [id, outcome] of Object.entries(run.outcomes)) {
      if (isTimed(outcome) && !(outcome.median > 0)) {
        throw new Error(`${id} has a median of ${outcome.median}; expected a positive time`);
      }
    }
  }
  return runs;
}

export function seedsOf(runs: Run[]): number[] {
  return [...new Set(runs.flatMap((run) => run.seeds ?? []))];
}

/** Where two runs hold the same id, the later one counts. */
export function mergeOutcomes(runs: Run[]): Run["outcomes"] {
  if (new Set(runs.map((run) => run.rehearsal)).size > 1) {
    throw new Error("a rehearsal cannot be compared with a real run");
  }
  return Object.assign({}, ...runs.map((run) => run.outcomes));
}
