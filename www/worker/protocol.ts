import type { LoopShareWork } from "../compare/custom/share.ts";
import { memoryBudget, type Step } from "../compare/surroundings.ts";
import type { MemberScript, TeamWork } from "../compare/team.ts";
import type { CompareOptions, Report, Sweep, SweepOptions } from "../compare/types.ts";
import type { Reading, ReadOptions } from "../files/types.ts";
import type { CrossoverError } from "../library/error.ts";
import type { Addresses } from "../library/files.ts";
import type { Numbers, TuningProfile, Wide } from "../library/types.ts";
import type { JobNotice, JobWork } from "./custom/protocol.ts";

export type Script = "worker.js" | "tools-worker.js" | "job-worker.js";

/** What worker.js does on request. */
export interface RaceWork extends TeamWork {
  compare(options: CompareOptions): Promise<Report>;
  /** `result` has the type of the first input, and is absent if no contender got it right. */
  compareOwn(options: CompareOptions, inputs: (Numbers | Wide)[]): Promise<{ report: Report; result?: Numbers | Wide }>;
  sweep(options: SweepOptions): Promise<Sweep>;
}

/** What tools-worker.js does. */
export interface ToolWork {
  tune(): Promise<TuningProfile>;
  readFile(file: Blob, options: ReadOptions): Promise<Reading>;
  writeFile(data: Numbers | Wide, cols: number | undefined, format: "csv" | "npy"): Promise<Blob>;
}

export type Operations = RaceWork & ToolWork & JobWork & LoopShareWork;

/** During these a worker says every second that it is alive. The others may keep its thread busy for long. */
export const WATCHED: (keyof Operations)[] = ["compare", "compareOwn", "sweep", "tune"];

/** What only the page knows. */
export interface Conditions {
  memoryBytes: number;
  /** What hung an earlier worker, and must not run at that size or a larger one. */
  barred: (Step & { reason: string })[];
}

export const conditionsHere = (barred: Conditions["barred"]): Conditions => ({ memoryBytes: memoryBudget(), barred });

/** `open` lets the measuring go on, or holds it. */
export type Notice = { open: boolean } | { conditions: Conditions } | JobNotice;

export type Request =
  | { name: keyof Operations; args: unknown[] }
  | Notice
  | { files: Addresses }
  /** Take requests from here too. */
  | { port: MessagePort };

/** Start a worker, and give it this port. */
export interface Hiring {
  kind: "hire";
  script: MemberScript;
  port: MessagePort;
}

export type Reply =
  | { kind: "ready" }
  | { kind: "alive"; step?: Step }
  | Hiring
  /** End the workers that were hired. */
  | { kind: "dismiss" }
  | { kind: "progress"; value: unknown }
  | { kind: "done"; value: unknown }
  | { kind: "failed"; code: CrossoverError["code"]; message: string };
