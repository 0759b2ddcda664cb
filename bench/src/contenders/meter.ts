// Watches what a library asks of WebGPU, by wrapping the prototypes of this worker.

import type { Usage } from "../results.ts";

type Method = (...args: unknown[]) => unknown;

function after(prototype: object, name: string, observe: (self: unknown, result: unknown) => void): void {
  const methods = prototype as Record<string, Method>;
  const original = methods[name];
  methods[name] = function (this: unknown, ...args) {
    const result = original.apply(this, args);
    observe(this, result);
    return result;
  };
}

export class Meter {
  /** Bytes in buffers that are not destroyed, staging buffers aside. */
  live = 0;
  peak = 0;
  created: Usage["created"] = [0, 0, 0];
  private counted = new WeakSet<GPUBuffer>();

  constructor() {
    after(GPUDevice.prototype, "createBuffer", (_, result) => {
      const buffer = result as GPUBuffer;
      this.created[0]++;
      if (buffer.usage & (GPUBufferUsage.MAP_READ | GPUBufferUsage.MAP_WRITE)) return;
      this.counted.add(buffer);
      this.live += buffer.size;
      this.peak = Math.max(this.peak, this.live);
    });
    after(GPUBuffer.prototype, "destroy", (self) => {
      const buffer = self as GPUBuffer;
      if (this.counted.delete(buffer)) this.live -= buffer.size;
    });
    after(GPUDevice.prototype, "createBindGroup", () => this.created[1]++);
    after(GPUDevice.prototype, "createComputePipeline", () => this.created[2]++);
    after(GPUDevice.prototype, "createComputePipelineAsync", () => this.created[2]++);
  }

  /** Forgets the buffers that have come and gone. Those still held stay in the peak. */
  restartPeak(): void {
    this.peak = this.live;
  }

  /** Forgets the buffers of earlier devices. */
  reset(): void {
    this.counted = new WeakSet();
    this.live = 0;
    this.peak = 0;
  }
}
