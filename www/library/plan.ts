// Fetched with the first plan. Only a graph with a custom kernel fetches the compiler.
import type { CoreDevice } from "#wasm/core";
import { CrossoverError, guard, guardAsync } from "./error.ts";
import { lazyWasm } from "./fetch-wasm.ts";
import { type Plan, type Snapshot, snapshots } from "./graph.ts";
import type { KernelMaker } from "./kernel.ts";
import { loadModule } from "./load-module.ts";
import { connect, deviceRuntime } from "./runtime.ts";

const loadPlanner = lazyWasm({
  url: () => new URL("./gpu-crossover-graph_bg.wasm", import.meta.url),
  importGlue: () => import("#wasm/graph"),
  prepare: connect,
});

export async function makePlan(device: CoreDevice, snapshot: Snapshot): Promise<Plan> {
  const steps = snapshots.get(snapshot);
  if (!steps) {
    const found = Object(snapshot) === snapshot ? `of type ${snapshot.constructor?.name}` : String(snapshot);
    throw new CrossoverError(
      "invalid-argument",
      `snapshot is ${found}; expected what a TaskGraph's snapshot() returns`,
    );
  }
  const bundles = steps.flatMap((step) =>
    step.call === "task" && step.task?.op === "kernel" ? [step.task.bundle] : [],
  );
  const [{ CorePlan }, runtime, kernels] = await Promise.all([
    loadPlanner(),
    deviceRuntime(device),
    bundles.length > 0 ? loadKernels(device, bundles) : undefined,
  ]);
  const builtIn = {
    sort: (keys: unknown, options: unknown) => device.sort(keys, options),
    matmul: (a: unknown, b: unknown, options: unknown) => device.matmul(a, b, options),
    compilations: () => device.compilations(),
    calls: () => device.calls(),
  };
  const core = new CorePlan({ ...runtime, ...builtIn, task: kernels?.task }, steps);
  return {
    execute: () => guardAsync(() => core.execute()),
    upload: (...arrays) => guard(() => core.upload(arrays)),
    download: (...arrays) => guardAsync(() => core.download(arrays)),
    destroy: () => guard(() => core.destroy()),
  };
}

async function loadKernels(device: CoreDevice, bundles: unknown[]): Promise<KernelMaker> {
  return (await loadModule("custom kernels", import("./kernel.ts"))).loadKernels(device, bundles);
}
