import assert from "node:assert/strict";
import { test } from "node:test";
import {
  checkArgsort,
  checkCopy,
  checkExclusiveSum,
  checkGather,
  checkPairs,
  checkPrecision,
  checkSorted,
  checkTopK,
  checkWholeProduct,
} from "../src/page/checks.ts";
import { kept, makeKeys, makeSortKeys, makeValues, reals, wholeNumbers, words } from "../src/page/inputs.ts";
import { product, topK } from "../src/work.ts";
import { exclusiveSum, multiply, stableOrder } from "./reference.js";

const fails = (check) => assert.throws(check, /wrong result/);
const swapped = (array, i, j) => array.with(i, array[j]).with(j, array[i]);

test("inputs are what their names say", () => {
  const distinct = (kind) => new Set(makeKeys(kind, 4096)).size;
  assert.deepEqual(["equal", "16-distinct"].map(distinct), [1, 16]);
  for (const kind of ["u32", "f32", "sorted"]) assert.ok(distinct(kind) > 4000);
  const sorted = makeKeys("sorted", 4096);
  assert.deepEqual(sorted, sorted.toSorted());
  assert.deepEqual(makeKeys("reversed", 4096), sorted.toReversed());
  assert.ok(sorted.at(-1) > 0.95 * 2 ** 32);
  assert.ok(makeKeys("f32", 64).some((key) => key < 0));
});

for (const kind of ["u32", "f32", "16-distinct", "reversed"]) {
  test(`only the sorted ${kind} keys pass`, () => {
    const input = makeKeys(kind, 1000);
    const sorted = input.toSorted();
    checkSorted(input, sorted);
    fails(() => checkSorted(input, input));
    fails(() => checkSorted(input, sorted.slice().fill(0)));
    fails(() => checkSorted(input, sorted.subarray(1)));
    fails(() => checkSorted(input, sorted.with(500, Number.NaN)));
    const step = sorted.findIndex((key) => key !== sorted[0]);
    fails(() => checkSorted(input, sorted.with(step, sorted[0])));
  });
}

test("only the stable order passes as an argsort or as pairs", () => {
  const input = makeKeys("16-distinct", 1000);
  const order = stableOrder(input);
  const values = makeValues(1000);
  const valuesIn = (indices) => indices.map((index) => values[index]);
  checkArgsort(input, order);
  checkPairs(input, input.toSorted(), valuesIn(order));
  for (const bad of [swapped(order, 0, 1), swapped(order, 0, 999), order.with(1, order[0]), order.with(5, 1000)]) {
    fails(() => checkArgsort(input, bad));
    fails(() => checkPairs(input, input.toSorted(), valuesIn(bad)));
  }
  fails(() => checkPairs(input, input.toSorted(), order));
  fails(() => checkPairs(input, input, valuesIn(order)));
});

test("values must stay with their keys", () => {
  const input = makeKeys("u32", 1000);
  const values = stableOrder(input).map((index) => ~index);
  checkPairs(input, input.toSorted(), values);
  fails(() => checkPairs(input, input.toSorted(), swapped(values, 3, 4)));
  fails(() => checkPairs(input, input.toSorted(), makeValues(1000)));
});

test("64-bit keys are ordered by both words, and keep them together", () => {
  const input = BigUint64Array.of(2n ** 63n, 2n ** 32n + 5n, 2n ** 32n + 2n ** 31n, 7n, ...makeSortKeys("u64", 99));
  const sorted = input.toSorted();
  checkSorted(input, sorted);
  for (const i of [0, 1]) fails(() => checkSorted(input, swapped(sorted, i, i + 1)));
  fails(() => checkSorted(input, sorted.with(0, 5n).with(1, 2n ** 32n + 7n)));
});

test("pairs by some bits are in stable order of those alone", () => {
  const input = makeKeys("u32", 1000);
  const checkIn = (order) =>
    checkPairs(
      input,
      order.map((i) => input[i]),
      order.map((i) => ~i),
      4,
    );
  const order = stableOrder(input.map((key) => key % 16));
  checkIn(order);
  for (const bad of [swapped(order, 0, 1), stableOrder(input)]) fails(() => checkIn(bad));
});

