import type { CoreArray } from "#wasm/core";
import { arrayCores, ResidentArray } from "./array.ts";
import { CrossoverError, type ErrorCode } from "./error.ts";
import { lazyPart, lazyWasm } from "./fetch-wasm.ts";

/** Fetches the core wasm on first use. */
export const loadWasm: () => Promise<typeof import("#wasm/core")> = lazyWasm({
  file: "gpu-crossover_bg.wasm",
  relaxedFile: "gpu-crossover-relaxed_bg.wasm",
  importGlue: () => import("#wasm/core"),
  prepare(core, relaxed) {
    const hooks = {
      error: (code: ErrorCode, message: string) => new CrossoverError(code, message),
      wrapArray: (array: CoreArray) => new ResidentArray(array),
      shareArray: (value: unknown) => arrayCores.find(value)?.share(),
    };
    core.connect(hooks, relaxed);
  },
});

/** Fetches the code of task graphs, custom kernels, plain loops and the tuner, whose exports are missing until then. */
export const loadLaterPart = lazyPart("gpu-crossover-graph_bg.wasm", loadWasm);
