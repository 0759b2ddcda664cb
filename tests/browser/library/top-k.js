// The best k of each row, against a stable sort in plain JavaScript.
import { assertEqual, assertRefused, library, seeded } from "./harness.js";
import { DISTRIBUTIONS } from "./oracle.js";

const TYPES = [Float32Array, Int32Array, Uint32Array, Float64Array, BigInt64Array, BigUint64Array];
export const ROW_EDGES = [2, 64, 160, 256, 2048, 4096, 8192, 16_384];
export const K_EDGES = [1, 10, 128, 256, 512, 1024];

const wordsOf = (array) => new Uint32Array(array.buffer, array.byteOffset, array.byteLength / 4);

/** NaNs come last: those with a clear sign by rising bits, then the others by falling bits. */
function ascending(keys) {
  const bits = new (keys.BYTES_PER_ELEMENT === 8 ? BigInt64Array : Int32Array)(keys.buffer);
  const order = (x, y) => (x > y) - (x < y);
  return (i, j) => {
    const [isNan, otherIsNan] = [Number.isNaN(keys[i]), Number.isNaN(keys[j])];
    if (isNan !== otherIsNan) return isNan - otherIsNan;
    if (!isNan) return order(keys[i], keys[j]) || order(bits[i], bits[j]);
    return bits[i] < 0 || bits[j] < 0 ? order(bits[j], bits[i]) : order(bits[i], bits[j]);
  };
}

export async function checkTopK(device, random, rows, length, k, Type = random.pick(TYPES)) {
  const [distribution, constant] = [random.pick(Object.keys(DISTRIBUTIONS)), random.word()];
  const [smallest, resident, hasOut] = [random.coin(), random.coin(), random.coin()];
  const keys = new Type(rows * length);
  const words = wordsOf(keys);
  for (let i = 0; i < words.length; i++) words[i] = DISTRIBUTIONS[distribution](random, i, constant);

  const made = [];
  const place = (array) => (resident ? made[made.push(device.upload(array)) - 1] : array);
  const out = hasOut
    ? { keys: place(new Type(rows * k)), indices: place(new Uint32Array(rows * k).fill(7)) }
    : undefined;
  const result = await device.topK(place(keys), k, { rows, smallest, out });
  const [best, indices] = await Promise.all([result.keys, result.indices].map((it) => (resident ? it.read() : it)));
  if (resident) for (const array of [...made, result.keys, result.indices]) array.destroy();

  const compare = ascending(keys);
  const places = Array.from({ length: rows }, (_, row) =>
    Array.from({ length }, (_, i) => row * length + i)
      .sort(smallest ? compare : (i, j) => compare(j, i))
      .slice(0, k),
  ).flat();
  const label = `${k} of ${rows} by ${length}, ${JSON.stringify({ type: Type.name, distribution, smallest, resident })}`;
  const each = Type.BYTES_PER_ELEMENT / 4;
  assertEqual([best.constructor], [Type], "the type");
  assertEqual(
    indices,
    places.map((at) => at % length),
    `the indices of ${label}`,
  );
  assertEqual(
    wordsOf(best),
    places.flatMap((at) => [...words.subarray(each * at, each * (at + 1))]),
    `the keys of ${label}`,
  );
}

export async function checkAnyTopK(device, random, Type) {
  const length = random.near(ROW_EDGES);
  const k = Math.min(length, random.near([...K_EDGES, length]));
  await checkTopK(device, random, 1 + random.below(Math.max(3, 3000 / length)), length, k, Type);
}

export const cases = {
  async "the best k around every threshold"(device) {
    const random = seeded(1);
    for (let i = 0; i < 20; i++) await checkAnyTopK(device, random, i % 2 ? Float32Array : Float64Array);
    await checkTopK(device, random, 2, 66_001, 1025, Float32Array);
  },
  async "a search is a product and a top k, in one graph"(device) {
    const matrix = (rows, cols, values) => ({ rows, cols, data: new Float32Array(values) });
    const [a, b, scores] = [matrix(2, 2, [1, 0, 0, 1]), matrix(3, 2, [5, 1, 7, 3, 7, 2]), matrix(2, 3, 6)];
    const out = { keys: new Float32Array(4), indices: new Uint32Array(4) };
    const graph = new library.TaskGraph("search")
      .transferToDevice("every", a.data, b.data)
      .task("score", { op: "matmul", a, b, transposeB: true, out: scores })
      .task("best", { op: "topK", keys: scores.data, k: 2, rows: 2, out })
      .transferToHost("every", out.keys, out.indices);
    await (await device.plan(graph.snapshot())).execute();
    assertEqual([...out.keys, ...out.indices], [7, 7, 3, 2, 1, 2, 1, 2]);
  },
  async "a top k names what it refuses, and may be of nothing"(device) {
    const keys = new Uint32Array(6);
    const invalid = (wording, ...rest) => assertRefused("invalid-argument", wording, () => device.topK(keys, ...rest));
    for (const k of [undefined, -1, 1.5, "2"]) await invalid(/^k is .*; expected a whole number/, k);
    await invalid(/^k is 4; expected at most the length of a row, 3/, 4, { rows: 2 });
    await invalid(/^k is 4294967297; expected at most/, 2 ** 32 + 1);
    for (const rows of [0, 4, 2 ** 32 + 1])
      await invalid(/^rows is \d+; expected a divisor of keys.length, 6/, 1, { rows });
    await invalid(/largest/, 1, { largest: true });
    await invalid(/^out.indices is undefined/, 6, { out: { keys: keys.slice() } });
    await invalid(/^out.keys.length is 6; expected 2/, 2, { out: { keys: keys.slice(), indices: keys.slice(4) } });
    for (const [k, rows] of [
      [0, 3],
      [10, 0],
    ]) {
      assertEqual((await device.topK(new Float64Array(), k, { rows })).indices, []);
    }
  },
};
