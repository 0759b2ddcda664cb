// A job's arguments at one size.
import { CrossoverError } from "../../library/error.ts";
import type { ArgumentShape, ElementName } from "../../library/loops/protocol.ts";
import type { Numbers } from "../../library/types.ts";
import { invalid, type Job, MAX_ELEMENTS } from "./job.ts";
import type { JobArgument } from "./types.ts";

const MAX_ARGUMENTS = 256;
// By name, as `instanceof` would refuse another frame's arrays.
const ELEMENTS: Record<string, ElementName> = { Float32Array: "f32", Int32Array: "i32", Uint32Array: "u32" };

export const elementOf = (array: Numbers): ElementName => ELEMENTS[array[Symbol.toStringTag]];

/** Each array once, with the number of the first argument that it is. */
export const arraysOf = <T>(args: (number | T)[]): [at: number, array: T][] =>
  args.flatMap((each, at): [number, T][] =>
    typeof each !== "number" && args.indexOf(each) === at ? [[at, each]] : [],
  );

export const countElements = (args: JobArgument[]): number =>
  arraysOf(args).reduce((sum, [, array]) => sum + array.length, 0);

/** An array that is given twice stays one array. */
export function mapArrays<T>(args: JobArgument[], make: (array: Numbers, at: number) => T): (number | T)[] {
  const made = new Map(arraysOf(args).map(([at, array]) => [array, make(array, at)]));
  return args.map((each) => (typeof each === "number" ? each : (made.get(each) as T)));
}

export const shapesOf = (args: JobArgument[]): ArgumentShape[] =>
  args.map((each) =>
    typeof each === "number"
      ? { number: Object.is(each, -0) ? "-0" : String(each) }
      : { type: elementOf(each), length: each.length, memory: args.indexOf(each), offset: 0 },
  );

/** A Weyl sequence through MurmurHash3's finaliser. Permalinks depend on this exact stream. */
export function seeded(seed: number): () => number {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    // 24 bits, as more might round up to 1 in a Float32Array.
    return ((bits ^ (bits >>> 16)) >>> 8) / 2 ** 24;
  };
}

/** Runs the user's own code, and says what threw. */
export function attempt<T>(what: string, call: () => T): T {
  try {
    return call();
  } catch (cause) {
    throw new CrossoverError("invalid-argument", `${what} threw ${String(cause)}`, { cause });
  }
}

export function makeInputs({ inputs }: Job, size: number, seed: number): JobArgument[] {
  const call = `inputs(${size})`;
  const made: unknown = attempt(call, () => inputs(size, seeded(seed)));
  if (!Array.isArray(made)) throw invalid(call, made, "an array of the function's arguments");
  checkLimit(`the number of arguments from ${call}`, made.length, MAX_ARGUMENTS);
  const args: JobArgument[] = Array.from(made, (each, at) => {
    if (typeof each === "number" || (ArrayBuffer.isView(each) && elementOf(each as Numbers)))
      return each as JobArgument;
    throw invalid(`${call}[${at}]`, each, "a number, a Float32Array, an Int32Array or a Uint32Array");
  });
  checkLimit(`the count of elements from ${call}`, countElements(args), MAX_ELEMENTS);
  const arrays = arraysOf(args);
  for (const [at, array] of arrays) {
    const [other] = arrays.find(([earlier, each]) => earlier < at && overlap(each, array)) ?? [];
    if (other === undefined) continue;
    const found = `${call}[${other}] and [${at}] overlap`;
    throw new CrossoverError("invalid-argument", `${found}; expected separate arrays, or the same array twice`);
  }
  return args;
}

function checkLimit(what: string, value: number, limit: number): void {
  if (value > limit) throw new CrossoverError("too-large", `${what} is ${value}; the limit is ${limit}`);
}

const overlap = (one: Numbers, other: Numbers): boolean =>
  one.buffer === other.buffer &&
  Math.max(one.byteOffset, other.byteOffset) <
    Math.min(one.byteOffset + one.byteLength, other.byteOffset + other.byteLength);
