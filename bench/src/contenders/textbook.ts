// Drives textbook.wgsl with no waste on the host: one pass, one bind group, and uniforms written once.

import type { Contender } from "../page/contender.ts";
import code from "./textbook.wgsl";
import { destroyAll, read, requestAdapter, storageBuffer } from "./webgpu.ts";

const TILE = 256;
const UNIFORM_STRIDE = 256;

export async function open(): Promise<Contender> {
  const device = await (await requestAdapter()).requestDevice();
  const bindings: GPUBufferBindingLayout[] = [
    { type: "read-only-storage" },
    { type: "storage" },
    { type: "uniform", hasDynamicOffset: true },
  ];
  const groupLayout = device.createBindGroupLayout({
    entries: bindings.map((buffer, binding) => ({ binding, buffer, visibility: GPUShaderStage.COMPUTE })),
  });
  const layout = device.createPipelineLayout({ bindGroupLayouts: [groupLayout] });
  const module = device.createShaderModule({ code });
  const [sortTiles, mergeAcrossTiles, finishMerge] = await Promise.all(
    ["sort_tiles", "merge_across_tiles", "finish_merge"].map((entryPoint) =>
      device.createComputePipelineAsync({ layout, compute: { module, entryPoint } }),
    ),
  );

  return {
    async sort(_work, keys) {
      const steps = [{ pipeline: sortTiles, run: 0, distance: 0 }];
      for (let run = 2 * TILE; run <= keys.length; run *= 2) {
        for (let distance = run / 2; distance >= TILE; distance /= 2) {
          steps.push({ pipeline: mergeAcrossTiles, run, distance });
        }
        steps.push({ pipeline: finishMerge, run, distance: 0 });
      }
      const input = storageBuffer(device, keys.byteLength);
      const out = storageBuffer(device, keys.byteLength);
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
      const uniforms = device.createBuffer({ size: steps.length * UNIFORM_STRIDE, usage });
      device.queue.writeBuffer(input, 0, keys);
      for (const [i, { run, distance }] of steps.entries()) {
        device.queue.writeBuffer(uniforms, i * UNIFORM_STRIDE, Uint32Array.of(run, distance));
      }
      const resources = [{ buffer: input }, { buffer: out }, { buffer: uniforms, size: 8 }];
      const group = device.createBindGroup({
        layout: groupLayout,
        entries: resources.map((resource, binding) => ({ binding, resource })),
      });

      return {
        async run(calls) {
          for (let call = 0; call < calls; call++) {
            const encoder = device.createCommandEncoder();
            const pass = encoder.beginComputePass();
            for (const [i, { pipeline }] of steps.entries()) {
              pass.setPipeline(pipeline);
              pass.setBindGroup(0, group, [i * UNIFORM_STRIDE]);
              pass.dispatchWorkgroups(keys.length / TILE);
            }
            pass.end();
            device.queue.submit([encoder.finish()]);
          }
          await device.queue.onSubmittedWorkDone();
        },
        readKeys: async () => new Uint32Array(await read(device, out)),
        dispose: () => destroyAll([input, out, uniforms]),
      };
    },
  };
}