test("only the stable best of each row pass", () => {
  const input = Float32Array.of(1, 9, 5, 5, 0, 3, 4, 2);
  const check = (keys, indices) => checkTopK(topK(2, 2, 4), input, keys, indices);
  check([9, 5, 4, 3], [1, 2, 2, 1]);
  fails(() => check([9, 5, 4, 3], [1, 3, 2, 1]));
  fails(() => check([9, 5, 4, 2], [1, 2, 2, 3]));
  fails(() => check([9, 5, 3, 3], [1, 2, 1, 1]));
  fails(() => check([9, 5, 4, 3], [1, 2, 6, 5]));
  fails(() => check([9, 5, 4, 0], [1, 2, 2, 1]));
});

test("a gather must be whole", () => {
  checkGather([7, 8], [1, 1, 0], [8, 8, 7]);
  fails(() => checkGather([7, 8], [1, 1, 0], [8, 8, 0]));
});

test("every product of a batch is checked, on kept inputs", () => {
  const work = { ...product(2, 3, 4), batch: 2 };
  for (const [make, check] of [
    [wholeNumbers, checkWholeProduct],
    [reals, checkPrecision],
  ]) {
    const operand = kept(make, 1);
    const [b, a] = [operand(24), operand(16)];
    assert.deepEqual(a, make(16, 1));
    const [first, second] = [0, 1].map((i) => multiply(work, a.subarray(8 * i), b.subarray(12 * i)));
    check(work, a, b, Float32Array.of(...first, ...second));
    fails(() => check(work, a, b, Float32Array.of(...first, ...first)));
  }
});

test("a copy must be whole", () => {
  const input = makeKeys("f32", 100);
  checkCopy(input, input.slice());
  fails(() => checkCopy(input, input.with(99, 0)));
});

test("only the exclusive sum that wraps passes as a scan", () => {
  checkExclusiveSum(Uint32Array.of(0xffffffff, 3, 5, 9), Uint32Array.of(0, 0xffffffff, 2, 7));
  const input = words(100, 1);
  const sums = exclusiveSum(input);
  checkExclusiveSum(input, sums);
  for (let i = 0; i < sums.length; i++) fails(() => checkExclusiveSum(input, sums.with(i, sums[i] + 1)));
  const inclusive = sums.map((sum, i) => sum + input[i]);
  for (const bad of [inclusive, input, new Uint32Array(100), sums.subarray(0, 99)])
    fails(() => checkExclusiveSum(input, bad));
});

for (const form of ["NN", "TN", "NT", "TT"]) {
  test(`any one wrong element fails a ${form} product`, () => {
    const work = product(5, 7, 9, form);
    const [a, b] = [wholeNumbers(45, 1), wholeNumbers(63, 2)];
    const c = multiply(work, a, b);
    checkWholeProduct(work, a, b, c);
    for (let i = 0; i < c.length; i++) {
      for (const error of [1, 0.001, Number.NaN]) fails(() => checkWholeProduct(work, a, b, c.with(i, c[i] + error)));
    }
    fails(() => checkWholeProduct(work, a, b, new Float32Array(35)));
    fails(() => checkWholeProduct(work, a, b, multiply(product(5, 7, 9, form === "NN" ? "TT" : "NN"), a, b)));
  });

  test(`a ${form} product passes in f32 and fails in TF32`, () => {
    const work = product(9, 8, 4096, form);
    const [a, b] = [reals(9 * 4096, 1), reals(8 * 4096, 2)];
    const tf32 = (x) => new Float32Array(new Uint32Array(x.buffer).map((word) => (word + 0x1000) & ~0x1fff).buffer);
    checkPrecision(work, a, b, multiply(work, a, b));
    fails(() => checkPrecision(work, a, b, multiply(work, tf32(a), tf32(b))));
    fails(() => checkPrecision(work, a, b, new Float32Array(72).fill(Number.NaN)));
  });
}

test("the deepest product passes when summed in plain order", () => {
  const work = product(8, 8, 65536);
  for (const [make, check] of [
    [reals, checkPrecision],
    [wholeNumbers, checkWholeProduct],
  ]) {
    const [a, b] = [make(8 * 65536, 1), make(8 * 65536, 2)];
    assert.doesNotThrow(() => check(work, a, b, multiply(work, a, b)));
  }
});
