// Joins what the shares of a stage made of one array or scalar.
import type { Merge } from "../../library/loops/protocol.ts";
import type { Numbers } from "../../library/types.ts";
import { wordsOf } from "./share.ts";

/** What a share's copy starts as. For any other merge it starts as the array is. */
export const NEUTRAL: Partial<Record<Merge | "own", number>> = { sum: 0, xor: 0, product: 1 };

const COMBINE: Record<Exclude<Merge, "changed">, (whole: number, part: number) => number> = {
  sum: (whole, part) => whole + part,
  product: (whole, part) => whole * part,
  min: Math.min,
  max: Math.max,
  or: (whole, part) => whole | part,
  and: (whole, part) => whole & part,
  xor: (whole, part) => whole ^ part,
};

/** `parts` are in the order of their iterations. */
export function mergeScalar(merge: Merge, old: number, parts: number[]): number {
  if (merge === "changed") return parts.findLast((part) => !Object.is(part, old)) ?? old;
  return parts.reduce((whole, part) => COMBINE[merge](whole, part), old);
}

export function mergeArray(merge: Merge, whole: Numbers, pieces: Uint32Array<ArrayBuffer>[]): void {
  if (merge === "changed") {
    const words = wordsOf(whole);
    const old = words.slice();
    for (const piece of pieces) {
      for (let at = 0; at < words.length; at++) if (piece[at] !== old[at]) words[at] = piece[at];
    }
    return;
  }
  const type = whole.constructor as new (buffer: ArrayBuffer) => Numbers;
  const wraps = merge === "product" && whole[Symbol.toStringTag] !== "Float32Array";
  const combine = wraps ? Math.imul : COMBINE[merge];
  for (const piece of pieces) {
    const part = new type(piece.buffer);
    for (let at = 0; at < whole.length; at++) whole[at] = combine(whole[at], part[at]);
  }
}
