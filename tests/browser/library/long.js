// The long form, for a real GPU: `npm run test:long`. Each case resolves to what it covered.
import { checkGather } from "./gather.js";
import { assert, assertEqual, seeded, withDevice } from "./harness.js";
import { checkMixture } from "./mixtures.js";
import { checkProduct, checkSort } from "./oracle.js";
import { SORTS, TILES, withPolicies } from "./policies.js";
import { DEPTH_EDGES, SIDE_EDGES, SORT_EDGES } from "./random.js";
import { checkScan } from "./scan.js";
import { checkAnyTopK, checkTopK } from "./top-k.js";
import { checkWide } from "./wide.js";

const IN_FLIGHT = 8;

/** Runs `check(random)` for `count` seeds, a few at a time. */
async function many(count, firstSeed, check) {
  let next = 0;
  const work = async () => {
    while (next < count) await check(seeded(firstSeed + next++));
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, work));
}

function randomWords(length) {
  const random = seeded(length);
  return new Uint32Array(length).map(random.word);
}

/** Repeats `call`, and compares each result with the first on the GPU, where a read-back would take too long. */
async function assertRepeatable(device, call) {
  const first = await call();
  const again = await call();
  const gpu = device.gpuDevice;
  const code = `@group(0) @binding(0) var<storage> x: array<u32>;
    @group(0) @binding(1) var<storage, read_write> y: array<u32>;
    @group(0) @binding(2) var<storage, read_write> tally: array<atomic<u32>>;
    @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
      for (var i = id.x; i < ${first.length}; i += 256 * 1024) {
        if x[i] != y[i] { atomicAdd(&tally[0], 1); }
        y[i] = ~x[i];
      }
      if id.x == 0 { atomicAdd(&tally[1], 1); }
    }`;
  const pipeline = gpu.createComputePipeline({ layout: "auto", compute: { module: gpu.createShaderModule({ code }) } });
  const tally = device.upload(new Uint32Array(2));
  const entries = [first, again, tally].map((array, binding) => ({ binding, resource: { buffer: array.gpuBuffer } }));
  const bindings = gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  for (let run = 0; run < 1000; run++) {
    await call(again);
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindings);
    pass.dispatchWorkgroups(1024);
    pass.end();
    gpu.queue.submit([encoder.finish()]);
  }
  assertEqual(await tally.read(), [0, 1000], "differences and comparisons");
  return await first.read();
}

function assertStableOrder(keys, order) {
  for (let i = 1; i < keys.length; i++) {
    const [x, y] = [keys[order[i - 1]], keys[order[i]]];
    if (!(x < y || (x === y && order[i - 1] < order[i]))) throw new Error(`indices are out of order at ${i}`);
  }
}

const randomSorts = (options, seed) =>
  withDevice(options, (device) =>
    many(3000, seed, (random) =>
      checkSort(device, random, random.coin() ? random.near(SORT_EDGES) : random.below(6000), {
        inPart: random.coin(),
      }),
    ),
  );

const randomProducts = (options, seed) =>
  withDevice(options, (device) =>
    many(2000, seed, (random) => checkProduct(device, random, [SIDE_EDGES, SIDE_EDGES, DEPTH_EDGES].map(random.near))),
  );

