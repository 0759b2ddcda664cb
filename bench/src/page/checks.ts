// Checks in linear time. Each throws on a wrong result. The benchmark's inputs hold no NaN and no -0.

import type { Product } from "../work.ts";
import { type Floats, type Keys, makeValues, mix, random } from "./inputs.ts";

function wrong(detail: string): never {
  throw new Error(`wrong result: ${detail}`);
}

function checkLength(result: ArrayLike<number>, expected: number): void {
  if (result.length !== expected) wrong(`${result.length} elements, expected ${expected}`);
}

function bits(keys: Keys): Int32Array {
  return new Int32Array(keys.buffer, keys.byteOffset, keys.length);
}

/** Two sums of hashes of the keys or pairs, which ignore order. A single changed word always changes them. */
function fingerprint(keys: Keys, values?: Uint32Array): string {
  const words = bits(keys);
  let first = 0;
  let second = 0;
  for (let i = 0; i < words.length; i++) {
    const hash = mix(values ? words[i] ^ mix(values[i]) : words[i]);
    first = (first + hash) | 0;
    second = (second + Math.imul(hash ^ (hash >>> 15), words[i] | 1)) | 0;
  }
  return `${first} ${second}`;
}

export function checkSorted(input: Keys, result: Keys): void {
  checkLength(result, input.length);
  for (let i = 1; i < result.length; i++) {
    if (!(result[i - 1] <= result[i])) wrong(`key ${i}, ${result[i]}, follows ${result[i - 1]}`);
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
export function checkPairs(input: Keys, keys: Keys, values: Uint32Array): void {
  checkLength(keys, input.length);
  checkLength(values, input.length);
  checkStable(keys, values, ~0);
  if (fingerprint(keys, values) !== fingerprint(input, makeValues(input.length))) {
    wrong("the pairs are not those of the input");
  }
}

export function checkCopy(input: Keys, result: Keys): void {
  checkLength(result, input.length);
  for (let i = 0; i < input.length; i++) {
    if (result[i] !== input[i]) wrong(`element ${i} is ${result[i]}, expected ${input[i]}`);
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
export function checkWholeProduct({ m, n, form }: Product, a: Floats, b: Floats, c: Floats): void {
  checkLength(c, m * n);
  for (let i = 0; i < c.length; i++) {
    if (!Number.isInteger(c[i])) wrong(`element ${i} is ${c[i]}, expected a whole number`);
  }
  const weights = Float64Array.from({ length: n }, (_, i) => 1 + (random(3, i) & 0xffff));
  const expected = apply(a, form[0] === "T", apply(b, form[1] === "T", weights));
  const row = apply(c, false, weights).findIndex((sum, i) => sum !== expected[i]);
  if (row >= 0) wrong(`row ${row} of the product`);
}

/** Samples a product of reals. Small whole numbers survive f16 and TF32; these do not. */
export function checkPrecision({ m, n, k, form }: Product, a: Floats, b: Floats, c: Floats): void {
  checkLength(c, m * n);
  const [aRow, aStep] = form[0] === "T" ? [1, m] : [k, 1];
  const [bCol, bStep] = form[1] === "T" ? [k, 1] : [1, n];
  for (let sample = 0; sample < 64; sample++) {
    const index = (random(4, sample) >>> 0) % c.length;
    const [row, col] = [Math.floor(index / n), index % n];
    let sum = 0;
    let squares = 0;
    for (let i = 0; i < k; i++) {
      const term = a[row * aRow + i * aStep] * b[col * bCol + i * bStep];
      sum += term;
      squares += term * term;
    }
    const tolerance = 2 ** -20 * Math.sqrt(k * squares);
    if (!(Math.abs(c[index] - sum) <= tolerance)) wrong(`element ${index} is ${c[index]}, expected ${sum}`);
  }
}
