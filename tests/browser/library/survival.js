// What real programs hand over, none of which may end a device.
import { assert, assertEqual, assertRefused, intercept, library, withDevice } from "./harness.js";

const three = () => Float32Array.of(3, 1, 2);

/** As Vue and its kin do: every object that is reached through one is behind one too. */
const reactive = (value) =>
  typeof value === "object" && value !== null && !(value instanceof Promise)
    ? new Proxy(value, { get: (target, key, receiver) => reactive(Reflect.get(target, key, receiver)) })
    : value;

const sortInPlace = (keys) =>
  new library.TaskGraph("g")
    .transferToDevice("every", keys)
    .task("t", { op: "sort", keys, out: keys })
    .transferToHost("every", keys);

export const cases = {
  async "arrays on a resizable buffer"(device) {
    // The longer is staged in chunks, once there are some.
    for (const length of [3, 300_000, 300_000]) {
      const keys = new Uint32Array(new ArrayBuffer(4 * length, { maxByteLength: 8 * length }));
      keys.set(keys.map((_, index) => length - index));
      assertEqual(await device.upload(keys).read(), keys);
    }
    const keys = new Float32Array(new ArrayBuffer(12, { maxByteLength: 64 }));
    keys.set(three());
    assertEqual(await device.argsort(keys), [1, 2, 0]);
    await (await device.plan(sortInPlace(keys).snapshot())).execute();
    assertEqual(keys, [1, 2, 3]);
    const pending = device.sort(three(), { out: keys });
    keys.buffer.resize(4);
    await assertRefused("invalid-argument", /^out is detached/, () => pending);
  },
  async "a getter that throws, or that detaches an earlier argument"(device) {
    const throwing = (key, others = {}) =>
      Object.defineProperty(others, key, {
        enumerable: true,
        get() {
          throw new Error("mine");
        },
      });
    const matrix = () => ({ rows: 1, cols: 1, data: three() });
    const refused = (name, call) =>
      assertRefused("invalid-argument", RegExp(`^${name} is a getter that threw .*mine`), call);
    await refused("descending", () => device.sort(three(), throwing("descending")));
    await refused("b.stride", () => device.matmul(matrix(), throwing("stride", matrix())));
    await refused("out.keys", () => device.sortPairs(three(), three(), { out: throwing("keys") }));
    const a = matrix();
    const detaching = {
      ...matrix(),
      get stride() {
        a.data.buffer.transfer();
        return 1;
      },
    };
    await assertRefused("invalid-argument", /^a.data is detached/, () => device.matmul(a, detaching));
  },
  async "arrays, graphs and devices behind a Proxy"(device) {
    const array = reactive(device.upload(three()));
    await reactive(device).sort(array, { out: array });
    assertEqual(await array.read(), [1, 2, 3]);
    array.destroy();
    const keys = three();
    const snapshot = reactive(sortInPlace(keys)).snapshot();
    await (await device.plan(new Proxy(snapshot, {}))).execute();
    assertEqual(keys, [1, 2, 3]);
  },
  async "spreading or logging a device does not share it"(device) {
    assert(!("gpuDevice" in { ...device }) && !JSON.stringify(device).includes("gpuDevice"), "gpuDevice was read");
    assert("gpuDevice" in device, "there is no gpuDevice");
  },
  async "overlapping executions each give their own result"(device) {
    const [keys, out] = [three(), new Float32Array(3)];
    const graph = new library.TaskGraph("g").transferToDevice("every", keys).task("t", { op: "sort", keys, out });
    const plan = await device.plan(graph.transferToHost("every", out).snapshot());
    await plan.execute();
    // A browser may deliver several results at one moment. Here it must.
    const mappings = [];
    async function together(map, ...given) {
      const mapping = map(...given);
      mappings.push(mapping);
      await mapping;
      await Promise.all(mappings);
    }
    const execute = async (greatest) => {
      keys[0] = greatest;
      await plan.execute();
      return out[2];
    };
    const seen = await intercept(GPUBuffer.prototype, "mapAsync", together, () =>
      Promise.all([10, 20, 30].map(execute)),
    );
    assertEqual(seen, [10, 20, 30]);
  },
  async "a plan's padded output that is transferred away rejects"(device) {
    const a = { rows: 2, cols: 2, data: new Float32Array(4) };
    const out = { ...a, stride: 4, data: new Float32Array(8) };
    const graph = new library.TaskGraph("g")
      .transferToDevice("every", a.data)
      .task("t", { op: "matmul", a, b: a, out });
    const pending = (await device.plan(graph.transferToHost("every", out.data).snapshot())).execute();
    out.data.buffer.transfer();
    await assertRefused("invalid-argument", /detached/, () => pending);
  },
  async "pairs and indices are tasks too"(device) {
    const [keys, values, order] = [three(), Int32Array.of(7, 8, 9), new Uint32Array(3)];
    const graph = new library.TaskGraph("g")
      .transferToDevice("every", keys, values)
      .task("order", { op: "argsort", keys, out: order, descending: true })
      .task("pairs", { op: "sortPairs", keys, values, out: { keys, values } })
      .transferToHost("every", order, values);
    await (await device.plan(graph.snapshot())).execute();
    assertEqual([...order, ...values], [0, 2, 1, 8, 9, 7]);
  },
  "a CPU sort that runs out of memory leaves its output as it was": () =>
    withDevice({ backend: "cpu" }, async (cpu) => {
      const words = new Uint32Array(2 ** 22).map((_, index) => Math.imul(index, 0x9e3779b1));
      const [keys, out, ballast] = [cpu.upload(words), cpu.upload(new Uint32Array(2 ** 22).fill(7)), []];
      for (const length of [2 ** 26, 2 ** 21]) {
        const zeros = new Uint32Array(length);
        const fill = () => {
          for (;;) ballast.push(cpu.upload(zeros));
        };
        await assertRefused("out-of-memory", /bytes/, fill, { throws: true });
      }
      await assertRefused("out-of-memory", /bytes/, () => cpu.sort(keys, { out }));
      await assertRefused("out-of-memory", /bytes/, () => cpu.sortPairs(keys, out, { out: { keys, values: out } }));
      assertEqual(await out.read(), new Uint32Array(2 ** 22).fill(7));
      assertEqual(await keys.read(), words);
    }),
  async "destroying a CPU device fails its pending calls, and frees its arrays"() {
    const [data, kept] = [new Uint32Array(2 ** 26), []];
    // More than wasm can hold at once.
    for (let cycle = 0; cycle < 17; cycle++) await withDevice({ backend: "cpu" }, (cpu) => kept.push(cpu.upload(data)));
    const cpu = await library.openDevice({ backend: "cpu" });
    const pending = [cpu.sort(three()), cpu.upload(three()).read(), cpu.finish()];
    cpu.destroy();
    await Promise.all(pending.map((call) => assertRefused("destroyed", /device was destroyed/, () => call)));
  },
};