export const cases = {
  "3,000 random sorts": () => randomSorts({}, 0),
  "3,000 more, with portable": () => randomSorts({ portable: true }, 1e6),
  "2,000 random products": () => randomProducts({}, 0),
  "2,000 more, with portable": () => randomProducts({ portable: true }, 1e6),
  "300 random calls, tasks and recorded calls on views, of every operation": () =>
    withDevice({}, async (device) => {
      const lengths = [1, 64, 300, 2048, 4096, 20_000];
      for (const [index, way] of ["call", "graph", "record"].entries()) {
        await many(100, 100 * index, (random) => checkMixture(device, random, random.near(lengths), way));
      }
    }),
  async "longer sorts, with every policy"() {
    for (const sort of SORTS) {
      await withPolicies({ sort, units: 128 }, (device) =>
        many(16, 0, (random) =>
          checkSort(device, random, random.near([2 ** 16, 100_000, 2 ** 18]), { inPart: random.coin() }),
        ),
      );
    }
  },
  async "larger products, with every policy"() {
    for (const matmul of TILES) {
      await withPolicies({ matmul }, (device) =>
        many(4, 0, (random) =>
          checkProduct(
            device,
            random,
            [255, 509, 200].map((side) => side + random.below(2)),
          ),
        ),
      );
    }
  },
  "thin, deep and batched products, of sides drawn from 2 to 2^20": () =>
    withDevice({}, (device) =>
      many(60, 0, (random) => {
        // The logarithms of m, n, k and the batch add up to 24, which the oracle can still follow.
        const cuts = [0, ...Array.from({ length: 3 }, () => random.below(2400) / 100).sort((x, y) => x - y), 24];
        const [m, n, k, count] = cuts
          .slice(1)
          .map((cut, i) => Math.max(2, Math.round(2 ** Math.min(20, cut - cuts[i]))));
        const isBatch = random.coin();
        const shape = [m, n, k].map((side, i) => (isBatch || i !== count % 3 ? side : Math.min(2 ** 20, side * count)));
        return checkProduct(device, random, shape, { alpha: -0.5, batch: isBatch ? count : undefined });
      }),
    ),
  "scans of up to 2^26 numbers, and one of floats 1,000 times": () =>
    withDevice({}, async (device) => {
      await many(1000, 0, (random) => checkScan(device, random, random.below(2 ** random.below(18))));
      for (const length of [2 ** 22 + 1, 2 ** 24, 2 ** 26 - 5]) await checkScan(device, seeded(length), length);
      const reals = device.upload(Float32Array.from(randomWords(2 ** 24 - 3), (word) => word / 2 ** 32));
      const sums = await assertRepeatable(device, (out) => device.scan(reals, { out }));
      assert(Math.abs(sums.at(-1) / sums.length - 0.5) < 1e-3, `the sum is ${sums.at(-1)}`);
    }),
  "a gather of 70 million elements, past 65,535 workgroups": () =>
    withDevice({}, (device) => checkGather(device, seeded(1), 2 ** 20, 70_000_001)),
  "sorts of up to a million 64-bit keys": () =>
    withDevice({}, (device) =>
      many(40, 0, (random) => checkWide(device, random, random.near([2048, 65_536, 300_000, 2 ** 20]), random.coin())),
    ),
  "sorts long enough for the largest tiles, whole and in part": () =>
    withDevice({}, async (device) => {
      await many(8, 0, (random) => checkSort(device, random, 1_100_001, { inPart: random.coin(), algorithm: "auto" }));
      const words = randomWords(2 ** 23 + 6);
      for (const keys of [words, new BigInt64Array(words.buffer), new BigUint64Array(words.buffer)]) {
        assertEqual(await device.sort(keys), keys.toSorted(), keys.constructor.name);
      }
    }),
  "long sorts whose keys share digits, or all but one key do": () =>
    withDevice({}, async (device) => {
      const shared = randomWords(2 ** 23 + 6).map((word) => (word & 0x000f00ff) | 0xc530a700);
      for (const odd of [undefined, 4_000_000, shared.length - 1]) {
        const keys = shared.map((key, at) => (at === odd ? key ^ 0x40001000 : key));
        for (const typed of [keys, new Float32Array(keys.buffer), new BigUint64Array(keys.buffer)]) {
          assertEqual(await device.sort(typed), typed.toSorted(), `${typed.constructor.name}, odd at ${odd}`);
        }
        assertStableOrder(keys, await device.argsort(keys));
      }
    }),
  "the best k of long rows and of many, and of one 1,000 times": () =>
    withDevice({}, async (device) => {
      await many(300, 0, (random) => checkAnyTopK(device, random));
      await many(12, 0, (random) =>
        checkTopK(device, random, 2, random.near([2 ** 17, 300_000]), random.pick([10, 1024, 2000])),
      );
      await checkTopK(device, seeded(1), 70_000, 3, 2);

      // Past 65,535 workgroups, and against the argsort.
      const words = randomWords(2 ** 25 - 3).map((word) => word & 0xfff0fff3);
      const keys = device.upload(words);
      const order = await device.argsort(keys, { descending: true });
      const sorted = await order.read();
      for (const k of [1, 1024, 5000, 2 ** 24]) {
        const out = { keys: device.upload(new Uint32Array(k)) };
        const best = async (indices) => (await device.topK(keys, k, { out: indices && { ...out, indices } })).indices;
        assertEqual(
          k === 1024 ? await assertRepeatable(device, best) : await (await best()).read(),
          sorted.subarray(0, k),
        );
      }
    }),
  "2^27 keys": () =>
    withDevice({}, async (device) => {
      // An odd multiplier permutes the 27-bit numbers, so the sorted keys are known without sorting.
      const spread = (rank) => rank * 32 + (rank % 31);
      const keys = new Uint32Array(2 ** 27);
      for (let i = 0; i < keys.length; i++) keys[i] = spread(Math.imul(i, 0x9e3779b1) & (2 ** 27 - 1));
      const resident = device.upload(keys);
      for (const algorithm of ["radix", "bitonic"]) {
        const out = await device.sort(resident, { algorithm });
        const sorted = await out.read();
        for (let i = 0; i < keys.length; i++)
          if (sorted[i] !== spread(i)) throw new Error(`${algorithm} is wrong at ${i}`);
        out.destroy();
      }
    }),
  "1 row and 20 million columns, and the transpose": () =>
    withDevice({}, async (device) => {
      const plain = { alpha: 1, beta: 0, padded: false, out: "new", transposeA: false, transposeB: false };
      await checkProduct(device, seeded(1), [1, 20_000_000, 2], plain);
      await checkProduct(device, seeded(2), [20_000_000, 1, 2], plain);
    }),
  "one large input 1,000 times, with identical bits": () =>
    withDevice({}, async (device) => {
      const words = randomWords(2 ** 24 - 3).map((word) => word & 0xfff0fff3);
      const keys = device.upload(words);
      const order = await assertRepeatable(device, (out) => device.argsort(keys, { out }));
      assertStableOrder(words, order);
      assertEqual(
        await assertRepeatable(device, (out) => device.sort(keys, { out })),
        order.map((index) => words[index]),
      );

      const reals = device.upload(Float32Array.from(words.subarray(0, 2 ** 23), (word) => word / 2 ** 31 - 1));
      for (const [side, k] of [
        [2048, 2048],
        [128, 65_536],
      ]) {
        const a = { rows: side, cols: k, data: reals };
        const multiply = async (data) =>
          (await device.matmul(a, a, { transposeB: true, out: data && { rows: side, cols: side, data } })).data;
        const product = await assertRepeatable(device, multiply);
        assert(Math.abs(product[0] / k - 1 / 3) < 0.05, `a sum of ${k} squares is ${product[0]}`);
      }
    }),
};

export async function runAll() {
  const { adapter, software } = await withDevice({}, (device) => device.info);
  assert(!software, `${adapter} is a software adapter; the long form needs a GPU`);
  console.log(adapter);
  const failures = [];
  for (const [name, run] of Object.entries(cases)) {
    const start = performance.now();
    const problem = await run().then(() => undefined, String);
    if (problem) failures.push(name);
    console.log(
      `${problem ? `FAILED (${problem})` : "passed"}: ${name}, ${Math.round((performance.now() - start) / 1000)} s`,
    );
  }
  return failures.length;
}
