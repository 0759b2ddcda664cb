// Views of arrays on the device, and of a graph's arrays.
import { invalidDispatches } from "./faults.js";
import { assert, assertEqual, assertRefused, library, seeded, withDevice } from "./harness.js";
import { checkMixture } from "./mixtures.js";

const invalid = (wording, call, options) => assertRefused("invalid-argument", wording, call, options);
const throws = { throws: true };
const counting = (length, type = Float32Array) => type.from({ length }, (_, i) => i);

async function planned(device, graph) {
  const plan = await device.plan(graph.snapshot());
  return { plan, profile: await plan.execute() };
}

export const cases = {
  async "random calls and tasks on views"(device) {
    for (const way of ["call", "graph", ...(device.info.backend === "cpu" ? [] : ["record"])]) {
      // The same seeds, as compiling their shaders takes most of the time.
      for (let seed = 0; seed < 20; seed++) {
        const random = seeded(seed);
        await checkMixture(device, random, random.near([1, 5, 64, 300]), way);
      }
    }
  },
  async "a view is where a typed array's would be"(device) {
    const host = counting(7, Float64Array);
    const array = device.upload(host);
    const places = [undefined, 0, -0, 2, 2.9, -2.9, -0.5, -3, 7, 99, -99, Number.NaN, Infinity, -Infinity, 2 ** 32];
    for (const begin of places) {
      for (const end of places) {
        const [found, expected] = [array, host].map((it) => it.subarray(1).subarray(begin, end));
        assertEqual([found.byteOffset, found.length], [expected.byteOffset, expected.length], `${begin}..${end}`);
      }
    }
    array.subarray(-3, -1).write(Float64Array.of(0.1, 0.2));
    assertEqual(await array.subarray(3).read(), [3, 0.1, 0.2, 6]);
    assertEqual(await array.subarray(7).read(), []);
    assert(array.subarray(3).gpuBuffer === array.gpuBuffer, "a view has another buffer");
    await invalid(/^begin is "1"; expected a number/, () => array.subarray("1"), throws);
  },
  async "a long view goes to and fro in chunks"(device) {
    const [all, part] = [device.zeros(Uint32Array, 700_003), counting(700_000, Uint32Array)];
    // The second finds the staging that the first made.
    for (const offset of [1, 2]) {
      all.subarray(offset, offset + part.length).write(part);
      assertEqual(await all.subarray(offset, offset + part.length).read(), part);
    }
    assertEqual(await all.subarray(-2).read(), [699_999, 0]);
  },
  async zeros(device) {
    assertEqual(await device.zeros(BigInt64Array, 2).read(), [0n, 0n]);
    await invalid(/^type is "Int16Array"; expected one of Float32Array/, () => device.zeros(Int16Array, 1), throws);
    await invalid(/^type is 4; expected a class/, () => device.zeros(4, Float32Array), throws);
    await invalid(/^length is undefined/, () => device.zeros(Float32Array), throws);
    await assertRefused("too-large", /^length is 1099511627776/, () => device.zeros(Int32Array, 2 ** 40), throws);
  },
  async "destroying a view leaves the array, and destroying the array ends its views"(device) {
    const array = device.upload(counting(4));
    const [one, other] = [array.subarray(), array.subarray(1)];
    one.destroy();
    await assertRefused("destroyed", /^keys was destroyed/, () => device.sort(one));
    assertEqual(await other.read(), [1, 2, 3]);
    array.destroy();
    await assertRefused("destroyed", /destroyed/, () => other.read());
    await assertRefused("destroyed", /destroyed/, () => array.subarray(1), throws);
  },
  async "overlap goes by bytes"(device) {
    const array = device.upload(Float32Array.of(3, 2, 1, 0));
    await invalid(/^out is in the same memory as keys/, () =>
      device.sort(array.subarray(1), { out: array.subarray(0, 3) }),
    );
    await device.sort(array.subarray(1), { out: array.subarray(-3) });
    assertEqual(await array.read(), [3, 0, 1, 2]);
  },
  async "writing a view does not heal a spoilt array"({ info }) {
    if (info.backend === "cpu") return;
    await withDevice({}, async (device) => {
      const [keys, out] = [device.upload(counting(128)), device.zeros(Float32Array, 128)];
      await (await device.sort(keys, { out })).read();
      await invalidDispatches(() => device.batch(() => device.sort(keys, { out })));
      out.subarray(0, 2).write(counting(2));
      await device.sort(keys.subarray(64), { out: out.subarray(64) });
      await assertRefused("internal", /refused/, () => out.read());
      out.subarray(0).write(counting(128));
      assertEqual(await out.read(), counting(128));
    });
  },
  async "a custom kernel reads and writes views of one array"(device) {
    const kernel = await device.kernel({
      wgsl: `@group(0) @binding(0) var<uniform> factor: f32;
        @group(0) @binding(1) var<storage> before: array<f32>;
        @group(0) @binding(2) var<storage, read_write> after: array<f32>;
        @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
          if id.x < arrayLength(&after) { after[id.x] = before[id.x] * factor; }
        }`,
      webgl: `#version 300 es
        precision highp float;
        uniform float factor; uniform highp sampler2D before; out float after;
        void main() { after = texelFetch(before, ivec2(gl_FragCoord.xy), 0).r * factor; }`,
      output: { name: "after" },
      feedback: "before",
    });
    for (const [from, to] of [
      [5, 8],
      [0, 64],
      [64, 3],
      [9, 9],
    ]) {
      const [all, expected] = [device.upload(counting(70)), counting(70)];
      const part = (start, length = 3) => all.subarray(start, start + length);
      kernel.setDispatch([1]).setBinding({ factor: part(2, 1), before: part(from), after: part(to) });
      await kernel.execute(2);
      expected.set(
        [0, 1, 2].map((i) => 4 * (from + i)),
        to,
      );
      assertEqual(await all.read(), expected, `from ${from} to ${to}`);
      assertEqual(await kernel.getOutput(), expected.subarray(to, to + 3));
      await invalid(/in the same memory as/, () => kernel.setBinding({ before: part(20), after: part(21) }).execute());
    }
    kernel.destroy();
  },
  async "a graph transfers an array once for all its views"(device) {
    const [all, sums] = [Int32Array.of(3, 1, 2, 9, 8, 7), new Int32Array(7).fill(-1)];
    const graph = new library.TaskGraph("halves").transferToDevice("first", all);
    for (const at of [0, 3]) {
      graph.task(`${at}`, { op: "sort", keys: all.subarray(at, at + 3), out: sums.subarray(at, at + 3) });
    }
    graph.task("both", { op: "scan", data: sums.subarray(1, 6), out: sums.subarray(1, 6) });
    const { plan, profile } = await planned(device, graph.transferToHost("every", sums).transferToHost("demand", all));
    assertEqual([profile.bytesIn, ...sums], [24, 1, 2, 5, 12, 20, 29, -1]);
    all.fill(0);
    plan.upload(all.subarray(4, 5));
    await plan.execute();
    await plan.download(all.subarray(2));
    assertEqual([...sums, ...all], [1, 2, 5, 5, 12, 21, -1, 0, 0, 2, 9, 0, 7]);
  },
  async "a view within two transfers is of the inner one"(device) {
    for (const when of ["every", "demand"]) {
      const [all, out] = [Int32Array.of(1, 2, 3, 4), new Int32Array(2)];
      const [inner, data] = [all.subarray(1), all.subarray(2)];
      const graph = new library.TaskGraph("nested").transferToDevice("first", all).transferToDevice(when, inner);
      const plan = await device.plan(
        graph.task("t", { op: "scan", data, out }).transferToHost("every", out).snapshot(),
      );
      plan.upload(inner);
      await plan.execute();
      data.fill(10);
      if (when === "demand") plan.upload(data);
      await plan.execute();
      assertEqual(out, [10, 20], when);
      plan.destroy();
    }
  },
  async "a graph needs what a count leaves of its output"(device) {
    const [keys, count, out] = [counting(4), Uint32Array.of(2), counting(4)];
    const graph = new library.TaskGraph("").transferToDevice("first", keys, count).transferToDevice("demand", out);
    await invalid(/not on the device yet/, () => planned(device, graph.task("t", { op: "sort", keys, count, out })));
  },
  async "a graph views 32-bit numbers as 64-bit ones"(device) {
    const wide = Float64Array.of(0, 2.5, 1.5);
    const [words, keys] = [new Uint32Array(wide.buffer, 4), wide.subarray(1)];
    const out = new Float64Array(2);
    const graph = new library.TaskGraph("cast")
      .transferToDevice("first", words)
      .task("sort", { op: "sort", keys, out });
    await planned(device, graph.transferToHost("every", out));
    assertEqual(out, [1.5, 2.5]);
  },
  async "a graph refuses a view that it has only in part"(device) {
    const all = counting(8);
    const sorting = (keys, out, ...sent) =>
      planned(
        device,
        new library.TaskGraph("").transferToDevice("first", ...sent).task("t", { op: "sort", keys, out }),
      );
    const halves = [all.subarray(0, 4), all.subarray(4)];
    await invalid(/keys is an array that nothing/, () => sorting(all.subarray(2, 6), counting(4), halves[0]));
    await invalid(/same memory.*or views of one array/, () => sorting(all.subarray(2, 6), counting(4), ...halves));
    await invalid(/same memory/, () => sorting(halves[0], halves[0], all, halves[1]));
    await invalid(/not on the device yet/, () => {
      const graph = new library.TaskGraph("").transferToDevice("demand", all);
      return planned(device, graph.task("t", { op: "sort", keys: halves[1], out: counting(4) }));
    });
  },
};
