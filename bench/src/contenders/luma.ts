// @luma.gl/gpgpu, on a device with every feature and limit, so that it can use subgroups. It sorts only pairs of u32,
// and has no product and no top k.

import { Buffer } from "@luma.gl/core";
import { backendRegistry, GPUDataEvaluator, gather } from "@luma.gl/gpgpu";
import { GPUCommandGraph, GPUScan, GPUSort, type GraphDataView } from "@luma.gl/gpgpu/gpu-core";
import * as backend from "@luma.gl/gpgpu/webgpu";
import { type WebGPUDevice, webgpuAdapter } from "@luma.gl/webgpu";
import type { Contender, Job } from "../page/contender.ts";
import { blankLike, type SortKeys } from "../page/inputs.ts";
import { destroyAll, inSubmissions } from "./webgpu.ts";

type Operation = { addToGraph(graph: GPUCommandGraph): void };

async function read(buffer: Buffer, length = buffer.byteLength / 4): Promise<Uint32Array<ArrayBuffer>> {
  const bytes = await buffer.readAsync(0, 4 * length);
  return new Uint32Array(bytes.buffer as ArrayBuffer, bytes.byteOffset, length);
}

export async function open(): Promise<Contender> {
  const device: WebGPUDevice = await webgpuAdapter.create({
    featureLevel: "max",
    powerPreference: "high-performance",
    debug: false,
  });
  backendRegistry.add("webgpu", backend);
  const finish = () => device.handle.queue.onSubmittedWorkDone();
  const usage = Buffer.STORAGE | Buffer.COPY_SRC | Buffer.COPY_DST;
  const upload = (data: SortKeys) => device.createBuffer({ data, usage });

  /** A graph of one operation, compiled once. */
  function compile(buffers: Buffer[], operation: (views: GraphDataView<"uint32">[]) => Operation): Job {
    const graph = new GPUCommandGraph(device);
    const views = buffers.map((buffer, i) => {
      const handle = graph.importBuffer({ id: `array ${i}`, byteLength: buffer.byteLength, usage }, buffer);
      return graph.createDataView(handle, { format: "uint32", length: buffer.byteLength / 4 });
    });
    operation(views).addToGraph(graph);
    const compiled = graph.compile();
    return {
      async run(calls) {
        inSubmissions(
          calls,
          () => compiled.encode(device.commandEncoder, { parameters: undefined }),
          () => device.submit(),
        );
        await finish();
      },
      dispose: () => destroyAll([compiled, ...buffers]),
    };
  }

  return {
    async sort({ bits }, hostKeys, hostValues) {
      const buffers = [hostKeys, hostValues, blankLike(hostKeys), blankLike(hostValues)].map(upload);
      const job = compile(
        buffers,
        ([keys, values, outputKeys, outputValues]) =>
          new GPUSort({ keys, values, outputKeys, outputValues, keyBits: bits }),
      );
      return { ...job, readKeys: () => read(buffers[2]), readValues: () => read(buffers[3]) };
    },

    async scan(data) {
      const buffers = [data, blankLike(data)].map(upload);
      const job = compile(buffers, ([input, output]) => new GPUScan({ input, output }));
      return { ...job, clear: () => buffers[1].write(blankLike(data)), read: () => read(buffers[1]) };
    },

    async gather(hostData, hostIndices) {
      const [data, indices] = [hostData, hostIndices].map((array) => GPUDataEvaluator.fromArray(array, {}));
      let result = gather(indices, data);
      return {
        async run(calls) {
          for (let call = 0; call < calls; call++) {
            // Its buffer goes back to the pool, for the next.
            result.destroy();
            result = gather(indices, data);
            await result.evaluate(device);
          }
          await finish();
        },
        clear: () => result.buffer.write(blankLike(hostIndices)),
        read: () => read(result.buffer, hostIndices.length),
        dispose: () => destroyAll([result, data, indices]),
      };
    },
  };
}
