// worker.js: races, off the page's thread.
import type { CoreShare } from "#wasm/compare";
import { compareOn, sweepIn } from "../compare/index.ts";
import { loadComparison, loaderFor } from "../compare/wasm.ts";
import { KEY_ARRAYS } from "../jobs/baselines.ts";
import type { Workload } from "../jobs/types.ts";
import type { RaceWork } from "./protocol.ts";
import { heed, onProgress, surroundings } from "./racing.ts";
import { serve } from "./serve.ts";

let share: CoreShare | undefined;

const operations: RaceWork = {
  compare: async (options) => (await compareOn({ ...options, onProgress }, undefined, surroundings())).report,
  sweep: (options) => sweepIn({ ...options, onProgress }, surroundings()),

  async compareOwn(options, inputs) {
    const types = Object.keys(KEY_ARRAYS) as Workload["keys"][];
    const keys = types.find((type) => inputs[0] instanceof KEY_ARRAYS[type]) ?? "f32";
    const bits = inputs.map(({ buffer }) => new Uint32Array(buffer));
    const { report, answer } = await compareOn({ ...options, keys, onProgress }, bits, surroundings());
    return { report, result: answer && new KEY_ARRAYS[keys](answer.buffer) };
  },

  async join() {
    await loadComparison();
  },

  async loadShare({ job, size, workload, sides, inputs }, index, count) {
    const { CoreShare } = await loaderFor(workload.keys)();
    share?.free();
    share = undefined;
    share = new CoreShare({ job, size, ...workload, ...sides }, inputs, index, count);
    return inputs;
  },

  runShare: async (spare) => (share as CoreShare).run(spare) as Uint32Array<ArrayBuffer>,
};

serve(operations, heed);
