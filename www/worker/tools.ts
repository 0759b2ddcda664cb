// tools-worker.js: tunes, and reads and writes files. It is apart from worker.js, so that a race fetches none of this.
import { openDevice } from "../library/device.ts";
import { lazyWasm } from "../library/fetch-wasm.ts";
import type { ToolWork } from "./protocol.ts";
import { serve } from "./serve.ts";

const loadFiles = lazyWasm({ file: "gpu-crossover-files_bg.wasm", importGlue: () => import("#wasm/files") });

const operations: ToolWork = {
  async tune() {
    const device = await openDevice({ backend: "webgpu" });
    return device.tune().finally(() => device.destroy());
  },

  async readFile(file, { matrix, column, choices }) {
    const [files, bytes] = await Promise.all([loadFiles(), file.arrayBuffer()]);
    return files.read(new Uint8Array(bytes), matrix, column, choices);
  },

  async writeFile(data, cols, format) {
    const bytes = (await loadFiles()).write(data, cols, format === "npy") as Uint8Array<ArrayBuffer>;
    return new Blob([bytes], { type: format === "npy" ? "application/octet-stream" : "text/csv" });
  },
};

serve(operations);
