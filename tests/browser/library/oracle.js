// Random calls, and the answers that they must give, worked out with none of the library's code.
import { assertEqual, bits, library } from "./harness.js";

const AWKWARD = [0, 1, 0x7f800000, 0x7f800001, 0x7fffffff, 0x80000000, 0x80000001, 0xff800000, 0xffc00000, 0xffffffff];

export const DISTRIBUTIONS = {
  random: (random) => random.word(),
  awkward: (random) => random.pick(AWKWARD),
  equal: (_random, _index, constant) => constant,
  rising: (_random, index) => index,
  falling: (_random, index) => ~index,
  few: (random, _index, constant) => Math.imul(random.below(16), constant),
  narrow: (random, _index, constant) => random.word() & constant & 0x0f0f0f0f,
};

/** After all numbers: NaNs with a clear sign by rising bits, then the others by falling bits. */
const nanRank = (word) => (word < 2 ** 31 ? word : 2 ** 33 - word);

function stableOrder(keys, descending) {
  const words = bits(keys);
  const compare = (i, j) => {
    const [x, y] = [keys[i], keys[j]];
    if (x < y) return -1;
    if (x > y) return 1;
    if (x === y) return words[j] - words[i];
    return (Number.isNaN(x) ? nanRank(words[i]) : 0) - (Number.isNaN(y) ? nanRank(words[j]) : 0);
  };
  return Uint32Array.from(keys.keys()).sort((i, j) => (descending ? compare(j, i) : compare(i, j)) || i - j);
}

/** Puts arrays where a call wants them, and gets them back. */
function placeOn(device, resident) {
  const made = [];
  return {
    put(array) {
      if (!resident) return array.slice();
      made.push(device.upload(array));
      return made.at(-1);
    },
    async get(data) {
      if (!resident) return data;
      made.push(data);
      return await data.read();
    },
    free() {
      for (const array of made) array.destroy();
    },
  };
}

/** One sort of `length` keys. Whatever `fixed` leaves open is drawn from `random`: with `inPart`, also `bits` and `count`. */
export async function checkSort(device, random, length, fixed = {}) {
  const plan = {
    length,
    type: random.pick(["Float32Array", "Uint32Array", "Int32Array"]),
    distribution: random.pick(["random", ...Object.keys(DISTRIBUTIONS)]),
    call: random.pick(["sort", "sortPairs", "argsort"]),
    algorithm: random.pick(["auto", "radix", "bitonic"]),
    descending: random.coin(),
    resident: random.coin(),
    out: random.pick(["new", "given", "input"]),
    ...fixed,
  };
  if (plan.inPart && plan.type === "Uint32Array" && random.below(4)) plan.bits = 1 + random.below(32);
  if (plan.inPart && plan.resident && random.below(4)) {
    plan.count = random.pick([0, length + 1, random.below(length + 1), length >> 1]);
  }
  const constant = random.word();
  const words = new Uint32Array(length).map((_, index) => DISTRIBUTIONS[plan.distribution](random, index, constant));
  const keys = new globalThis[plan.type](words.buffer);
  const values = words.map((_, index) => ~index);
  const counted = keys.subarray(0, plan.count);
  const order = stableOrder(plan.bits ? counted.map((key) => key % 2 ** plan.bits) : counted, plan.descending);
  const label = JSON.stringify(plan);

  const { put, get, free } = placeOn(device, plan.resident);
  const inputs = { keys: put(keys), values: put(values) };
  const outFor = (input, like) => (plan.out === "input" ? input : put(new like.constructor(words.map(() => 7).buffer)));
  const count = plan.count === undefined ? undefined : put(Uint32Array.of(plan.count));
  const options = (out) => ({
    algorithm: plan.algorithm,
    descending: plan.descending,
    bits: plan.bits,
    count,
    out: plan.out === "new" ? undefined : out(),
  });
  // Past the count an output holds what it held before.
  async function assertOrdered(data, source, input = source) {
    const expected = plan.out === "input" ? input.slice() : input.map(() => (plan.out === "new" ? 0 : 7));
    expected.set(order.map((i) => source[i]));
    assertEqual(bits(await get(data)), expected, label);
  }

  if (plan.call === "sort") {
    await assertOrdered(
      await device.sort(
        inputs.keys,
        options(() => outFor(inputs.keys, keys)),
      ),
      words,
    );
  } else if (plan.call === "argsort") {
    const out = () => outFor(plan.type === "Uint32Array" ? inputs.keys : inputs.values, values);
    const indices = words.map((_, index) => index);
    const input = plan.type === "Uint32Array" ? words : values;
    await assertOrdered(await device.argsort(inputs.keys, options(out)), indices, input);
  } else {
    const out = () => ({ keys: outFor(inputs.keys, keys), values: outFor(inputs.values, values) });
    const sorted = await device.sortPairs(inputs.keys, inputs.values, options(out));
    await Promise.all([assertOrdered(sorted.keys, words), assertOrdered(sorted.values, values)]);
  }
  if (plan.out !== "input") assertEqual(bits(await get(inputs.keys)), words, `the input of ${label}`);
  free();
}

