// The part of the library's API that the benchmark calls.

import type { Floats, Keys } from "../page/inputs.ts";

export interface DeviceArray<T extends Keys = Keys> {
  write(data: T): void;
  read(): Promise<T>;
}

interface Matrix {
  rows: number;
  cols: number;
  data: DeviceArray<Floats>;
}

export interface Device {
  sort<K extends Keys | DeviceArray>(keys: K, options: { out: K; algorithm?: "auto" | "bitonic" }): Promise<K>;
  sortPairs(keys: DeviceArray, values: DeviceArray, options: { out: object }): Promise<unknown>;
  argsort(keys: DeviceArray, options: { out: DeviceArray }): Promise<unknown>;
  matmul(a: Matrix, b: Matrix, options: { out: Matrix; transposeA: boolean; transposeB: boolean }): Promise<Matrix>;
  upload<T extends Keys>(data: T): DeviceArray<T>;
  finish(): Promise<void>;
  destroy(): void;
}

export interface Library {
  openDevice(options: { backend: "webgpu" }): Promise<Device>;
}
