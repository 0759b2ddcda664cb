// Times one cold start. Loading this worker, importing the library's module and making the keys are outside the time.

import { loadBuild } from "../contenders/crossover-api.ts";
import { requestAdapter } from "../contenders/webgpu.ts";
import type { ContenderId, Sort } from "../work.ts";
import { checkSorted } from "./checks.ts";
import { untimed } from "./contender.ts";
import { makeSortKeys } from "./inputs.ts";

export interface ColdRequest {
  contender: ContenderId;
  work: Sort;
  deviceOptions?: object;
}

export interface ColdTime {
  ms: number;
}

async function bareDevice(): Promise<ColdTime> {
  const start = performance.now();
  const device = await (await requestAdapter()).requestDevice();
  const ms = performance.now() - start;
  device.destroy();
  return { ms };
}

/** With the wasm's fetch and compilation, the adapter and device, the pipelines and their self-check, and both transfers. */
async function firstSort({ work, deviceOptions }: ColdRequest): Promise<ColdTime> {
  const { openDevice } = await loadBuild("dist");
  const keys = makeSortKeys(work.keys, 2 ** work.log2);
  const start = performance.now();
  const device = await openDevice({ ...deviceOptions, backend: "webgpu" });
  const sorted = await device.sort(keys);
  const ms = performance.now() - start;
  device.destroy();
  checkSorted(keys, sorted);
  return { ms };
}

/** The browser ends a device in the background, which would slow the next start. */
const SETTLE_MS = 150;

self.onmessage = async ({ data }: MessageEvent<ColdRequest>) => {
  const answer = await (data.contender === "bare-device" ? bareDevice() : firstSort(data)).catch(untimed);
  setTimeout(() => self.postMessage(answer), SETTLE_MS);
};
