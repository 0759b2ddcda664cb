// The library is imported at run time, from the build under test. These are its own types.

export type { Device, DeviceArray, DeviceOptions } from "../../../www/crossover.ts";
export type Library = typeof import("../../../www/crossover.ts");

export function loadBuild(folder: "dist" | "released"): Promise<Library> {
  return import(new URL(`${folder}/crossover.js`, import.meta.url).href);
}
