// Fetched with the first plan. Only a graph with a custom kernel or a plain loop fetches a compiler.
import type { CoreDevice } from "#wasm/core";
import { asCrossoverError, CrossoverError, guard, guardAsync } from "./error.ts";
import { type Plan, type Profile, type Snapshot, type Step, snapshots } from "./graph.ts";
import { loadModule } from "./load-module.ts";
import { nextTask } from "./next-task.ts";
import { strict } from "./strays.ts";

/** Gives each step that is a plain loop its `function`. */
async function withFunctions(steps: Step[]): Promise<object[]> {
  const isLoop = (step: Step) => step.call === "task" && typeof step.task === "function";
  if (!steps.some(isLoop)) return steps;
  const { loadReader } = await loadModule("plain loops", import("./loops/loop.ts"));
  const read = await loadReader();
  return steps.map((step) => {
    if (step.call !== "task" || !isLoop(step)) return step;
    try {
      return { ...step, function: read(step.task) };
    } catch (thrown) {
      const { code, message } = asCrossoverError(thrown);
      throw new CrossoverError(code, `in task "${step.name}", ${message}`);
    }
  });
}

export async function makePlan(device: CoreDevice, snapshot: Snapshot): Promise<Plan> {
  const steps = snapshots.find(snapshot);
  if (!steps) {
    const found = Object(snapshot) === snapshot ? `of type ${snapshot.constructor?.name}` : String(snapshot);
    throw new CrossoverError(
      "invalid-argument",
      `snapshot is ${found}; expected what a TaskGraph's snapshot() returns`,
    );
  }
  const bundles = steps.flatMap((step) =>
    step.call === "task" && typeof step.task !== "function" && step.task?.op === "kernel" ? [step.task.bundle] : [],
  );
  const kernels = bundles.length > 0 ? await loadModule("custom kernels", import("./kernel.ts")) : undefined;
  const tools = await kernels?.loadTools(device, bundles);
  const core = device.plan(await withFunctions(steps), tools);
  let pending: Promise<Profile> | undefined;
  /** Several results may arrive at once, so an execution holds back its own until the last one's has been seen. */
  async function execute(): Promise<Profile> {
    const running: Promise<Profile> = core.execute(pending?.then(nextTask, nextTask));
    pending = running;
    try {
      return await running;
    } finally {
      if (pending === running) pending = undefined;
    }
  }
  return {
    execute: strict("execute", guardAsync, execute),
    upload: (...arrays) => guard(() => core.upload(arrays)),
    download: (...arrays) => guardAsync(() => core.download(arrays)),
    destroy: () => guard(() => core.destroy()),
  };
}
