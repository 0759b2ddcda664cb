import type { Untimed, Usage } from "../results.ts";
import type { Loop, Product, Sort, TopK } from "../work.ts";
import type { Floats, Keys, SortKeys } from "./inputs.ts";
import type { LoopArgument } from "./loops.ts";

export interface Job {
  /** Makes that many calls, at least one, and resolves when they have finished. */
  run(calls: number): Promise<void>;
  usage?(): Promise<Usage>;
  dispose(): void | Promise<void>;
}

export interface ProductJob extends Job {
  /** Puts new operands on the device. */
  load(a: Floats, b: Floats): void;
  read(): Promise<Floats>;
}

/** Every call reads the same input, which it must not overwrite. */
export interface SortJob extends Job {
  /** Each read gives a new array. */
  readKeys(): Promise<SortKeys>;
  /** The values of pairs, or the indices of an argsort. */
  readValues?(): Promise<Uint32Array<ArrayBuffer>>;
}

/** Every call reads the same input, which it must not overwrite. */
export interface PassJob extends Job {
  /** Fills the output with zeros. */
  clear(): void;
  read(): Promise<Uint32Array>;
}

export interface TopKJob extends Job {
  /** Fills the outputs with zeros. */
  clear(): void;
  read(): Promise<[keys: Keys, indices: Uint32Array]>;
}

/** A call may add to what the last one left. */
export interface LoopJob extends Job {
  /** Goes back to the arguments that the job was given. */
  reset(): void;
  /** The arrays that the loop writes, in the order of its arguments. */
  read(): Promise<ArrayLike<number>[]>;
}

export interface Contender {
  product?(work: Product): Promise<ProductJob>;
  /** `values` is empty unless the work is pairs. */
  sort?(work: Sort, keys: SortKeys, values: Uint32Array<ArrayBuffer>): Promise<SortJob>;
  scan?(input: Uint32Array<ArrayBuffer>): Promise<PassJob>;
  gather?(data: Uint32Array<ArrayBuffer>, indices: Uint32Array<ArrayBuffer>): Promise<PassJob>;
  topK?(work: TopK, keys: Keys): Promise<TopKJob>;
  /** It must leave `given` as it is. */
  loop?(work: Loop, given: LoopArgument[]): Promise<LoopJob>;
}

/** The contender does not offer this here, which is no failure. */
export class Unsupported extends Error {}

export function untimed(thrown: unknown): Untimed {
  const message = (thrown instanceof Error ? thrown.message : String(thrown)).slice(0, 400);
  return thrown instanceof Unsupported ? { skipped: message } : { error: message };
}
