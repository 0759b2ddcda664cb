import type { Untimed, Usage } from "../results.ts";
import type { Product, Scan, Sort } from "../work.ts";
import type { Floats, Keys } from "./inputs.ts";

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
  readKeys(): Promise<Keys>;
  /** The values of pairs, or the indices of an argsort. */
  readValues?(): Promise<Uint32Array<ArrayBuffer>>;
}

/** Every call reads the same input, which it must not overwrite. */
export interface ScanJob extends Job {
  /** Fills the output with zeros. */
  clear(): void;
  read(): Promise<Uint32Array>;
}

export interface Contender {
  product?(work: Product): Promise<ProductJob>;
  /** `values` is empty unless the work is pairs. */
  sort?(work: Sort, keys: Keys, values: Uint32Array<ArrayBuffer>): Promise<SortJob>;
  scan?(work: Scan, input: Uint32Array<ArrayBuffer>): Promise<ScanJob>;
}

/** The contender does not offer this here, which is no failure. */
export class Unsupported extends Error {}

export function untimed(thrown: unknown): Untimed {
  const message = (thrown instanceof Error ? thrown.message : String(thrown)).slice(0, 400);
  return thrown instanceof Unsupported ? { skipped: message } : { error: message };
}
