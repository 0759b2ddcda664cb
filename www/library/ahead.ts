// A device takes as long to get as the wasm does, so the wasm's first requests are made while it is still on its way.
import type { DeviceOptions } from "./types.ts";

/** What src/engine/open.rs asks for unless the options say more. A test holds the two together. */
const RAISED_LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxComputeWorkgroupStorageSize",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
] as const;

const LONGEST_YIELD_MS = 50;

export interface Requests {
  adapter?: Promise<GPUAdapter | null>;
  device?: Promise<GPUDevice | undefined>;
}

export function askAhead(options: DeviceOptions | undefined): Requests {
  if (options?.backend === "cpu" || options?.gpuDevice) return {};
  const adapter = (async () => await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }))();
  const isPlain = !(options?.portable || options?.requiredFeatures || options?.requiredLimits);
  const device = isPlain ? adapter.then((found) => found?.requestDevice(plainDevice(found))) : undefined;
  // A failure is the wasm's to report, if it gets so far.
  (device ?? adapter).catch(() => {});
  return { adapter, device };
}

function plainDevice({ features, limits }: GPUAdapter): GPUDeviceDescriptor {
  return {
    requiredFeatures: features.has("timestamp-query") ? ["timestamp-query"] : [],
    requiredLimits: Object.fromEntries(RAISED_LIMITS.map((name) => [name, limits[name]])),
  };
}

/** The wasm's first steps keep the thread busy, and would hold up the request for a device that follows an adapter's. */
export function yieldTo({ adapter, device }: Requests): Promise<unknown> | undefined {
  return device && Promise.race([adapter?.catch(() => {}), new Promise((go) => setTimeout(go, LONGEST_YIELD_MS))]);
}

/** For requests that did not end in an open GPU. */
export function withdraw({ device }: Requests): void {
  device?.then((unused) => unused?.destroy()).catch(() => {});
}
