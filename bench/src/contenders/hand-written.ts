// The examples as one would write them in WGSL: a thread for each iteration, with no tiles and no workgroup memory.
// A shader binds the function's arrays in order, and then its numbers as one uniform.

import type { Contender } from "../page/contender.ts";
import type { Keys } from "../page/inputs.ts";
import { isArray, type LoopArgument, writtenOf } from "../page/loops.ts";
import type { ExampleName } from "../work.ts";
import blackScholes from "./hand-written/black-scholes.wgsl";
import blur from "./hand-written/blur.wgsl";
import histogram from "./hand-written/histogram.wgsl";
import mandelbrot from "./hand-written/mandelbrot.wgsl";
import matmul from "./hand-written/matmul.wgsl";
import nbody from "./hand-written/nbody.wgsl";
import saxpy from "./hand-written/saxpy.wgsl";
import { destroyAll, read, requestAdapter, storageBuffer } from "./webgpu.ts";

/** As many as gpu-crossover puts in one. */
const DISPATCHES_A_SUBMISSION = 64;

interface Shader {
  code: string;
  /** The sides of a workgroup. The grid has `size` threads along each. */
  group: number[];
  Numbers: Float32ArrayConstructor | Int32ArrayConstructor;
}

const SHADERS: Record<ExampleName, Shader> = {
  saxpy: { code: saxpy, group: [256], Numbers: Float32Array },
  matmul: { code: matmul, group: [16, 16], Numbers: Int32Array },
  nbody: { code: nbody, group: [64], Numbers: Float32Array },
  mandelbrot: { code: mandelbrot, group: [16, 16], Numbers: Int32Array },
  "black-scholes": { code: blackScholes, group: [256], Numbers: Float32Array },
  blur: { code: blur, group: [16, 16], Numbers: Int32Array },
  histogram: { code: histogram, group: [256], Numbers: Int32Array },
};

function uniformsOf(device: GPUDevice, { Numbers }: Shader, given: LoopArgument[]): GPUBuffer[] {
  const numbers = new Numbers(given.filter((argument) => typeof argument === "number"));
  if (numbers.length === 0) return [];
  const buffer = device.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, numbers);
  return [buffer];
}

export async function open(): Promise<Contender> {
  const device = await (await requestAdapter()).requestDevice();
  return {
    async loop(work, given) {
      const shader = SHADERS[work.name as ExampleName];
      const module = device.createShaderModule({ code: shader.code });
      const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
      const own = given.map((host) =>
        isArray(host) ? { host, buffer: storageBuffer(device, host.byteLength) } : host,
      );
      const arrays = own.filter(isArray);
      const buffers = [...arrays.map(({ buffer }) => buffer), ...uniformsOf(device, shader, given)];
      const group = device.createBindGroup({
        layout: pipeline.getBindGroupLayout(0),
        entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
      });
      const [across, down] = shader.group.map((side) => Math.ceil(work.size / side));
      const readBack = async ({ host, buffer }: (typeof arrays)[number]) =>
        new (host.constructor as new (bytes: ArrayBuffer) => Keys)(await read(device, buffer));

      return {
        async run(calls) {
          for (let left = calls; left > 0; left -= DISPATCHES_A_SUBMISSION) {
            const encoder = device.createCommandEncoder();
            const pass = encoder.beginComputePass();
            pass.setPipeline(pipeline);
            pass.setBindGroup(0, group);
            for (let i = 0; i < Math.min(left, DISPATCHES_A_SUBMISSION); i++) pass.dispatchWorkgroups(across, down);
            pass.end();
            device.queue.submit([encoder.finish()]);
          }
          await device.queue.onSubmittedWorkDone();
        },
        reset() {
          for (const { host, buffer } of arrays) device.queue.writeBuffer(buffer, 0, host);
        },
        read: () => Promise.all(writtenOf(work, own).map(readBack)),
        dispose: () => destroyAll(buffers),
      };
    },
  };
}
