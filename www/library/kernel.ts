// Fetched with the first kernel.
import type { CoreDevice, CoreKernel, CoreOutput } from "#wasm/core";
import { type Compile, loadCompiler } from "./compiler.ts";
import { guard, guardAsync } from "./error.ts";
import { Hidden } from "./hidden.ts";
import type { Binding, Bundle, Kernel, Translation, Workgroups } from "./kernel-types.ts";
import { loadModule } from "./load-module.ts";
import type { Numbers } from "./types.ts";
import type { WebGlEngine } from "./webgl/engine.ts";

/** What src/web/library/kernel.rs is given. */
export interface Tools {
  compile?: Compile;
  /** A new one each time, for one kernel. */
  readonly webgl?: WebGlEngine;
  outputOf(value: unknown): CoreOutput | undefined;
}

const cores = new Hidden<CoreKernel>();

/** Fetches all that these bundles need on this device. */
export async function loadTools(device: CoreDevice, bundles: unknown[]): Promise<Tools> {
  const outputOf: Tools["outputOf"] = (value) => cores.find(value)?.output();
  if (device.info().backend === "webgpu") return { outputOf, compile: await loadCompiler() };
  if (!bundles.some((bundle) => typeof Object(bundle).webgl === "string")) return { outputOf };
  const { WebGlEngine, maxTextureSide } = await loadModule("the WebGL runner", import("./webgl/engine.ts"));
  const maxSide = maxTextureSide();
  return {
    outputOf,
    get webgl() {
      return new WebGlEngine(maxSide);
    },
  };
}

export async function makeKernel(device: CoreDevice, bundle: Bundle): Promise<Kernel> {
  return new CustomKernel(device.kernel(bundle, await loadTools(device, [bundle])));
}

class CustomKernel implements Kernel {
  constructor(core: CoreKernel) {
    cores.set(this, core);
  }

  get [Symbol.toStringTag](): string {
    return "Kernel";
  }

  get target(): Kernel["target"] {
    return cores.get(this).target() as Kernel["target"];
  }

  setBundle(bundle: Bundle): this {
    guard(() => cores.get(this).setBundle(bundle));
    return this;
  }

  setDispatch(workgroups: Workgroups): this {
    guard(() => cores.get(this).setDispatch(workgroups));
    return this;
  }

  setMaxIteration(iterations: number): this {
    guard(() => cores.get(this).setMaxIteration(iterations));
    return this;
  }

  setBinding(name: string | Record<string, Binding>, value?: Binding): this {
    guard(() => cores.get(this).bind(typeof name === "string" ? { [name]: value } : name));
    return this;
  }

  execute(iterations?: number): Promise<this> {
    return guardAsync(() =>
      cores
        .get(this)
        .execute(iterations)
        .then(() => this),
    );
  }

  getOutput(): Promise<Numbers> {
    return guardAsync(() => cores.get(this).read());
  }

  getTranslation(): Translation {
    return guard(() => cores.get(this).translation());
  }

  destroy(): void {
    guard(() => cores.get(this).destroy());
  }
}
