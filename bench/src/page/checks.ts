// Checks in linear time. Each throws on a wrong result. The benchmark's inputs hold no NaN and no -0.

import type { Product, TopK } from "../work.ts";
import { type Floats, type Keys, makeValues, mix, random, type SortKeys } from "./inputs.ts";

function wrong(detail: string): never {
  throw new Error(`wrong result: ${detail}`);
}

function checkLength(result: { length: number }, expected: number): void {
  if (result.length !== expected) wrong(`${result.length} elements, expected ${expected}`);
}

function wordsOf(keys: SortKeys): Uint32Array<ArrayBuffer> {
  return new Uint32Array(keys.buffer, keys.byteOffset, keys.byteLength / 4);
}

/** Two sums of hashes of the keys or pairs, which ignore order. A single changed word always changes them. */
function fingerprint(keys: SortKeys, values?: Uint32Array): string {
  const words = wordsOf(keys);
  const step = keys.BYTES_PER_ELEMENT / 4;
  let first = 0;
  let second = 0;
  for (let i = 0; i < words.length; i += step) {
    const partner = step === 2 ? words[i + 1] : (values?.[i] ?? 0);
    const hash = mix(words[i] ^ mix(partner));
    first = (first + hash) | 0;
    second = (second + Math.imul(hash ^ (hash >>> 15), words[i] | 1)) | 0;
  }
  return `${first} ${second}`;
}

export function checkSorted(input: SortKeys, result: SortKeys): void {
  checkLength(result, input.length);
  // By words where the keys are 64-bit, since a BigInt for each would take seconds.
  const words = wordsOf(result);
  const isWide = result instanceof BigUint64Array;
  for (let i = 1; i < result.length; i++) {
    const inOrder = isWide
      ? (words[2 * i + 1] - words[2 * i - 1] || words[2 * i] - words[2 * i - 2]) >= 0
      : result[i - 1] <= result[i];
    if (!inOrder) wrong(`key ${i}, ${result[i]}, follows ${result[i - 1]}`);
  }
  if (fingerprint(result) !== fingerprint(input)) wrong("the keys are not those of the input");
}

/** Keys rise, and among equal keys so do the indices: `origins` with the bits of `flip` inverted. */
function checkStable(keys: Keys, origins: Uint32Array, flip: number): void {
  for (let i = 1; i < keys.length; i++) {
    const inOrder = keys[i - 1] === keys[i] ? (origins[i - 1] ^ flip) < (origins[i] ^ flip) : keys[i - 1] < keys[i];
    if (!inOrder) wrong(`position ${i} is out of order`);
  }
}

export function checkArgsort(input: Keys, indices: Uint32Array): void {
  checkLength(indices, input.length);
  const keys = input.slice();
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >= input.length) wrong(`index ${i} is ${indices[i]}, past the end`);
    keys[i] = input[indices[i]];
  }
  checkStable(keys, indices, 0);
}

/** For values from makeValues. */
export function checkPairs(input: Keys, keys: Keys, values: Uint32Array, bits?: number): void {
  checkLength(keys, input.length);
  checkLength(values, input.length);
  const mask = 2 ** (bits ?? 32) - 1;
  checkStable(bits ? wordsOf(keys).map((key) => key & mask) : keys, values, ~0);
  if (fingerprint(keys, values) !== fingerprint(input, makeValues(input.length))) {
    wrong("the pairs are not those of the input");
  }
}

export function checkCopy(input: SortKeys, result: SortKeys): void {
  checkLength(result, input.length);
  const [expected, found] = [wordsOf(input), wordsOf(result)];
  for (let i = 0; i < expected.length; i++) {
    if (found[i] !== expected[i]) wrong(`word ${i} is ${found[i]}, expected ${expected[i]}`);
  }
}

/** Each row's results are in stable order, and only they come ahead of the last of them. */
export function checkTopK({ k, rows, length }: TopK, input: Keys, keys: Keys, indices: Uint32Array): void {
  checkLength(keys, rows * k);
  checkLength(indices, rows * k);
  for (let row = 0; row < rows; row++) {
    const own = input.subarray(row * length, (row + 1) * length);
    const isAhead = (a: number, b: number) => own[a] > own[b] || (own[a] === own[b] && a < b);
    for (let at = row * k; at < (row + 1) * k; at++) {
      if (keys[at] !== own[indices[at]]) wrong(`key ${at} is not the one at its index`);
      if (at > row * k && !isAhead(indices[at - 1], indices[at])) wrong(`position ${at} is out of order`);
    }
    const last = indices[(row + 1) * k - 1];
    let ahead = 0;
    for (let i = 0; i < length; i++) if (isAhead(i, last)) ahead++;
    if (ahead !== k - 1) wrong(`row ${row} lacks ${ahead - k + 1} of its greatest keys`);
  }
}

