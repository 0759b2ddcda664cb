import type { CoreDevice } from "#wasm/core";
import type { DeviceArray } from "./array.ts";
import { copyArgument } from "./copy.ts";
import { guard, guardAsync } from "./error.ts";
import { expose } from "./expose.ts";
import type { Plan, Snapshot } from "./graph.ts";
import type { Bundle, Kernel } from "./kernel-types.ts";
import { loadModule } from "./load-module.ts";
import type {
  Data,
  DeviceInfo,
  DeviceOptions,
  Floats,
  Indices,
  MatmulOptions,
  Matrix,
  Numbers,
  SortOptions,
  TuningProfile,
} from "./types.ts";
import { loadWasm } from "./wasm.ts";

/**
 * A GPU, or the CPU in its place. Arguments are read before a call returns, and a result lives where the inputs live.
 * A call on DeviceArrays is on the GPU's queue when it returns.
 */
export interface Device {
  readonly info: DeviceInfo;
  /** The kernels in use. */
  readonly profile: TuningProfile;
  /** For a renderer to share; undefined on the CPU backend. Once it has been exposed, only `destroy` frees it. */
  readonly gpuDevice: GPUDevice | undefined;
  /** Floats order as in Float32Array.sort: -0 before +0, every NaN last. Bits are kept. */
  sort<K extends Data>(keys: K, options?: SortOptions & { out?: K }): Promise<K>;
  /** Stable, descending too. */
  sortPairs<K extends Data, V extends Data>(
    keys: K,
    values: V,
    options?: SortOptions & { out?: { keys: K; values: V } },
  ): Promise<{ keys: K; values: V }>;
  /** Stable, descending too. */
  argsort<K extends Data>(keys: K, options?: SortOptions & { out?: Indices<K> }): Promise<Indices<K>>;
  /** alpha * op(a) * op(b) + beta * c, by BLAS's rules. Padding between the rows of `out` is left as it was. */
  matmul<D extends Floats>(a: Matrix<D>, b: Matrix<D>, options?: MatmulOptions<D>): Promise<Matrix<D>>;
  upload<T extends Numbers>(data: T): DeviceArray<T>;
  /** These two fetch the compiler where they need it, so that no later call waits for a download. */
  kernel(bundle: Bundle): Promise<Kernel>;
  plan(snapshot: Snapshot): Promise<Plan>;
  /**
   * Lets the calls that `calls` makes before it returns share a submission, which for small work costs more than the
   * work. They are on the queue when `batch` returns.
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
    return wrap(await (await loadWasm()).openDevice(read));
  });
}

function wrap(core: CoreDevice): Device {
  return {
    info: Object.freeze(core.info()),
    profile: Object.freeze(core.profile()),
    get gpuDevice() {
      return expose(core.gpuDevice(), core);
    },
    sort: (keys, options) => guardAsync(() => core.sort(keys, options)),
    sortPairs: (keys, values, options) => guardAsync(() => core.sortPairs(keys, values, options)),
    argsort: (keys, options) => guardAsync(() => core.argsort(keys, options)),
    matmul: (a, b, options) => guardAsync(() => core.matmul(a, b, options)),
    upload: (data) => guard(() => core.upload(data)),
    kernel: (bundle) =>
      guardAsync(async () => {
        const read = copyArgument(bundle);
        const { loadKernels } = await loadModule("custom kernels", import("./kernel.ts"));
        return (await loadKernels(core, [read])).kernel(read);
      }),
    plan: (snapshot) =>
      guardAsync(async () => (await loadModule("task graphs", import("./plan.ts"))).makePlan(core, snapshot)),
    batch: (calls) => core.batch(calls),
    finish: () => guardAsync(() => core.finish()),
    tune: () => guardAsync(() => core.tune()),
    destroy: () => guard(() => core.destroy()),
  };
}
