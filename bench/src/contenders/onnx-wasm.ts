// ONNX Runtime Web on the CPU. B is the model's weights, so it is packed once and not copied in at each call.

import * as ort from "onnxruntime-web/wasm";
import type { Contender } from "../page/contender.ts";
import type { Floats } from "../page/inputs.ts";
import { fetchBinary } from "./onnx-binary.ts";
import { matMulModel } from "./onnx-model.ts";

export async function open(): Promise<Contender> {
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = await fetchBinary("wasm");
  const options = { executionProviders: ["wasm"], enableCpuMemArena: true, enableMemPattern: true };

  return {
    async product(work) {
      let feeds: ort.InferenceSession.FeedsType = {};
      let weights: Floats | undefined;
      let session: ort.InferenceSession | undefined;
      let result: ort.Tensor | undefined;
      return {
        load(a, b) {
          feeds = { a: new ort.Tensor(a, [work.m, work.k]) };
          weights = b;
        },
        async run(calls) {
          if (weights || !session) {
            await session?.release();
            session = await ort.InferenceSession.create(matMulModel(work, weights), options);
            weights = undefined;
          }
          for (let call = 0; call < calls; call++) result = (await session.run(feeds)).c;
        },
        read: async () => result?.data as Floats,
        dispose: () => session?.release(),
      };
    },
  };
}
