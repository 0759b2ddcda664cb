import type { CoreArray } from "#wasm/core";
import { guard, guardAsync } from "./error.ts";
import type { Numbers } from "./types.ts";

/** An array that lives on a device. One that is dropped without `destroy` is freed when it is collected. */
export interface DeviceArray<T extends Numbers = Numbers> {
  readonly length: number;
  /** Replaces the contents, after all earlier calls and before all later ones. */
  write(data: T): void;
  /** Rejects with the failure of any work that the contents depend on. */
  read(): Promise<T>;
  destroy(): void;
}

export class ResidentArray<T extends Numbers> implements DeviceArray<T> {
  readonly length: number;
  readonly #core: CoreArray;

  constructor(core: CoreArray) {
    this.#core = core;
    this.length = core.length();
  }

  /** A handle for the wasm to take, if `value` is one of these. */
  static share(value: unknown): CoreArray | undefined {
    return typeof value === "object" && value !== null && #core in value ? value.#core.share() : undefined;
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
