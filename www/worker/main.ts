// worker.js: does what protocol.ts lists, off the page's thread.
import type { CoreShare } from "#wasm/compare";
import { compareOn, setVisible, sweepIn } from "../compare/index.ts";
import { memoryBudget, type Surroundings } from "../compare/surroundings.ts";
import { loadComparison } from "../compare/wasm.ts";
import { KEY_ARRAYS } from "../jobs/baselines.ts";
import type { Workload } from "../jobs/types.ts";
import { openDevice } from "../library/device.ts";
import { asCrossoverError } from "../library/error.ts";
import { lazyWasm } from "../library/fetch-wasm.ts";
import { type Conditions, type Operations, type Reply, type Request, WATCHED } from "./protocol.ts";
import { askForMember } from "./start.ts";

const loadFiles = lazyWasm({
  url: () => new URL("./gpu-crossover-files_bg.wasm", import.meta.url),
  importGlue: () => import("#wasm/files"),
});

/** Whoever is being served: the page, or the worker whose team this one is in. */
let caller: Pick<MessagePort, "postMessage" | "onmessage"> = self as unknown as MessagePort;
const reply = (message: Reply, transfer: Transferable[] = []): void => caller.postMessage(message, transfer);
const onProgress = (value: unknown): void => reply({ kind: "progress", value });

let share: CoreShare | undefined;
let conditions: Conditions | undefined;

const surroundings = (): Surroundings => ({
  memoryBytes: Math.min(memoryBudget(), conditions?.memoryBytes ?? Number.POSITIVE_INFINITY),
  hire: () => askForMember(reply),
  onDismiss: () => reply({ kind: "dismiss" }),
  announce(step) {
    reply({ kind: "alive", step });
    return conditions?.barred.find(({ id, size }) => id === step.id && size <= step.size)?.reason;
  },
});

const operations: Operations = {
  compare: async (options) => (await compareOn({ ...options, onProgress }, undefined, surroundings())).report,
  sweep: (options) => sweepIn({ ...options, onProgress }, surroundings()),

  async compareOwn(options, inputs) {
    const types = Object.keys(KEY_ARRAYS) as Workload["keys"][];
    const keys = types.find((type) => inputs[0] instanceof KEY_ARRAYS[type]) ?? "f32";
    const bits = inputs.map(({ buffer }) => new Uint32Array(buffer));
    const { report, answer } = await compareOn({ ...options, keys, onProgress }, bits, surroundings());
    return { report, result: answer && new KEY_ARRAYS[keys](answer.buffer) };
  },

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

  async join() {
    await loadComparison();
  },

  async loadShare({ job, size, workload, sides, inputs }, index, count) {
    const { CoreShare } = await loadComparison();
    share?.free();
    share = undefined;
    share = new CoreShare({ job, size, ...workload, ...sides }, inputs, index, count);
    return inputs;
  },

  runShare: async (spare) => (share as CoreShare).run(spare) as Uint32Array<ArrayBuffer>,
};

function fail(thrown: unknown): void {
  const { code, message } = asCrossoverError(thrown);
  reply({ kind: "failed", code, message });
}

const buffersOf = (value: unknown): Transferable[] =>
  [value].flat().flatMap((each) => (each instanceof Uint32Array ? [each.buffer] : []));

function handle({ data }: MessageEvent<Request>): void {
  if ("open" in data) setVisible(data.open);
  else if ("conditions" in data) conditions = data.conditions;
  else if ("port" in data) serve(data.port);
  else {
    const pulse = WATCHED.includes(data.name) ? setInterval(() => reply({ kind: "alive" }), 1000) : undefined;
    const operation = operations[data.name] as (...args: unknown[]) => Promise<unknown>;
    operation(...data.args)
      .then((value) => reply({ kind: "done", value }, buffersOf(value)))
      .catch(fail)
      .finally(() => clearInterval(pulse));
  }
}

function serve(line: typeof caller): void {
  caller = line;
  line.onmessage = handle;
  reply({ kind: "ready" });
}

// A trap in the wasm comes this way, and leaves its call pending for ever.
addEventListener("unhandledrejection", (event) => fail(event.reason));
serve(caller);
