// Fetched with the first kernel.
import type { CoreDevice, CoreKernel, CoreOutput } from "#wasm/core";
import { lazyServer, type Serve } from "./bare-wasm.ts";
import { guard, guardAsync } from "./error.ts";
import { Hidden } from "./hidden.ts";
import type { Binding, Bundle, Kernel, Translation, Workgroups } from "./kernel-types.ts";
import { loadModule } from "./load-module.ts";
import { refuseStrays } from "./strays.ts";
import type { Numbers, Returned } from "./types.ts";
import type { WebGlEngine } from "./webgl/engine.ts";

/** What src/web/library/kernel.rs is given. */
export interface Tools {
  compile?: Serve;
  /** A new one each time, for one kernel. */
  readonly webgl?: WebGlEngine;
  outputOf(value: unknown): CoreOutput | undefined;
}

const cores = new Hidden<CoreKernel>();
const loadCompiler = lazyServer("gpu-crossover-kernel_bg.wasm");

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

  setBundle(...given: [Bundle]): this {
    refuseStrays(this, "setBundle", 1, given);
    guard(() => cores.get(this).setBundle(given[0]));
    return this;
  }

  setDispatch(...given: [Workgroups]): this {
    // A number is refused first, by a message that asks for a list.
    if (Array.isArray(given[0])) refuseStrays(this, "setDispatch", 1, given);
    guard(() => cores.get(this).setDispatch(given[0]));
    return this;
  }

  setMaxIteration(...given: [number]): this {
    refuseStrays(this, "setMaxIteration", 1, given);
    guard(() => cores.get(this).setMaxIteration(given[0]));
    return this;
  }

  setBinding(...given: [string | Record<string, Binding>, Binding?]): this {
    const [name, value] = given;
    refuseStrays(this, "setBinding", Object(name) === name ? 1 : 2, given);
    guard(() => cores.get(this).bind(typeof name === "string" ? { [name]: value } : name));
    return this;
  }

  execute(...given: [number?]): Promise<this> {
    return guardAsync(async () => {
      refuseStrays(this, "execute", 1, given);
      await cores.get(this).execute(given[0]);
      return this;
    });
  }

  getOutput(...given: []): Promise<Returned<Numbers>> {
    return guardAsync(() => {
      refuseStrays(this, "getOutput", 0, given);
      return cores.get(this).read();
    });
  }

  getTranslation(): Translation {
    return guard(() => cores.get(this).translation());
  }

  destroy(): void {
    guard(() => cores.get(this).destroy());
  }
}
