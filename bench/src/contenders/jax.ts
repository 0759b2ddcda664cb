// jax-js, under jit. Its arrays are lazy: nothing runs until blockUntilReady.

import { blockUntilReady, defaultDevice, init, jit, numpy as np, tree } from "@jax-js/jax";
import type { Contender } from "../page/contender.ts";
import type { Floats } from "../page/inputs.ts";

/** Results awaited together, which shares the wait among them. Its pool keeps as many buffers of one size. */
const IN_FLIGHT = 64;
const IN_FLIGHT_BYTES = 2 ** 29;

export async function open(backend: "webgpu" | "wasm"): Promise<Contender> {
  if (!(await init(backend)).includes(backend)) throw new Error(`jax-js could not start its ${backend} backend`);
  defaultDevice(backend);
  const multiply = jit((a: np.Array, b: np.Array) => np.matmul(a, b));

  return {
    async product({ m, n, k }) {
      // The CPU has no wait to share, and one reused result stays in its cache.
      const group = backend === "wasm" ? 1 : Math.min(IN_FLIGHT, Math.ceil(IN_FLIGHT_BYTES / (4 * m * n)));
      let operands: np.Array[] = [];
      let results: np.Array[] = [];
      return {
        load(a, b) {
          tree.dispose(operands);
          operands = [np.array(a, { shape: [m, k] }), np.array(b, { shape: [k, n] })];
        },
        async run(calls) {
          for (let left = calls; left > 0; left -= group) {
            tree.dispose(results);
            results = Array.from({ length: Math.min(left, group) }, () => multiply(operands[0].ref, operands[1].ref));
            await blockUntilReady(results);
          }
        },
        read: async () => (await results[results.length - 1].ref.data()) as Floats,
        dispose: () => tree.dispose([...operands, ...results]),
      };
    },
  };
}
