// Calls in a row share submissions, and nobody can tell.
import { withoutMemory } from "./faults.js";
import { assert, assertEqual, assertRefused, callsOf, intercept, withDevice } from "./harness.js";

const submissions = async (body) =>
  (await callsOf(GPUQueue.prototype, "submit", body)).filter(({ length }) => length).length;

/** The clock stands still in `body`, so that no pause of a busy machine ends a row. `add` adds one to `total`. */
const counting = (body) =>
  withDevice({}, async (device) => {
    const [one, total] = [1, 0].map((start) => ({ rows: 1, cols: 1, data: device.upload(Float32Array.of(start)) }));
    const add = () => device.matmul(one, one, { beta: 1, c: total, out: total });
    await add();
    await total.data.read();
    total.data.write(Float32Array.of(0));
    const now = performance.now();
    const addTimes = (times) => void Array.from({ length: times }, add);
    await intercept(
      Performance.prototype,
      "now",
      () => now,
      () => body({ device, one, total, add, addTimes }),
    );
  });

export const cases = {
  "a lone call is submitted at once, and a row shares, awaited or not": () =>
    counting(async ({ device, one, total, add, addTimes }) => {
      const rows = {
        awaited: async () => {
          for (let i = 0; i < 100; i++) await add();
        },
        unawaited: () => addTimes(100),
        "with new results": async () => {
          for (let i = 0; i < 100; i++) (await device.matmul(one, one)).data.destroy();
        },
      };
      for (const [name, row] of Object.entries(rows)) {
        await device.finish();
        assertEqual([await submissions(() => void add())], [1], "a lone call's submissions");
        const count = await submissions(row);
        assert(count <= 16, `100 calls, ${name}, took ${count} submissions`);
      }
      assertEqual(await total.data.read(), [203]);
    }),
  "held work starts by itself": () =>
    counting(async ({ addTimes }) => {
      addTimes(20);
      const submitted = Promise.withResolvers();
      const note = (original, commands) => {
        original(commands);
        if (commands.length > 0) submitted.resolve();
      };
      await intercept(GPUQueue.prototype, "submit", note, () => submitted.promise);
    }),
  "writes, reads and destroy keep their places in a row": () =>
    counting(async ({ one, total, addTimes }) => {
      addTimes(20);
      one.data.write(Float32Array.of(2));
      addTimes(21);
      const early = total.data.read();
      addTimes(22);
      one.data.destroy();
      assertEqual([...(await early), ...(await total.data.read())], [20 + 4 * 21, 20 + 4 * 43]);
    }),
  "reading gpuDevice submits what is held, and then each call, or each batch": () =>
    counting(async ({ device, addTimes }) => {
      addTimes(20);
      const steps = [() => device.gpuDevice, () => addTimes(20), () => device.batch(() => addTimes(20))];
      const counts = [];
      for (const step of steps) counts.push(await submissions(step));
      assertEqual(counts, [1, 20, 1], "submissions");
    }),
  "a call that is written almost like the last does what it says": () =>
    counting(async ({ device, one, total }) => {
      class Scaled {
        alpha = 1;
        get out() {
          return total;
        }
      }
      const [options, scaled, other] = [
        { alpha: 1, out: total },
        new Scaled(),
        { ...total, data: device.zeros(Float32Array, 1) },
      ];
      const changes = [
        () => options,
        () => Object.assign(options, { alpha: 2 }),
        () => Object.defineProperty({ out: total }, "alpha", { value: 3 }),
        () => Object.assign(Object.create({ alpha: 4 }), { out: total }),
        () => Object.defineProperty({ out: total }, "alpha", { get: () => 5 }),
        () => Object.defineProperty({ out: total }, "alpha", { get: () => 6 }),
        () => scaled,
        () => Object.assign(scaled, { alpha: 8 }),
      ];
      const reads = changes.map((change) => device.matmul(one, one, change()) && total.data.read());
      const outs = [total, { ...total }, other];
      const results = outs.map((out) => device.matmul(one, one, { out }));
      other.data.destroy();
      const late = device.matmul(one, one, { out: other });
      await assertRefused("destroyed", /out/, () => late);
      assertEqual(await Promise.all(results), outs, "the results");
      assertEqual(
        (await Promise.all(reads)).map(([sum]) => sum),
        [1, 2, 3, 4, 5, 6, 1, 8],
      );
    }),
  "a first long call uploads while it compiles, and finish and destroy reach it": async () => {
    const long = () => new Uint32Array(2 ** 18).fill(7, 5);
    await withDevice({}, async (device) => {
      const [data, out] = [long(), new Uint32Array(2)];
      const gathering = device.gather(data, Uint32Array.of(4, 5), { out });
      data.fill(1);
      await device.finish();
      assertEqual(out, [0, 7]);
      await gathering;
    });
    await withDevice({}, async (device) => {
      const gathering = device.gather(long(), Uint32Array.of(4, 5));
      device.destroy();
      await assertRefused("destroyed", /device/, () => gathering);
    });
  },
  "a matrix's own field named out is no option": () =>
    counting(async ({ device, one }) => {
      const layer = { ...one, in: 1, out: 1 };
      const [first, second] = await Promise.all([device.matmul(one, layer), device.matmul(one, layer)]);
      assert(first.data !== second.data, "two calls gave one array");
    }),
  "reading an array that could not be allocated spoils none of a row": () =>
    counting(async ({ device, total, addTimes }) => {
      const unallocated = await withoutMemory(() => device.zeros(Float32Array, 1));
      addTimes(20);
      await assertRefused("out-of-memory", /bytes/, () => unallocated.read());
      assertEqual(await total.data.read(), [20]);
    }),
  "a call that cannot compile spoils none of its row": () =>
    counting(async ({ device, total, addTimes }) => {
      const data = device.upload(new Uint32Array(9));
      const broken = (original) => original({ code: "no WGSL" });
      addTimes(20);
      const scanning = intercept(
        GPUDevice.prototype,
        "createShaderModule",
        broken,
        () => void device.scan(data, { out: data }),
      );
      addTimes(20);
      await scanning;
      await assertRefused("compile", /./, () => data.read());
      assertEqual(await total.data.read(), [40]);
    }),
};
