// TensorFlow.js. Tensors stay on the GPU, and a disposed result's buffer goes back to its pool.

import type { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import type { Contender } from "../page/contender.ts";
import type { Floats } from "../page/inputs.ts";

export async function open(): Promise<Contender> {
  tf.enableProdMode();
  if (!(await tf.setBackend("webgpu"))) throw new Error("TensorFlow.js could not start its WebGPU backend");
  const backend = tf.backend() as WebGPUBackend;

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
          // Submits what the backend has deferred. `data()` would too, but would charge it for a read-back.
          backend.ensureCommandEncoderReady();
          backend.endComputePassEncoder();
          backend.submitQueue();
          await backend.queue.onSubmittedWorkDone();
        },
        read: async () => (await result?.data()) as Floats,
        dispose: () => tf.dispose([operands, result]),
      };
    },
  };
}
