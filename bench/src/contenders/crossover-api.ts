// The library is imported at run time, from the build under test. These are its own types.

import type { Device, DeviceArray } from "../../../www/crossover.ts";

export type { Device, DeviceArray, DeviceOptions } from "../../../www/crossover.ts";
export type Library = typeof import("../../../www/crossover.ts");

/** Stands in until Device declares `scan`. */
export type ScanningDevice = Device & {
  scan<D extends DeviceArray>(data: D, options?: { exclusive?: boolean; out?: D }): Promise<D>;
};
