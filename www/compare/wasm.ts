import { CrossoverError, type ErrorCode } from "../library/error.ts";
import { lazyPart, lazyWasm } from "../library/fetch-wasm.ts";

/** Fetches the comparison's wasm on first use. */
export const loadComparison: () => Promise<typeof import("#wasm/compare")> = lazyWasm({
  file: "gpu-crossover-compare_bg.wasm",
  relaxedFile: "gpu-crossover-compare-relaxed_bg.wasm",
  importGlue: () => import("#wasm/compare"),
  prepare: (glue, relaxed) =>
    glue.connect({ error: (code: ErrorCode, message: string) => new CrossoverError(code, message) }, relaxed),
});

/** The same, with the code behind its `sweep` and its `raceCustom`. */
export const loadSweeping = lazyPart("gpu-crossover-sweep_bg.wasm", loadComparison);

/** What a race of such keys needs. Only a reader's own have 64 bits. */
export const loaderFor = (keys: unknown): typeof loadComparison =>
  typeof keys === "string" && keys.endsWith("64") ? loadSweeping : loadComparison;
