import type { Data } from "../types.ts";

export type LoopArgument = number | Data;

/** A plain function with numeric loops, or its source. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function with no `return` gives void, which is not undefined
export type LoopSource<A extends LoopArgument[]> = ((...args: A) => void | number) | string;

export interface LoopExplanation {
  /** The shaders. */
  wgsl: string[];
  /** In the order of the source. Lines count from its first. */
  loops: { line: number; parallel: boolean; reason?: string }[];
}

/**
 * Does what the function does, to f32's precision, or is refused with the line and the reason. Arrays are written in
 * place, and the promise gives the number that the function returns.
 * - "compile": outside the subset, or no loop whose iterations are shown to be independent.
 * - "invalid-argument": an index outside its array. For DeviceArrays it may come with the next `read` or `finish`.
 *
 * After either, typed arrays are as they were. On the CPU backend the function itself runs.
 */
export interface Loop<A extends LoopArgument[] = LoopArgument[]> {
  (...args: A): Promise<number | undefined>;
  /** What would run for these arguments. */
  explain(...args: A): Promise<LoopExplanation>;
  destroy(): void;
}
