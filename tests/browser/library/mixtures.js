// Random calls of every operation on views, many of one array. The same call on plain typed arrays gives the answer, and
// whole arrays are compared, so that a write beside a view shows too.
import { assertEqual, library } from "./harness.js";

const POSITIONAL = {
  sort: ["keys"],
  argsort: ["keys"],
  sortPairs: ["keys", "values"],
  scan: ["data"],
  gather: ["data", "indices"],
  matmul: ["a", "b"],
  topK: ["keys", "k"],
};
const NARROW = [Float32Array, Uint32Array, Int32Array];
const KEYS = [...NARROW, Float64Array, BigInt64Array];

/** Each draws a task. `take(type, length, most?)` gives a view of whole numbers below `most`. */
const DRAWS = [
  function sort(random, take, length) {
    const [op, type] = [random.pick(["sort", "argsort", "sortPairs"]), random.pick([Uint32Array, ...KEYS])];
    const keys = take(type, length);
    const outFor = (input) => (random.coin() ? input : take(input.constructor, length));
    const task = { op, keys, descending: random.coin(), algorithm: random.pick(["auto", "radix", "bitonic"]) };
    if (type === Uint32Array && random.coin()) task.bits = 1 + random.below(9);
    if (random.coin()) task.count = take(Uint32Array, 1 + random.below(2), 1.2 * length + 1);
    if (op === "sort") return { ...task, out: outFor(keys) };
    if (op === "argsort") return { ...task, out: type === Uint32Array ? outFor(keys) : take(Uint32Array, length) };
    const values = take(random.pick(NARROW), length);
    return { ...task, values, out: { keys: outFor(keys), values: outFor(values) } };
  },
  function topK(random, take, length) {
    const [type, rows] = [random.pick(KEYS), random.pick([1, 3])];
    const k = Math.min(length, random.pick([1, 10, 300]));
    const [keys, out] = [
      take(type, rows * length),
      { keys: take(type, rows * k), indices: take(Uint32Array, rows * k) },
    ];
    return { op: "topK", keys, k, rows, smallest: random.coin(), out };
  },
  function scan(random, take, length) {
    const data = take(random.pick(NARROW), length, 9);
    return { op: "scan", data, exclusive: random.coin(), out: random.coin() ? data : take(data.constructor, length) };
  },
  function gather(random, take, length) {
    const data = take(random.pick(KEYS), random.below(500));
    return { op: "gather", data, indices: take(Uint32Array, length, 600), out: take(data.constructor, length) };
  },
  function matmul(random, take) {
    const [m, n, k] = [0, 0, 0].map(() => random.near([1, 4, 16, 33]));
    const [transposeA, transposeB] = [random.coin(), random.coin()];
    const batches = random.pick([undefined, 3]);
    function matrix(rows, cols, batch = random.pick([undefined, batches])) {
      const stride = cols + random.pick([0, 0, 1, 4]);
      return { rows, cols, stride, batch, data: take(Float32Array, (batch ?? 1) * rows * stride + random.below(3), 5) };
    }
    const a = transposeA ? matrix(k, m, batches) : matrix(m, k, batches);
    const [b, c] = [transposeB ? matrix(n, k) : matrix(k, n), matrix(m, n, batches)];
    const [alpha, beta] = [random.pick([1, -2, 0]), random.pick([0, 2])];
    return {
      op: "matmul",
      a,
      b,
      c,
      alpha,
      beta,
      transposeA,
      transposeB,
      out: random.coin() ? c : matrix(m, n, batches),
    };
  },
];

function mapViews(value, map) {
  if (ArrayBuffer.isView(value) || value instanceof Place) return map(value);
  if (Object(value) !== value) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, mapViews(field, map)]));
}

/** Where a view will be, while its array is still growing. */
class Place {
  constructor(whole, begin, end) {
    Object.assign(this, { whole, begin, end, constructor: whole.type });
  }
}

