import type { CoreDevice } from "#wasm/core";
import { copyArgument } from "./copy.ts";
import { guard, guardAsync } from "./error.ts";
import { expose } from "./expose.ts";
import type { Plan, Snapshot } from "./graph.ts";
import type { Bundle, Kernel } from "./kernel-types.ts";
import { loadModule } from "./load-module.ts";
import type { Operations } from "./operations.ts";
import type { DeviceArray, DeviceInfo, DeviceOptions, Numbers, TuningProfile, Wide } from "./types.ts";
import { loadLaterPart, loadWasm } from "./wasm.ts";

/**
 * A GPU, or the CPU in its place. Arguments are read before a call returns, and a result lives where the inputs live.
 * Calls on DeviceArrays in a row share submissions. Once `gpuDevice` has been given or read, each is on the GPU's queue
 * when it returns.
 */
export interface Device extends Operations {
  readonly info: DeviceInfo;
  /** The kernels in use. */
  readonly profile: TuningProfile;
  /**
   * For a renderer to share; undefined on the CPU backend. Once it has been exposed, only `destroy` frees it. It is
   * not enumerable, so spreading or logging the device does not expose it.
   */
  readonly gpuDevice: GPUDevice | undefined;
  upload<T extends Numbers | Wide>(data: T): DeviceArray<T>;
  /** These two fetch the compiler where they need it, so that no later call waits for a download. */
  kernel(bundle: Bundle): Promise<Kernel>;
  plan(snapshot: Snapshot): Promise<Plan>;
  /**
   * Lets the calls that `calls` makes before it returns share a submission, even where `gpuDevice` is shared.
   * They are on the queue when `batch` returns.
   */
  batch<R>(calls: () => R): R;
  /** Resolves when all earlier work is done. Rejects with a failure of that work that no other call has reported. */
  finish(): Promise<void>;
  /** Tries every policy on this GPU for a few seconds. Give the result to `openDevice`; this device stays as it is. */
  tune(): Promise<TuningProfile>;
  destroy(): void;
}

/** Asks for the high-performance adapter, and where there is none, for one in compatibility mode. */
export function openDevice(options?: DeviceOptions): Promise<Device> {
  return guardAsync(async () => {
    // The wasm may take a while to arrive, and arguments are read before the call returns.
    const read = copyArgument(options);
    const wasm = await loadWasm();
    return wrap(await wasm.openDevice(read), wasm.operations());
  });
}

async function loadWithWasm<M>(what: string, loading: Promise<M>): Promise<M> {
  return (await Promise.all([loadModule(what, loading), loadLaterPart()]))[0];
}

function wrap(core: CoreDevice, operations: string[]): Device {
  const describe = () => ({ info: Object.freeze(core.info()), profile: Object.freeze(core.profile()) });
  let described = describe();
  function current(): typeof described {
    if (described.info.portableReason === undefined && core.hasFallenBack()) described = describe();
    return described;
  }
  const calls = operations.map((name, index) => [
    name,
    (first: unknown, second: unknown, third: unknown) => guardAsync(() => core.call(index, first, second, third)),
  ]);
  const device: Device = {
    get info() {
      return current().info;
    },
    get profile() {
      return current().profile;
    },
    get gpuDevice() {
      return expose(core.gpuDevice(), core);
    },
    ...(Object.fromEntries(calls) as Operations),
    upload: (data) => guard(() => core.upload(data)),
    kernel: (bundle) =>
      guardAsync(async () => {
        const read = copyArgument(bundle);
        return (await loadWithWasm("custom kernels", import("./kernel.ts"))).makeKernel(core, read);
      }),
    plan: (snapshot) =>
      guardAsync(async () => (await loadWithWasm("task graphs", import("./plan.ts"))).makePlan(core, snapshot)),
    batch: (calls) => core.batch(calls),
    finish: () => guardAsync(() => core.finish()),
    tune: () => guardAsync(() => loadLaterPart().then(() => core.tune())),
    destroy: () => guard(() => core.destroy()),
  };
  return Object.defineProperty(device, "gpuDevice", { enumerable: false });
}
