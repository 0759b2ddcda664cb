// Plain WebGPU, for the contenders that work on raw buffers.

/** For those that leave submitting to the caller: as many as TensorFlow.js puts in one. */
export const CALLS_A_SUBMISSION = 15;

/** Makes `calls` calls, and submits after every few of them and after the last. */
export function inSubmissions(calls: number, call: () => void, submit: () => void): void {
  for (let made = 1; made <= calls; made++) {
    call();
    if (made % CALLS_A_SUBMISSION === 0 || made === calls) submit();
  }
}

export async function requestAdapter(): Promise<GPUAdapter> {
  const request = () => navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  // A Chromium that has just started answers the first request with null.
  const adapter = (await request()) ?? (await request());
  if (!adapter) throw new Error("this browser offers no WebGPU adapter");
  return adapter;
}

export function storageBuffer(device: GPUDevice, size: number): GPUBuffer {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  return device.createBuffer({ size, usage });
}

export function stagingBuffer(device: GPUDevice, size: number): GPUBuffer {
  return device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
}

export async function readThrough(device: GPUDevice, source: GPUBuffer, staging: GPUBuffer, into: ArrayBuffer) {
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(source, 0, staging, 0, staging.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  new Uint8Array(into).set(new Uint8Array(staging.getMappedRange(), 0, into.byteLength));
  staging.unmap();
}

export async function read(device: GPUDevice, source: GPUBuffer, bytes = source.size): Promise<ArrayBuffer> {
  const staging = stagingBuffer(device, bytes);
  const result = new ArrayBuffer(bytes);
  await readThrough(device, source, staging, result);
  staging.destroy();
  return result;
}

export function destroyAll(resources: { destroy(): void }[]): void {
  for (const resource of resources) resource.destroy();
}
