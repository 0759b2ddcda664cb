import type { CoreArray } from "#wasm/core";
import { guard, guardAsync } from "./error.ts";
import { expose } from "./expose.ts";
import type { Numbers } from "./types.ts";

/** An array that lives on a device. One that is dropped without `destroy` is freed when it is collected. */
export interface DeviceArray<T extends Numbers = Numbers> {
  readonly length: number;
  /**
   * The buffer that the array keeps for life, from offset 0; undefined on the CPU backend. It also serves as vertex,
   * index, indirect and uniform data. Once it has been exposed, only `destroy` frees it.
   */
  readonly gpuBuffer: GPUBuffer | undefined;
  /** Replaces the contents, after all earlier calls and before all later ones. */
  write(data: T): void;
  /** Rejects with the failure of any work that the contents depend on. */
  read(): Promise<T>;
  destroy(): void;
}

/** @internal */
export class ResidentArray<T extends Numbers> implements DeviceArray<T> {
  readonly length: number;
  readonly #core: CoreArray;

  constructor(core: CoreArray) {
    this.#core = core;
    this.length = core.length();
  }

  /** Undefined unless `value` is one of these. */
  static core(value: unknown): CoreArray | undefined {
    return typeof value === "object" && value !== null && #core in value ? value.#core : undefined;
  }

  get gpuBuffer(): GPUBuffer | undefined {
    return expose(
      guard(() => this.#core.gpuBuffer()),
      this,
    );
  }

  get [Symbol.toStringTag](): string {
    return "DeviceArray";
  }

  write(data: T): void {
    guard(() => this.#core.write(data));
  }

  read(): Promise<T> {
    return guardAsync(() => this.#core.read());
  }

  destroy(): void {
    guard(() => this.#core.destroy());
  }
}