export function checkGather(data: Uint32Array, indices: Uint32Array, result: Uint32Array): void {
  checkLength(result, indices.length);
  for (let i = 0; i < indices.length; i++) {
    if (result[i] !== data[indices[i]]) wrong(`element ${i} is ${result[i]}, expected ${data[indices[i]]}`);
  }
}

export function checkExclusiveSum(input: Uint32Array, result: Uint32Array): void {
  checkLength(result, input.length);
  let sum = 0;
  for (let i = 0; i < input.length; i++) {
    if (result[i] !== sum) wrong(`element ${i} is ${result[i]}, expected ${sum}`);
    sum = (sum + input[i]) >>> 0;
  }
}

/** Integers are equal, and floats within 1e-4 of the greatest, but for a share of `outliers`. */
export function checkLoop(expected: Keys, result: ArrayLike<number>, outliers = 0): void {
  checkLength(result, expected.length);
  const slack =
    expected instanceof Float32Array ? 1e-4 * expected.reduce((most, x) => Math.max(most, Math.abs(x)), 0) : 0;
  let allowed = outliers * expected.length;
  for (let i = 0; i < expected.length; i++) {
    if (Math.abs(result[i] - expected[i]) <= slack) continue;
    if (--allowed < 0) wrong(`element ${i} is ${result[i]}, expected ${expected[i]}`);
  }
}

/** op(matrix) · vector, reading the matrix in storage order. */
function apply(matrix: Floats, transposed: boolean, vector: Float64Array): Float64Array {
  const result = new Float64Array(matrix.length / vector.length);
  const [rows, cols] = transposed ? [vector.length, result.length] : [result.length, vector.length];
  for (let row = 0; row < rows; row++) {
    const start = row * cols;
    if (transposed) for (let col = 0; col < cols; col++) result[col] += matrix[start + col] * vector[row];
    else for (let col = 0; col < cols; col++) result[row] += matrix[start + col] * vector[col];
  }
  return result;
}

/** Freivalds' test, exact in f64 for operands from wholeNumbers. No weight is zero, so one wrong element always shows. */
export function checkWholeProduct({ m, n, k, form, batch = 1 }: Product, a: Floats, b: Floats, c: Floats): void {
  checkLength(c, batch * m * n);
  for (let i = 0; i < c.length; i++) {
    if (!Number.isInteger(c[i])) wrong(`element ${i} is ${c[i]}, expected a whole number`);
  }
  const weights = Float64Array.from({ length: n }, (_, i) => 1 + (random(3, i) & 0xffff));
  for (let item = 0; item < batch; item++) {
    const part = (matrices: Floats, size: number) => matrices.subarray(item * size, (item + 1) * size);
    const expected = apply(part(a, m * k), form[0] === "T", apply(part(b, k * n), form[1] === "T", weights));
    const row = apply(part(c, m * n), false, weights).findIndex((sum, i) => sum !== expected[i]);
    if (row >= 0) wrong(`row ${item * m + row} of the product`);
  }
}

/** Samples a product of reals. Small whole numbers survive f16 and TF32; these do not. */
export function checkPrecision({ m, n, k, form, batch = 1 }: Product, a: Floats, b: Floats, c: Floats): void {
  checkLength(c, batch * m * n);
  const [aRow, aStep] = form[0] === "T" ? [1, m] : [k, 1];
  const [bCol, bStep] = form[1] === "T" ? [k, 1] : [1, n];
  for (let sample = 0; sample < Math.min(64, 2 ** 22 / k); sample++) {
    const index = (random(4, sample) >>> 0) % c.length;
    const [item, row, col] = [Math.floor(index / (m * n)), Math.floor(index / n) % m, index % n];
    let sum = 0;
    let squares = 0;
    for (let i = 0; i < k; i++) {
      const term = a[item * m * k + row * aRow + i * aStep] * b[item * k * n + col * bCol + i * bStep];
      sum += term;
      squares += term * term;
    }
    const tolerance = 2 ** -20 * Math.sqrt(k * squares);
    if (!(Math.abs(c[index] - sum) <= tolerance)) wrong(`element ${index} is ${c[index]}, expected ${sum}`);
  }
}
