// TensorFlow.js. Tensors stay on the backend, and a disposed result's buffer goes back to its pool.

import type { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import type { Contender } from "../page/contender.ts";
import type { Floats } from "../page/inputs.ts";

export async function openWebGpu(): Promise<Contender> {
  await import("@tensorflow/tfjs-backend-webgpu");
  return open("webgpu", async () => {
    const backend = tf.backend() as WebGPUBackend;
    // Submits what the backend has deferred. `data()` would too, but would charge it for a read-back.
    backend.ensureCommandEncoderReady();
    backend.endComputePassEncoder();
    backend.submitQueue();
    await backend.queue.onSubmittedWorkDone();
  });
}

export async function openWasm(): Promise<Contender> {
  const { setWasmPaths } = await import("@tensorflow/tfjs-backend-wasm");
  setWasmPaths(new URL(".", import.meta.url).href);
  tf.env().set("WASM_HAS_SIMD_SUPPORT", true);
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
  return open("wasm");
}

async function open(backend: string, finish?: () => Promise<void>): Promise<Contender> {
  tf.enableProdMode();
  if (!(await tf.setBackend(backend))) throw new Error(`TensorFlow.js could not start its ${backend} backend`);

  return {
    async product({ m, n, k }) {
      let operands: tf.Tensor[] = [];
      let result: tf.Tensor | undefined;
      return {
        load(a, b) {
          tf.dispose(operands);
          operands = [tf.tensor2d(a, [m, k]), tf.tensor2d(b, [k, n])];
        },
        async run(calls) {
          for (let call = 0; call < calls; call++) {
            result?.dispose();
            result = tf.matMul(operands[0], operands[1]);
          }
          await finish?.();
        },
        read: async () => (await result?.data()) as Floats,
        dispose: () => tf.dispose([operands, result]),
      };
    },
  };
}
