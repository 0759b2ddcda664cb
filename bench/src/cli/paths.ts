import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const BENCH = fileURLToPath(new URL("../..", import.meta.url));
export const REPOSITORY = join(BENCH, "..");
export const BUILD = join(BENCH, "build");
/** What the CUDA program and the PyTorch script are to measure, a line each. */
export const NATIVE_IDS = join(BUILD, "native.txt");
export const RELEASED = join(BENCH, "released");
export const OUT = join(BENCH, "out");

/** npm runs scripts in the package's folder, but a path on the command line is meant from where npm was called. */
export function fromCaller(path: string): string {
  return resolve(process.env.INIT_CWD ?? "", path);
}
