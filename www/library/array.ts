import type { CoreArray } from "#wasm/core";
import { guard, guardAsync } from "./error.ts";
import { expose } from "./expose.ts";
import { Hidden } from "./hidden.ts";
import type { DeviceArray, Numbers, Wide } from "./types.ts";

export const arrayCores: Hidden<CoreArray> = new Hidden();

export class ResidentArray<T extends Numbers | Wide> implements DeviceArray<T> {
  readonly length: number;

  constructor(core: CoreArray) {
    arrayCores.set(this, core);
    this.length = core.length();
  }

  get gpuBuffer(): GPUBuffer | undefined {
    return expose(
      guard(() => arrayCores.get(this).gpuBuffer()),
      this,
    );
  }

  get [Symbol.toStringTag](): string {
    return "DeviceArray";
  }

  write(data: T): void {
    guard(() => arrayCores.get(this).write(data));
  }

  read(): Promise<T> {
    return guardAsync(() => arrayCores.get(this).read());
  }

  destroy(): void {
    guard(() => arrayCores.get(this).destroy());
  }
}
