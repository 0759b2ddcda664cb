// Fetched with the first kernel.
import type { CoreDevice } from "#wasm/core";
import type { CoreKernel, CoreOutput } from "#wasm/kernel";
import { guard, guardAsync } from "./error.ts";
import { lazyWasm } from "./fetch-wasm.ts";
import type { Binding, Bundle, Kernel, Translation, Workgroups } from "./kernel-types.ts";
import { loadModule } from "./load-module.ts";
import { connect, deviceRuntime, type Runtime } from "./runtime.ts";
import type { Numbers } from "./types.ts";

const loadCompiler = lazyWasm({
  url: () => new URL("./gpu-crossover-kernel_bg.wasm", import.meta.url),
  importGlue: () => import("#wasm/kernel"),
  prepare: connect,
});

/** A kernel as a graph drives it. */
export interface TaskKernel extends Pick<CoreKernel, "usage" | "check" | "enqueue" | "noteFailure" | "destroy"> {
  bind(bindings: [string, Binding][]): void;
}

export interface KernelMaker {
  kernel(bundle: Bundle): Kernel;
  task(bundle: Bundle, dispatch: Workgroups): TaskKernel;
}

/** Fetches all that these bundles need on this device. */
export async function loadKernels(device: CoreDevice, bundles: unknown[]): Promise<KernelMaker> {
  const [{ CoreKernel }, runtime] = await Promise.all([loadCompiler(), chooseRuntime(device, bundles)]);
  return {
    kernel: (bundle) => new CustomKernel(new CoreKernel(runtime, bundle, false)),
    task(bundle, dispatch) {
      const core = new CoreKernel(runtime, bundle, true);
      core.setDispatch(dispatch);
      return {
        bind: (bindings) => core.bind(Object.fromEntries(bindings), CustomKernel),
        usage: (name) => core.usage(name),
        check: () => core.check(),
        enqueue() {
          core.enqueue();
          runtime.publish();
        },
        noteFailure: () => core.noteFailure(),
        destroy: () => core.destroy(),
      };
    },
  };
}

async function chooseRuntime(device: CoreDevice, bundles: unknown[]): Promise<Runtime> {
  const runtime = await deviceRuntime(device);
  if (runtime.isGpu || !bundles.some((bundle) => typeof Object(bundle).webgl === "string")) return runtime;
  const { WebGlRuntime } = await loadModule("the WebGL runner", import("./webgl/runtime.ts"));
  return new WebGlRuntime(device);
}

class CustomKernel implements Kernel {
  readonly #core: CoreKernel;

  constructor(core: CoreKernel) {
    this.#core = core;
  }

  static outputOf(value: unknown): CoreOutput | undefined {
    return typeof value === "object" && value !== null && #core in value ? value.#core.output() : undefined;
  }

  get [Symbol.toStringTag](): string {
    return "Kernel";
  }

  get target(): Kernel["target"] {
    return this.#core.target() as Kernel["target"];
  }

  setBundle(bundle: Bundle): this {
    guard(() => this.#core.setBundle(bundle));
    return this;
  }

  setDispatch(workgroups: Workgroups): this {
    guard(() => this.#core.setDispatch(workgroups));
    return this;
  }

  setMaxIteration(iterations: number): this {
    guard(() => this.#core.setMaxIteration(iterations));
    return this;
  }

  setBinding(name: string | Record<string, Binding>, value?: Binding): this {
    guard(() => this.#core.bind(typeof name === "string" ? { [name]: value } : name, CustomKernel));
    return this;
  }

  execute(iterations?: number): Promise<this> {
    return guardAsync(() => this.#core.execute(iterations).then(() => this));
  }

  getOutput(): Promise<Numbers> {
    return guardAsync(() => this.#core.read());
  }

  getTranslation(): Translation {
    return guard(() => this.#core.translation());
  }

  destroy(): void {
    guard(() => this.#core.destroy());
  }
}
