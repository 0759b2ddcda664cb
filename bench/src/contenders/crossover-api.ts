// The library is imported at run time, from the build under test. These are its own types.

export type { Device, DeviceArray, DeviceOptions } from "../../../www/crossover.ts";
export type Library = typeof import("../../../www/crossover.ts");