/** Whole numbers, so that sums are exact in any order. The matrices of a batch follow each other or interleave. */
function wholeMatrix(random, rows, cols, padding, padded, batch) {
  const width = padded ? random.pick([cols, cols + 1, library.recommendedStride(cols)]) : cols;
  const interleaves = batch > 0 && padded && random.coin();
  const [stride, batchStride] = interleaves ? [batch * width, width] : [width, undefined];
  const last = ((batch ?? 1) - 1) * (batchStride ?? rows * stride);
  const zeros = new Float32Array(rows && cols && batch !== 0 ? last + (rows - 1) * stride + cols : 0);
  const data = zeros.map((_, at) => (at % width < cols ? random.below(9) - 4 : padding));
  return { rows, cols, stride, batch, batchStride, data };
}

/** One product. Whatever `fixed` leaves open is drawn from `random`. */
export async function checkProduct(device, random, [m, n, k], fixed = {}) {
  const plan = {
    shape: [m, n, k],
    alpha: random.pick([1, 1, 1, -0.5, -0.5, 0]),
    beta: random.pick([0, 2]),
    transposeA: random.coin(),
    transposeB: random.coin(),
    resident: random.coin(),
    out: random.pick(["new", "given", "c"]),
    padded: true,
    batch: m * n * k < 2 ** 20 ? random.pick([undefined, undefined, random.below(5)]) : undefined,
    ...fixed,
  };
  const { alpha, beta, transposeA, transposeB, padded, batch } = plan;
  // Any input but one may serve every product.
  const batched = random.below(3);
  const [aBatch, bBatch, cBatch] = [0, 1, 2].map((input) => (input === batched || random.coin() ? batch : undefined));
  const a = wholeMatrix(random, ...(transposeA ? [k, m] : [m, k]), Number.NaN, padded, aBatch);
  const b = wholeMatrix(random, ...(transposeB ? [n, k] : [k, n]), Number.NaN, padded, bBatch);
  const c = wholeMatrix(random, m, n, -777, padded, plan.out === "c" ? batch : cBatch);
  const expected =
    plan.out === "c"
      ? { ...c, data: c.data.slice() }
      : wholeMatrix(random, m, n, -777, padded && plan.out !== "new", batch);

  const { put, get, free } = placeOn(device, plan.resident);
  const place = (matrix) => ({ ...matrix, data: put(matrix.data) });
  const options = { alpha, beta, transposeA, transposeB, c: place(c) };
  if (plan.out !== "new") options.out = plan.out === "c" ? options.c : place(expected);
  const product = device.matmul(place(a), place(b), options);

  const [aDown, aAlong] = transposeA ? [1, a.stride] : [a.stride, 1];
  const [bAcross, bAlong] = transposeB ? [b.stride, 1] : [1, b.stride];
  for (let index = 0; index < (batch ?? 1); index++) {
    const start = (it) => (it.batch ? index * (it.batchStride ?? it.rows * it.stride) : 0);
    const [aStart, bStart, cStart, outStart] = [a, b, c, expected].map(start);
    for (let i = 0; i < m; i++) {
      for (let j = 0; j < n; j++) {
        let sum = 0;
        for (let l = 0; l < k; l++)
          sum += a.data[aStart + i * aDown + l * aAlong] * b.data[bStart + j * bAcross + l * bAlong];
        expected.data[outStart + i * expected.stride + j] = alpha * sum + beta * c.data[cStart + i * c.stride + j];
      }
    }
  }
  const { data, ...shape } = await product;
  assertEqual([shape.rows, shape.cols, shape.batch], [m, n, batch], "the shape");
  assertEqual(await get(data), expected.data, JSON.stringify(plan));
  free();
}
