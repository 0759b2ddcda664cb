// ONNX Runtime Web, set up as its docs advise for fixed shapes: tensors bound to GPU buffers, and graph capture.

import * as ort from "onnxruntime-web/webgpu";
import type { Contender } from "../page/contender.ts";
import { fetchBinary } from "./onnx-binary.ts";
import { matMulModel } from "./onnx-model.ts";
import { destroyAll, read, storageBuffer } from "./webgpu.ts";

export async function open(): Promise<Contender> {
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = await fetchBinary("webgpu");
  ort.env.webgpu.powerPreference = "high-performance";

  return {
    async product(work) {
      const { m, n, k } = work;
      const session = await ort.InferenceSession.create(matMulModel(work), {
        executionProviders: [{ name: "webgpu", validationMode: "disabled" }],
        preferredOutputLocation: "gpu-buffer",
        enableGraphCapture: true,
      });
      const device = await ort.env.webgpu.device;
      const matrix = (rows: number, cols: number) => {
        const buffer = storageBuffer(device, Math.ceil((rows * cols) / 4) * 16);
        return ort.Tensor.fromGpuBuffer(buffer, { dataType: "float32", dims: [rows, cols] });
      };
      const [a, b, c] = [matrix(m, k), matrix(k, n), matrix(m, n)];

      return {
        load(aValues, bValues) {
          device.queue.writeBuffer(a.gpuBuffer, 0, aValues);
          device.queue.writeBuffer(b.gpuBuffer, 0, bValues);
        },
        async run(calls) {
          // A session takes one run at a time. It resolves once the work is submitted.
          for (let call = 0; call < calls; call++) await session.run({ a, b }, { c });
          await device.queue.onSubmittedWorkDone();
        },
        read: async () => new Float32Array(await read(device, c.gpuBuffer, 4 * m * n)),
        async dispose() {
          await session.release();
          destroyAll([a.gpuBuffer, b.gpuBuffer, c.gpuBuffer]);
        },
      };
    },
  };
}
