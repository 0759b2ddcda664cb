// 64-bit keys, against JavaScript's own sort.
import { assertEqual, assertRefused, library, seeded } from "./harness.js";

const TYPES = [Float64Array, BigInt64Array, BigUint64Array];
const invalid = (wording, call) => assertRefused("invalid-argument", wording, call);

export async function checkWide(device, random, length, isCounted = false) {
  const Type = random.pick(TYPES);
  const highs = Array.from({ length: random.pick([1, 5, 4000]) }, random.word);
  const lowMask = random.pick([7, -1]);
  const words = new Uint32Array(2 * length).map((_, i) => (i % 2 ? random.pick(highs) : random.word() & lowMask));
  const keys = new Type(words.buffer).map((key) => (Number.isNaN(key) ? Number.NEGATIVE_INFINITY : key));
  const options = { descending: random.coin(), algorithm: random.pick(["auto", "radix", "bitonic"]) };
  const sign = options.descending ? -1 : 1;
  const order = [...keys.keys()].sort((i, j) => sign * ((keys[i] > keys[j]) - (keys[i] < keys[j])));
  const [sorted, label] = [order.map((i) => keys[i]), `${length} of ${Type.name}, ${JSON.stringify(options)}`];

  const found = await device.sort(keys, options);
  assertEqual([found.constructor], [Type], "the type");
  assertEqual(found, sorted, `the sort of ${label}`);
  assertEqual(await device.argsort(keys, options), order, `the argsort of ${label}`);
  const [resident, values] = [keys, Uint32Array.from(keys.keys())].map(device.upload);
  await device.sortPairs(resident, values, { ...options, out: { keys: resident, values } });
  assertEqual(await resident.read(), sorted, `the keys of ${label}`);
  assertEqual(await device.gather(keys, await values.read()), sorted, `the values of ${label}`);
  if (isCounted) {
    const some = random.below(length + 1);
    const count = device.upload(Uint32Array.of(some));
    resident.write(keys);
    await device.sort(resident, { ...options, count, out: resident });
    const start = order.filter((i) => i < some).map((i) => keys[i]);
    assertEqual(await resident.read(), [...start, ...keys.subarray(some)], `the first ${some} of ${label}`);
    count.destroy();
  }
  for (const array of [resident, values]) array.destroy();
}

export const cases = {
  async "64-bit keys of every type and method"(device) {
    const random = seeded(1);
    for (let i = 0; i < 18; i++) await checkWide(device, random, random.near([1, 100, 2048, 9000]));
  },
  async "64-bit floats order as JavaScript's do"(device) {
    const keys = Float64Array.of(1.7e12 + 1, Number.NaN, 1.7e12, 0, -0, 5e-324, Number.NEGATIVE_INFINITY, -1);
    const spelt = (numbers) => Array.from(numbers, (number) => (Object.is(number, -0) ? "-0" : String(number)));
    assertEqual(spelt(await device.sort(keys)), spelt(keys.toSorted()));
  },
  async "64-bit arrays are written, and are a graph's"(device) {
    const [keys, out] = [BigInt64Array.of(2n ** 60n + 1n, -3n, 2n ** 60n), new BigInt64Array(3)];
    const array = device.upload(out);
    array.write(keys);
    assertEqual(await array.read(), keys);
    const graph = new library.TaskGraph("g").transferToDevice("every", keys).transferToHost("every", out);
    await (await device.plan(graph.task("t", { op: "sort", keys, out }).snapshot())).execute();
    assertEqual(out, keys.toSorted());
  },
  async "what takes only 32 bits says so"(device) {
    const wide = new Float64Array(2);
    await invalid(/^values is of type Float64Array; expected Float32Array/, () => device.sortPairs(wide, wide));
    await invalid(/^data is of type BigInt64Array; expected Int32Array/, () => device.scan(new BigInt64Array(2)));
    await invalid(/^out is of type Float32Array; expected Float64Array/, () =>
      device.sort(wide, { out: new Float32Array(2) }),
    );
    await invalid(/^out is in the same memory as keys/, () =>
      device.argsort(wide, { out: new Uint32Array(wide.buffer, 0, 2) }),
    );
    const matrix = { rows: 1, cols: 1, data: wide };
    await invalid(/^a.data is of type Float64Array; expected Float32Array/, () => device.matmul(matrix, matrix));
    if (device.info.backend === "cpu") return;
    const kernel = await device.kernel({
      wgsl: `struct Mixed { count: u32, sum: f32 }
        @group(0) @binding(0) var<storage, read_write> mixed: Mixed;
        @compute @workgroup_size(1) fn main() { mixed.count = 1u; }`,
      output: { name: "mixed" },
    });
    for (const value of [wide, device.upload(wide)]) {
      const bind = () => kernel.setBinding("mixed", value);
      await assertRefused("invalid-argument", /^mixed is of type Float64Array; expected 32-bit/, bind, {
        throws: true,
      });
    }
  },
};
