// What calls cost, counted at the WebGPU API.
import { assert, assertEqual, assertRefused, callsOf, intercept, library, seeded, withDevice } from "./harness.js";

const MEBIBYTE = 2 ** 20;

/** Runs `body(device, live)` on a new device, where `live` is the set of its buffers that are not destroyed. */
function metered(body) {
  const live = new Set();
  const create = (original, descriptor) => {
    const buffer = original(descriptor);
    live.add(buffer);
    return buffer;
  };
  function destroy(original) {
    live.delete(this);
    original();
  }
  return intercept(GPUDevice.prototype, "createBuffer", create, () =>
    intercept(GPUBuffer.prototype, "destroy", destroy, () => withDevice({}, (device) => body(device, live))),
  );
}

const bytesOf = (buffers) => [...buffers].reduce((sum, { size }) => sum + size, 0);

export const cases = {
  async "a repeated resident call makes nothing"(device) {
    const [keys, out] = [0, 0].map(() => device.upload(new Float32Array(9000)));
    const [a, c] = [keys, out].map((data) => ({ rows: 3, cols: 3, stride: 3000, data }));
    const calls = () => [
      device.sort(keys, { out }),
      device.matmul({ ...a, cols: 3000 }, { ...a, cols: 3000 }, { transposeB: true, out: c }),
    ];
    await Promise.all([...calls(), device.finish()]);
    for (const method of ["createBuffer", "createBindGroup", "createShaderModule", "createComputePipeline"]) {
      assertEqual(await callsOf(GPUDevice.prototype, method, () => Promise.all(calls())), [], method);
    }
    await device.finish();
  },
  "long uploads in a row are all staged once they recur, and not before": () =>
    metered(async (device, live) => {
      const data = [1, 2, 3].map((value) => new Uint32Array(2 ** 20).fill(value));
      const arrays = data.map((words) => device.upload(words));
      const staging = () => bytesOf([...live].filter(({ usage }) => usage & GPUBufferUsage.MAP_WRITE)) / MEBIBYTE;
      assertEqual([staging()], [4], "MiB of staging after one burst");
      const again = async () => {
        await device.finish();
        data.reverse();
        for (const [i, array] of arrays.entries()) array.write(data[i]);
      };
      await again();
      await again();
      assertEqual(await callsOf(GPUQueue.prototype, "writeBuffer", again), [], "uploads past the staging");
      assertEqual([staging()], [12], "MiB of staging");
      for (const [i, array] of arrays.entries()) assertEqual(await array.read(), data[i]);
    }),
  "a plan reads a long array a part at a time, and after a fault stores none of it": () =>
    withDevice({}, async (device) => {
      const [at, short, long] = [Uint32Array.of(1), new Uint32Array(2), new Uint32Array(2 ** 20 + 1).fill(7)];
      function mark(at, short, long) {
        for (let i = 0; i < at.length; i++) long[long.length - 1 - i] += short[at[i]] += 1;
      }
      const graph = new library.TaskGraph("g").transferToDevice("every", at, short, long);
      const plan = await device.plan(
        graph.task("t", mark, at, short, long).transferToHost("every", long, short).snapshot(),
      );
      await plan.execute();
      const submissions = new Set();
      function copy(original, ...given) {
        if (given[4] === 2 * MEBIBYTE && given[2].usage & GPUBufferUsage.MAP_READ) submissions.add(this);
        return original(...given);
      }
      await intercept(GPUCommandEncoder.prototype, "copyBufferToBuffer", copy, () => plan.execute());
      assertEqual([submissions.size, short[1], long[0], long.at(-1)], [2, 2, 7, 10]);
      at[0] = 2;
      await assertRefused("invalid-argument", /short/, () => plan.execute());
      assertEqual([short[1], long[0], long.at(-1)], [2, 7, 10]);
    }),
  "long work is cut into submissions, with the same bits": () =>
    withDevice({}, async (device) => {
      const random = seeded(1);
      const a = { rows: 512, cols: 512, data: new Float32Array(512 * 512).map(() => random.word() / 2 ** 32) };
      const resident = { ...a, data: device.upload(a.data) };
      let product;
      const submissions = await callsOf(GPUQueue.prototype, "submit", () => {
        product = device.matmul(resident, resident);
      });
      assert(submissions.length >= 3, `${submissions.length} submissions on a software adapter`);
      const out = await product;
      const first = await out.data.read();
      const again = () => device.matmul(resident, resident, { out });
      assertEqual(await callsOf(GPUQueue.prototype, "writeBuffer", again), [], "uniforms written for a repeat");
      assertEqual(await out.data.read(), first);
      assertEqual((await device.matmul(a, a)).data, first);
      const exact = (await withDevice({ backend: "cpu" }, (cpu) => cpu.matmul(a, a))).data;
      assert(
        first.every((value, at) => Math.abs(value - exact[at]) < 1e-3),
        "the pieces do not make up the product",
      );
    }),
  "over 1,000 runs of changing size, buffers and wasm memory stay flat": () =>
    metered(async (device, live) => {
      const random = seeded(2);
      const { memory } = await wasmExports();
      async function run(times) {
        for (let i = 0; i < times; i++) {
          const length = 1 + random.below(2000);
          const keys = device.upload(new Float32Array(length));
          const sorted = await device.sort(keys);
          await device.matmul(
            { rows: 1, cols: length, data: await sorted.read() },
            { rows: length, cols: 1, data: new Float32Array(length) },
          );
          keys.destroy();
          sorted.destroy();
        }
        globalThis.gc?.();
        return [live.size, bytesOf(live), memory.buffer.byteLength];
      }
      const [early, late] = [await run(300), await run(700)];
      assert(
        late.every((amount, i) => amount <= 1.1 * early[i]),
        `buffers, their bytes and wasm bytes grew from ${early} to ${late}`,
      );
    }),
  "the pool has a cap": () =>
    metered(async (device, live) => {
      const one = { rows: 1, cols: 1, data: new Float32Array(1) };
      const data = new Float32Array(40 * MEBIBYTE);
      // Each length is too long for the buffers before it.
      const column = (length) => ({ rows: 2, cols: 1, stride: length - 1, data });
      for (let length = 16; length <= 40; length += 4) await device.matmul(column(length * MEBIBYTE), one);
      for (let i = 0; i < 10; i++) await device.matmul(one, one);
      const pooled = bytesOf([...live].filter(({ usage }) => usage & GPUBufferUsage.STORAGE));
      assert(pooled > 0 && pooled <= 256 * MEBIBYTE, `${pooled} bytes are pooled`);
    }),
  "an array that is dropped is freed in the end": () =>
    metered(async (device, live) => {
      // Opening leaves a buffer for read-backs.
      live.clear();
      (() => device.upload(new Float32Array(1000)))();
      assertEqual([live.size], [1], "buffers");
      for (let tries = 0; live.size > 0 && tries < 100; tries++) {
        globalThis.gc();
        await new Promise((wake) => setTimeout(wake, 20));
      }
      assertEqual([live.size], [0], "buffers");
    }),
};

/** The glue offers the running instance's exports to a second part. */
async function wasmExports() {
  const { name } = performance.getEntriesByType("resource").find((entry) => /\/core-\w+\.js$/.test(entry.name));
  let exports;
  function note(_original, _module, { first }) {
    exports = first;
    return { exports: {} };
  }
  await intercept(WebAssembly, "instantiate", note, (await import(name)).addPart);
  return exports;
}
