// worker.js: does what protocol.ts lists, off the page's thread.
import type { CoreShare } from "#wasm/compare";
import { KEY_ARRAYS } from "../compare/baselines.ts";
import { compare, compareOn, setVisible, sweep } from "../compare/index.ts";
import type { CompareOptions, Workload } from "../compare/types.ts";
import { loadComparison } from "../compare/wasm.ts";
import { openDevice } from "../library/device.ts";
import { asCrossoverError } from "../library/error.ts";
import { lazyWasm } from "../library/fetch-wasm.ts";
import type { Operations, Reply, Request } from "./protocol.ts";

const loadFiles = lazyWasm({
  url: () => new URL("./gpu-crossover-files_bg.wasm", import.meta.url),
  importGlue: () => import("#wasm/files"),
});

const reply = (message: Reply, transfer: Transferable[] = []): void => postMessage(message, { transfer });
const onProgress = (value: unknown): void => reply({ kind: "progress", value });

let share: CoreShare | undefined;

const operations: Operations = {
  compare: (options) => compare({ ...options, onProgress }),
  sweep: (options) => sweep({ ...options, onProgress }),

  async compareOwn(job, tables, profile) {
    const [a, b] = tables;
    const keys =
      (Object.keys(KEY_ARRAYS) as Workload["keys"][]).find((type) => a.data instanceof KEY_ARRAYS[type]) ?? "f32";
    const shape: Partial<CompareOptions> = job === "sort" ? { keys } : { m: a.rows, n: b.cols, k: a.cols };
    const inputs = tables.map(({ data }) => new Uint32Array(data.buffer));
    const { report, answer } = await compareOn({ job, size: a.rows, ...shape, profile, onProgress }, inputs);
    return {
      report,
      result: answer && { rows: a.rows, cols: b?.cols ?? 1, data: new KEY_ARRAYS[keys](answer.buffer) },
    };
  },

  async tune() {
    const device = await openDevice({ backend: "webgpu" });
    return device.tune().finally(() => device.destroy());
  },

  async readFile(file, { matrix, column, decimalComma }) {
    const [files, bytes] = await Promise.all([loadFiles(), file.arrayBuffer()]);
    return files.read(new Uint8Array(bytes), matrix, column, decimalComma);
  },

  async writeFile(data, cols, format) {
    const bytes = (await loadFiles()).write(data, cols, format === "npy") as Uint8Array<ArrayBuffer>;
    return new Blob([bytes], { type: format === "npy" ? "application/octet-stream" : "text/csv" });
  },

  async loadShare({ job, size, workload, sides, inputs }, index, count) {
    const { CoreShare } = await loadComparison();
    share?.free();
    share = undefined;
    share = new CoreShare({ job, size, ...workload, ...sides }, inputs, index, count);
  },

  runShare: async (spare) => (share as CoreShare).run(spare) as Uint32Array<ArrayBuffer>,
};

function fail(thrown: unknown): void {
  const { code, message } = asCrossoverError(thrown);
  reply({ kind: "failed", code, message });
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  if ("open" in data) return setVisible(data.open);
  const operation = operations[data.name] as (...args: unknown[]) => Promise<unknown>;
  operation(...data.args)
    .then((value) => reply({ kind: "done", value }, value instanceof Uint32Array ? [value.buffer] : []))
    .catch(fail);
});
// A trap in the wasm comes this way, and leaves its call pending for ever.
addEventListener("unhandledrejection", (event) => fail(event.reason));
reply({ kind: "ready" });
