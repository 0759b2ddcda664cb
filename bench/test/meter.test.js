import assert from "node:assert/strict";
import { test } from "node:test";
import { Meter } from "../src/contenders/meter.ts";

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
