// An idle GPU drops its clock, to a sixth on an H200, and can take seconds of load to raise it again. Checking a result
// leaves it idle, so each timing first waits until a fixed load runs at full speed.

import { requestAdapter, storageBuffer } from "../contenders/webgpu.ts";

const LOAD = `@group(0) @binding(0) var<storage, read_write> sink: array<f32>;
@compute @workgroup_size(256) fn main(@builtin(local_invocation_index) thread: u32) {
  var x = vec4f(sink[thread]);
  for (var i = 0; i < 4096; i++) { x = fma(x, x, vec4f(0.1, 0.2, 0.15, 0.05)); }
  if x.x + x.y + x.z + x.w == 9.0 { sink[thread] = x.x; }
}`;
const PROBE_MS = 10;
const FULL_SPEED = 0.7;
const PATIENCE_MS = 10_000;

/** Returns a function that loads the GPU until it is as fast as it has been, or patience runs out. */
export async function openThrottle(): Promise<() => Promise<void>> {
  const device = await (await requestAdapter()).requestDevice();
  const module = device.createShaderModule({ code: LOAD });
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
  const entries = [{ binding: 0, resource: { buffer: storageBuffer(device, 1024) } }];
  const bindings = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });

  async function milliseconds(groups: number): Promise<number> {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindings);
    pass.dispatchWorkgroups(256, groups);
    pass.end();
    const start = performance.now();
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
    return performance.now() - start;
  }

  // A new device starts at full clock.
  let groups = 1;
  // The first of two may wait for other work.
  const probe = async () => Math.min(await milliseconds(groups), await milliseconds(groups));
  while ((await probe()) < PROBE_MS) groups *= 2;
  let best = await probe();
  return async () => {
    for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; ) {
      const time = await probe();
      best = Math.min(best, time);
      if (best / time >= FULL_SPEED) return;
      // Opening a device raises the clock sooner than load does.
      (await (await requestAdapter()).requestDevice()).destroy();
    }
  };
}
