// worker.js: races, off the page's thread.
import type { CoreShare } from "#wasm/compare";
import { compareOn, setVisible, sweepIn } from "../compare/index.ts";
import { memoryBudget, type Surroundings } from "../compare/surroundings.ts";
import { loadComparison } from "../compare/wasm.ts";
import { KEY_ARRAYS } from "../jobs/baselines.ts";
import type { Workload } from "../jobs/types.ts";
import type { Conditions, RaceWork } from "./protocol.ts";
import { reply, serve } from "./serve.ts";
import { askForMember } from "./start.ts";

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
    const { CoreShare } = await loadComparison();
    share?.free();
    share = undefined;
    share = new CoreShare({ job, size, ...workload, ...sides }, inputs, index, count);
    return inputs;
  },

  runShare: async (spare) => (share as CoreShare).run(spare) as Uint32Array<ArrayBuffer>,
};

serve(operations, (notice) => {
  if ("open" in notice) setVisible(notice.open);
  else conditions = notice.conditions;
});
