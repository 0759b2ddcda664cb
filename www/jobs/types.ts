import type { Numbers, Wide } from "../library/types.ts";
import type { Field } from "./fields.ts";

/** What shapes the inputs, apart from their size. Each job ignores the others' fields. */
export interface Workload {
  keys: "f32" | "u32" | "i32";
  distribution: "random" | "sorted" | "reversed" | "few";
  alpha: number;
  beta: number;
  transposeA: boolean;
  transposeB: boolean;
  /** Rows are stored further apart than they are long. */
  padded: boolean;
}

/** The product is m×k times k×n. */
export interface Sides {
  m: number;
  n: number;
  k: number;
}

/** Numbers that the reader brought: a column of keys, or a matrix. */
export interface Table {
  rows: number;
  cols: number;
  data: Numbers | Wide;
}

export type Setting = keyof Workload | keyof Sides;
export type Shape = Partial<Sides> & { size: number };

export interface Sizes {
  least: number;
  usual: number;
  most: number;
}

/** What the element knows of any job. Every embed loads it before Run, so it holds nothing heavy. */
export interface Outline {
  /** Its settings beside the size and the seed. Jobs that share a setting share its `Field`. */
  fields: Partial<Record<Setting, Field>>;
  /** The size selector doubles from `least` up to `most`. */
  sizes: Sizes;
  /** The chart's size axis. */
  ticks: number[];
  tickStyle: "compact" | "count";
  /** The contenders that the ladder explains, slowest first. */
  rungs: string[];
  usesRelaxedSimd: boolean;
  /** Its CPU contenders, where they are not the usual three. */
  cpus?: string[];
  /** It races a module's source, which has an editor and its own sizes, and goes into links and reports. */
  hasSource?: boolean;
  /** Its work is unknown, so the log shows a result's error in the place of its rate. */
  showsError?: boolean;
  /** Of its iframe, where it needs more than the compact form does. */
  frameHeight?: number;
  /** The length of its longest array. */
  longest(size: number): number;
  /** Peak memory is `copies` of the `elements`, and `shared` for each core, as in Rust, which is not yet loaded. */
  cost(shape: Shape): { elements: number; copies: number; shared: number; isSlow?: boolean };
}

/** A built-in job. */
export interface Descriptor extends Outline {
  /** The same race on the reader's numbers. */
  own: {
    /** One for each input. */
    examples: string[];
    /** The inputs and the result are matrices, and not lists. */
    matrices: boolean;
    /** A count of columns and one of rows that should be equal, and are not. */
    mismatch?(inputs: Table[]): [cols: number, rows: number] | undefined;
    shape(inputs: Table[]): Shape;
    result(inputs: Table[]): { rows: number; cols: number };
    fileName: string;
  };
}
