// Seeded inputs, the same for every contender.

import type { KeyKind } from "../work.ts";

export type Keys = Uint32Array<ArrayBuffer> | Float32Array<ArrayBuffer>;
export type SortKeys = Keys | BigUint64Array<ArrayBuffer>;
export type Floats = Float32Array<ArrayBuffer>;

/** MurmurHash3's finaliser, which maps distinct words to distinct words. */
export function mix(word: number): number {
  let x = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

/** A signed word. The sum lets values repeat, as truly random ones do. */
export function random(seed: number, index: number): number {
  return mix((mix(index ^ Math.imul(seed, 0x9e3779b9)) + index) | 0);
}

export function words(length: number, seed: number): Uint32Array<ArrayBuffer> {
  const values = new Uint32Array(length);
  for (let i = 0; i < length; i++) values[i] = random(seed, i);
  return values;
}

/** Uniform in [-1, 1]. */
export function reals(length: number, seed: number): Floats {
  const values = new Float32Array(length);
  for (let i = 0; i < length; i++) values[i] = random(seed, i) / 2 ** 31;
  return values;
}

/** From -8 to 7. Sums of 2^20 of their products stay near 2^18, and so are exact in f32, in any order. */
export function wholeNumbers(length: number, seed: number): Floats {
  const values = new Float32Array(length);
  for (let i = 0; i < length; i++) values[i] = random(seed, i) >> 28;
  return values;
}

/** Makes the longest that is asked for once. A shorter array is the start of a longer one, so the rest are views. */
export function kept(make: (length: number, seed: number) => Floats, seed: number): (length: number) => Floats {
  let longest = new Float32Array();
  return (length) => {
    if (length > longest.length) longest = make(2 ** Math.ceil(Math.log2(length)), seed);
    return longest.subarray(0, length);
  };
}

export function makeSortKeys(kind: KeyKind, length: number): SortKeys {
  return kind === "u64" ? new BigUint64Array(words(2 * length, 1).buffer) : makeKeys(kind, length);
}

export function makeKeys(kind: Exclude<KeyKind, "u64">, length: number): Keys {
  if (kind === "f32") return reals(length, 1);
  if (kind === "u32") return words(length, 1);
  const keys = new Uint32Array(length);
  if (kind === "equal") return keys.fill(random(1, 0));
  if (kind === "sorted" || kind === "reversed") {
    // Random gaps that span the whole range, which saves sorting on the CPU.
    let key = 0;
    for (let i = 0; i < length; i++) {
      key += (2 * (random(1, i) >>> 0)) / length;
      keys[i] = Math.min(key, 0xffffffff);
    }
    return kind === "sorted" ? keys : keys.reverse();
  }
  for (let i = 0; i < length; i++) keys[i] = random(2, random(1, i) & 15);
  return keys;
}

export function blankLike<T extends SortKeys>(keys: T): T {
  return new (keys.constructor as new (length: number) => T)(keys.length);
}

/** A pair's value is its index with the bits inverted: it tells where the pair came from, yet an argsort fails. */
export function makeValues(length: number): Uint32Array<ArrayBuffer> {
  const values = new Uint32Array(length);
  for (let i = 0; i < length; i++) values[i] = ~i;
  return values;
}