/** Views lie side by side or a little apart, at offsets that can be bound and at others. */
function drawTask(random, length) {
  const wholes = [];
  function take(type, length, most = 1000) {
    let whole = random.below(4) > 0 && wholes.findLast((known) => known.type === type);
    if (!whole) {
      whole = { type, index: wholes.length, numbers: [] };
      wholes.push(whole);
    }
    const { numbers } = whole;
    const gap = random.pick([0, 1 + random.below(5), -numbers.length & 63, -numbers.length & 63]);
    for (let i = 0; i < gap + length; i++) numbers.push(random.below(most));
    return new Place(whole, numbers.length - length, numbers.length);
  }
  const task = random.pick([DRAWS[0], ...DRAWS])(random, take, length);
  for (const { numbers } of wholes) numbers.push(...Array(random.below(4)).fill(77));
  const arrays = () => wholes.map(({ type, numbers }) => type.from(numbers, type === BigInt64Array ? BigInt : Number));
  const over = (given) => mapViews(task, ({ whole, begin, end }) => given[whole.index].subarray(begin, end));
  const label = JSON.stringify(
    mapViews(task, (it) => `${it.whole.type.name} ${it.whole.index} ${it.begin}..${it.end}`),
  );
  return { arrays, over, label };
}

function call(device, { op, ...fields }) {
  const options = Object.entries(fields).filter(([name]) => !POSITIONAL[op].includes(name));
  return device[op](...POSITIONAL[op].map((name) => fields[name]), Object.fromEntries(options));
}

/** A buffer of the caller's, of exactly the array's size. */
export function bufferOf(gpuDevice, array, usage) {
  const buffer = gpuDevice.createBuffer({ size: array.byteLength, usage, mappedAtCreation: true });
  new array.constructor(buffer.getMappedRange()).set(array);
  buffer.unmap();
  return buffer;
}

/** Each runs the task over `arrays`, and gives what those then hold. */
const WAYS = {
  async call(device, arrays, over) {
    const resident = arrays.map(device.upload);
    await call(device, over(resident));
    const results = await Promise.all(resident.map((array) => array.read()));
    for (const array of resident) array.destroy();
    return results;
  },
  async graph(device, arrays, over) {
    const graph = new library.TaskGraph("views").transferToDevice("first", ...arrays).task("task", over(arrays));
    const plan = await device.plan(graph.transferToHost("every", ...arrays).snapshot());
    await plan.execute();
    plan.destroy();
    return arrays;
  },
  async record(device, arrays, over, random) {
    const { gpuDevice } = device;
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const buffers = arrays.map((array) => bufferOf(gpuDevice, array, STORAGE | random.pick([0, COPY_SRC | COPY_DST])));
    const wrapped = buffers.map((buffer, index) => device.wrap(buffer, arrays[index].constructor));
    const encoder = gpuDevice.createCommandEncoder();
    await device.record(encoder, () => call(device, over(wrapped)));
    gpuDevice.queue.submit([encoder.finish()]);
    const results = [];
    for (const [index, array] of wrapped.entries()) {
      const indices = device.upload(Uint32Array.from(arrays[index].keys()));
      const copy = await device.gather(array, indices);
      results.push(await copy.read());
      for (const each of [indices, copy, array, buffers[index]]) each.destroy();
    }
    return results;
  },
};

/** Only a device takes a count. */
function withoutCount({ count, ...task }) {
  return count ? mapViews(task, (view) => view.subarray(0, count[0])) : task;
}

const reference = await library.openDevice({ backend: "cpu" });

/** `way` is "call", "graph", or on a GPU "record". */
export async function checkMixture(device, random, length, way) {
  const { arrays, over, label } = drawTask(random, length);
  const expected = arrays();
  await call(reference, withoutCount(over(expected)));
  const found = await WAYS[way](device, arrays(), over, random);
  for (const [index, array] of found.entries())
    assertEqual(array, expected[index], `array ${index} after ${way} ${label}`);
}
