// What crates/loops is asked and answers, as JSON. It keeps nothing: equal requests get equal answers.

export type ElementName = "f32" | "i32" | "u32";

export type ArgumentShape =
  /** As `String` writes it, or "-0", since JSON has no NaN. */
  | { number: string }
  /** Arrays over one buffer have the same `memory`, and `offset` counts elements from its start. */
  | { type: ElementName; length: number; memory: number; offset: number };

export interface Requests {
  /** Finds what is wrong whatever the arguments are. It gives the parameters' names, and the function as an expression. */
  check: { request: { source: string }; answer: { parameters: string[]; expression: string } };
  /** `maxElements` is the longest array that the device can bind. */
  plan: { request: { source: string; arguments: ArgumentShape[]; maxElements: number }; answer: LoopPlan };
  split: { request: { source: string; arguments: ArgumentShape[] }; answer: LoopSplit };
}

export type Request<Ask extends keyof Requests> = { ask: Ask } & Requests[Ask]["request"];
export type Reply<Ask extends keyof Requests> = { answer: Requests[Ask]["answer"] } | { refusal: Refusal };

/** Its message starts with "line 3: " where it has a line. Lines count from the source's first. */
export interface Refusal {
  code: "compile" | "invalid-argument" | "too-large";
  message: string;
}

export interface LoopVerdict {
  line: number;
  parallel: boolean;
  reason?: string;
}

/** Buffers are numbered: the arguments, then the status, then the scratch. An array given twice has its first number. */
export interface LoopPlan {
  /** For each argument. It `reads` where the old contents matter, as they do for an array that is partly written. */
  usage: { reads: boolean; writes: boolean }[];
  /** The length of each scratch buffer, in words. They may start with anything in them. */
  scratch: number[];
  /** Each has the entry point `main`. Equal text is the same shader, from one plan to the next too. */
  shaders: string[];
  steps: LoopStep[];
  /**
   * The status is eight words, which the steps clear and write only if there are `faults` or the function `returns`.
   * Word 0 is 0, or one more than the index of a fault, and words 2 and 3 are that fault's value, as an f64.
   * Word 1 is 1 if the function returned a number, and words 4 and 5 are that number, as an f64.
   */
  returns: boolean;
  /** In a message, "{}" stands for the value. */
  faults: Refusal[];
  /** In the order of the source. */
  loops: LoopVerdict[];
}

export type LoopStep =
  | { kind: "clear"; buffer: number; words: number }
  | { kind: "copy"; from: number; fromWord: number; to: number; toWord: number; words: number }
  /**
   * A row of independent workgroups, which may run in pieces. Binding 0 is a uniform: the number of the piece's first
   * workgroup, and then `params`, at most 1,023 words. `bindings` follow it, at most eight, and no buffer is among them
   * twice. An empty array may be bound. `cost` is a workgroup's, in the multiply-adds of the tuned product.
   */
  | {
      kind: "dispatch";
      shader: number;
      params: number[];
      bindings: { buffer: number; writes: boolean }[];
      groups: number;
      cost: number;
    };

/** The same loops as plain JavaScript that several cores can share. Arrays are numbered: the arguments, then these. */
export interface LoopSplit {
  /** They start as zeros. */
  temporaries: { type: ElementName; length: number }[];
  /** The length of the Float64Array that carries numbers between stages. It starts as zeros. */
  scalars: number;
  /** Each is `(arrays, scalars, numbers, first, end) => void`, which runs the iterations from `first` up to `end`. */
  sources: string[];
  stages: LoopStage[];
  /** The function returned `scalars[1]` if `scalars[0]` ends as 1. */
  returns: boolean;
}

/** How the shares' values combine. Before a share of a "sum" or an "xor" starts, its copy is set to zeros. */
export type Merge = "sum" | "min" | "max" | "or" | "and" | "xor" | "product" | "changed";

export interface LoopStage {
  source: number;
  /** As in `ArgumentShape`. */
  numbers: string[];
  /** 1 for code that runs in order, which may write any scalar. */
  iterations: number;
  /** The arrays whose contents it needs. */
  reads: number[];
  writes: (
    | { array: number; merge: Merge }
    /** Iteration t writes only within `span` elements from `start + t * stride`, and `span` is at most `|stride|`. */
    | { array: number; merge: "own"; start: number; stride: number; span: number }
  )[];
  /** A share starts these afresh by itself, and leaves its part in its copy. Merge the parts into the old value. */
  reductions: { scalar: number; merge: Merge }[];
}
