// A graph only notes its calls, so that building one needs no wasm. They are checked when it is planned.
import { copyArgument } from "./copy.ts";
import { Hidden } from "./hidden.ts";
import type { Bundle, Workgroups } from "./kernel-types.ts";
import type { OperationTask } from "./operations.ts";
import { refuseStrays } from "./strays.ts";
import type { Numbers, Wide } from "./types.ts";

export type Task =
  | OperationTask
  | { op: "kernel"; bundle: Bundle; dispatch: Workgroups; bindings: Record<string, number | number[] | Numbers> };

export interface Snapshot {
  readonly name: string;
}

export interface Plan {
  /** Reads the inputs and queues the tasks at once. Resolves when the outputs are written. */
  execute(): Promise<Profile>;
  /** The transfers marked "demand". */
  upload(...arrays: (Numbers | Wide)[]): void;
  download(...arrays: (Numbers | Wide)[]): Promise<void>;
  destroy(): void;
}

export interface Profile {
  totalMs: number;
  /** Exactly 0 when nothing was compiled. */
  compileMs: number;
  /** Copies are timed as the host sees them. */
  copyInMs: number;
  copyOutMs: number;
  /** null on a GPU with no timestamp queries. */
  kernelMs: number | null;
  bytesIn: number;
  bytesOut: number;
  /** In the graph's order. */
  tasks: { name: string; kernelMs: number | null }[];
}

/** @internal */
export type Step =
  | { call: "transferToDevice" | "transferToHost"; when: string; arrays: (Numbers | Wide)[] }
  | { call: "task"; name: string; task: Task | PlainFunction; arguments: unknown[] };

type PlainFunction = (...args: never[]) => void;

/** @internal */
export const snapshots: Hidden<Step[]> = new Hidden();
const graphs = new Hidden<{ name: string; steps: Step[] }>();

/** Transfers and tasks, to be planned once and executed many times. It holds arrays by reference. */
export class TaskGraph {
  constructor(name: string);
  constructor(...given: [string]) {
    refuseStrays(this, "TaskGraph", 1, given);
    graphs.set(this, { name: given[0], steps: [] });
  }

  /** These come before all tasks. An array that a task only writes needs no transfer. */
  transferToDevice(when: "first" | "every" | "demand", ...arrays: (Numbers | Wide)[]): this {
    graphs.get(this).steps.push({ call: "transferToDevice", when, arrays });
    return this;
  }

  task(name: string, task: Task): this;
  /** A function that `device.parallel` takes, and its arguments. An array that it writes only in part counts as read. */
  task<A extends (number | Numbers)[]>(name: string, run: (...args: A) => void, ...args: A): this;
  task(...given: [string, Task | PlainFunction, ...unknown[]]): this {
    const [name, task, ...rest] = given;
    if (typeof task !== "function") refuseStrays(this, "task", 2, given);
    graphs.get(this).steps.push({ call: "task", name, task: copyArgument(task), arguments: rest });
    return this;
  }

  /** These come after all tasks. */
  transferToHost(when: "every" | "demand", ...arrays: (Numbers | Wide)[]): this {
    graphs.get(this).steps.push({ call: "transferToHost", when, arrays });
    return this;
  }

  /** Later changes to the graph do not reach the snapshot. */
  snapshot(): Snapshot {
    const { name, steps } = graphs.get(this);
    const snapshot = { name };
    snapshots.set(snapshot, [...steps]);
    return Object.freeze(snapshot);
  }
}
