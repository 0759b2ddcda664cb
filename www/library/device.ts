import type { CoreDevice } from "#wasm/core";
import { askAhead, withdraw, yieldTo } from "./ahead.ts";
import { copyArgument } from "./copy.ts";
import { guard, guardAsync } from "./error.ts";
import { disown, expose } from "./expose.ts";
import type { Plan, Snapshot } from "./graph.ts";
import type { Bundle, Kernel } from "./kernel-types.ts";
import { loadModule } from "./load-module.ts";
import type { Loop, LoopArgument, LoopSource } from "./loops/types.ts";
import type { Operations } from "./operations.ts";
import { callsOn } from "./repeats.ts";
import { refuseStrays, strict } from "./strays.ts";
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
  zeros<T extends Numbers | Wide>(type: new (length: number) => T, length: number): DeviceArray<T>;
  /**
   * The caller's buffer, with no copy. `length` defaults to all of it. `destroy` leaves it alive. A usage that a call
   * needs and the buffer lacks is named.
   */
  wrap<T extends Numbers | Wide>(buffer: GPUBuffer, type: new (length: number) => T, length?: number): DeviceArray<T>;
  /**
   * The calls on DeviceArrays that `calls` makes before it returns go into the caller's encoder, and run when the caller
   * submits it. One that cannot be recorded is refused.
   */
  record<R>(encoder: GPUCommandEncoder, calls: () => R): R;
  /** These three fetch a compiler where they need it, so that no later call waits for a download. */
  kernel(bundle: Bundle): Promise<Kernel>;
  plan(snapshot: Snapshot): Promise<Plan>;
  /** Compiles a plain JavaScript function, or its source. */
  parallel<A extends LoopArgument[]>(source: LoopSource<A>): Promise<Loop<A>>;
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
export function openDevice(options?: DeviceOptions): Promise<Device>;
export function openDevice(...given: [DeviceOptions?]): Promise<Device> {
  return guardAsync(async () => {
    refuseStrays(undefined, "openDevice", 1, given);
    // The wasm may take a while to arrive, and arguments are read before the call returns.
    const read = copyArgument(given[0]);
    const requests = askAhead(read);
    let device: Device | undefined;
    try {
      const [wasm] = await Promise.all([loadWasm(), yieldTo(requests)]);
      device = wrap(await wasm.openDevice(read, requests.adapter, requests.device), wasm.operations());
      disown(read?.gpuDevice);
      return device;
    } finally {
      if (device?.info.backend !== "webgpu") withdraw(requests);
    }
  });
}

async function loadWithWasm<M>(what: string, loading: Promise<M>): Promise<M> {
  return (await Promise.all([loadModule(what, loading), loadLaterPart()]))[0];
}

/** For the calls that take a function: what that throws is the user's own. */
const unguarded = (call: () => unknown) => call();

function wrap(core: CoreDevice, operations: [name: string, takes: number][]): Device {
  const describe = () => ({ info: Object.freeze(core.info()), profile: Object.freeze(core.profile()) });
  let described = describe();
  function current(): typeof described {
    if (described.info.portableReason === undefined && core.hasFallenBack()) described = describe();
    return described;
  }
  const callCore = callsOn(core);
  // One that waits for its kernels to compile is not on the GPU's queue yet.
  let hostCalls: Promise<void> | undefined;
  function track<R>(result: R): R {
    if (result instanceof Promise) hostCalls = Promise.allSettled([hostCalls, result]).then(() => {});
    return result;
  }
  const calls = operations.map(([name, takes], index) => [
    name,
    strict(
      name,
      guardAsync,
      (...given) => track(callCore([index, given[0], given[1], given[2]], given[takes - 1])),
      takes,
    ),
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
    upload: strict("upload", guard, (data: unknown) => core.upload(data)),
    zeros: strict("zeros", guard, (type: unknown, length: number) => core.zeros(type, length)),
    wrap: strict("wrap", guard, (buffer: GPUBuffer, type: unknown, length?: number) => {
      const array = core.wrap(buffer, type, length);
      disown(buffer);
      return array;
    }),
    record: strict("record", unguarded, (encoder: unknown, calls: unknown) => core.record(encoder, calls)),
    kernel: strict("kernel", guardAsync, async (bundle: Bundle) => {
      const read = copyArgument(bundle);
      return (await loadWithWasm("custom kernels", import("./kernel.ts"))).makeKernel(core, read);
    }),
    plan: strict("plan", guardAsync, async (snapshot: Snapshot) =>
      (await loadWithWasm("task graphs", import("./plan.ts"))).makePlan(core, snapshot),
    ),
    parallel: strict("parallel", guardAsync, async (source: unknown) =>
      (await loadWithWasm("plain loops", import("./loops/loop.ts"))).makeLoop(core, source, track),
    ),
    batch: strict("batch", unguarded, (calls: unknown) => core.batch(calls)),
    finish: () => guardAsync(async () => void (await Promise.all([core.finish(), hostCalls]))),
    tune: strict("tune", guardAsync, () => {
      core.checkNotRecording("tune");
      return loadLaterPart().then(() => core.tune());
    }),
    destroy: () => guard(() => core.destroy()),
  };
  return Object.defineProperty(device, "gpuDevice", { enumerable: false });
}
