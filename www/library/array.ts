import type { CoreArray } from "#wasm/core";
import { guard, guardAsync } from "./error.ts";
import { expose } from "./expose.ts";
import { Hidden } from "./hidden.ts";
import { refuseStrays } from "./strays.ts";
import type { DeviceArray, Numbers, Returned, Wide } from "./types.ts";

export const arrayCores: Hidden<CoreArray> = new Hidden();

export class ResidentArray<T extends Numbers | Wide> implements DeviceArray<T> {
  readonly length: number;

  constructor(core: CoreArray) {
    arrayCores.set(this, core);
    this.length = core.length();
  }

  get byteOffset(): number {
    return arrayCores.get(this).byteOffset();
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

  subarray(...given: [number?, number?]): DeviceArray<T> {
    refuseStrays(this, "subarray", 2, given);
    return guard(() => arrayCores.get(this).subarray(given[0], given[1]));
  }

  write(...given: [T]): void {
    refuseStrays(this, "write", 1, given);
    guard(() => arrayCores.get(this).write(given[0]));
  }

  read(...given: []): Promise<Returned<T>> {
    return guardAsync(() => {
      refuseStrays(this, "read", 0, given);
      return arrayCores.get(this).read();
    });
  }

  destroy(): void {
    guard(() => arrayCores.get(this).destroy());
  }
}
