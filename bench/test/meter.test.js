import assert from "node:assert/strict";
import { test } from "node:test";
import { contenderOf } from "../src/contenders/crossover.ts";
import { Meter } from "../src/contenders/meter.ts";
import { measure } from "../src/page/measure.ts";
import { sort } from "../src/work.ts";

globalThis.GPUBufferUsage = { MAP_READ: 1, MAP_WRITE: 2, STORAGE: 128 };
globalThis.GPUBuffer = class {
  destroy() {}
};
globalThis.GPUDevice = class {
  createBuffer(descriptor) {
    return Object.assign(new GPUBuffer(), descriptor);
  }
  createBindGroup() {}
  createComputePipeline() {}
  createComputePipelineAsync() {}
};

test("the meter keeps the peak, leaves staging aside, and counts what is created", () => {
  const meter = new Meter();
  const device = new GPUDevice();
  const first = device.createBuffer({ size: 100, usage: GPUBufferUsage.STORAGE });
  device.createBuffer({ size: 20, usage: GPUBufferUsage.STORAGE });
  device.createBuffer({ size: 5000, usage: GPUBufferUsage.MAP_READ }).destroy();
  first.destroy();
  first.destroy();
  device.createBindGroup();
  device.createComputePipeline();
  device.createComputePipelineAsync();
  assert.deepEqual([meter.live, meter.peak, meter.created], [20, 120, [3, 1, 2]]);
});

const allocate = (size) => new GPUDevice().createBuffer({ size, usage: GPUBufferUsage.STORAGE });

/** The usage of a library that holds 64 bytes when opened, and calls `onSort` with the number of earlier sorts. */
async function usageOf(onSort, callsABatch) {
  let sorts = 0;
  const device = {
    upload(data) {
      allocate(data.byteLength);
      const contents = data.slice();
      return { contents, read: async () => contents.slice() };
    },
    async sort(keys, { out }) {
      onSort(sorts++);
      out.contents.set(keys.contents.toSorted());
    },
    batch: (calls) => calls(),
    async finish() {},
    destroy() {},
  };
  const library = { openDevice: async () => allocate(64) && device };
  const contender = contenderOf(library, {}, callsABatch, new Meter());
  return (await measure(contender, sort("sort", 4), { batchMs: 0.01, samples: 1 })).usage;
}

for (const callsABatch of [1, 15]) {
  test(`a first use's trial is not scratch, while kept and remade buffers are, at ${callsABatch} a batch`, async () => {
    const usageAfterTrial = (work) =>
      usageOf((earlier) => {
        if (earlier === 0) allocate(9000).destroy();
        work(earlier);
      }, callsABatch);
    const keep = (earlier) => earlier === 0 && allocate(300);
    const remake = () => allocate(500).destroy();
    const spikeOnce = (earlier) => earlier === 1 && allocate(700).destroy();
    assert.deepEqual(await usageAfterTrial(() => {}), { idle: 64, scratch: 0, created: [0, 0, 0] });
    assert.deepEqual(await usageAfterTrial(keep), { idle: 64, scratch: 300, created: [0, 0, 0] });
    assert.deepEqual(await usageAfterTrial(remake), { idle: 64, scratch: 500, created: [1, 0, 0] });
    assert.deepEqual(await usageAfterTrial(spikeOnce), { idle: 64, scratch: 700, created: [0, 0, 0] });
  });
}
