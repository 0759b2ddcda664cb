// Where the files are that a bundler does not put in its bundle.
import { CrossoverError } from "./error.ts";

// Bundlers know this form, and only when it is spelt out. They copy the file, and put its new address in its place.
const BESIDE = {
  "gpu-crossover_bg.wasm": () => new URL("./gpu-crossover_bg.wasm", import.meta.url),
  "gpu-crossover-relaxed_bg.wasm": () => new URL("./gpu-crossover-relaxed_bg.wasm", import.meta.url),
  "gpu-crossover-graph_bg.wasm": () => new URL("./gpu-crossover-graph_bg.wasm", import.meta.url),
  "gpu-crossover-kernel_bg.wasm": () => new URL("./gpu-crossover-kernel_bg.wasm", import.meta.url),
  "gpu-crossover-loops_bg.wasm": () => new URL("./gpu-crossover-loops_bg.wasm", import.meta.url),
  "gpu-crossover-compare_bg.wasm": () => new URL("./gpu-crossover-compare_bg.wasm", import.meta.url),
  "gpu-crossover-compare-relaxed_bg.wasm": () => new URL("./gpu-crossover-compare-relaxed_bg.wasm", import.meta.url),
  "gpu-crossover-sweep_bg.wasm": () => new URL("./gpu-crossover-sweep_bg.wasm", import.meta.url),
  "gpu-crossover-files_bg.wasm": () => new URL("./gpu-crossover-files_bg.wasm", import.meta.url),
  "worker.js": () => new URL("./worker.js", import.meta.url),
  "tools-worker.js": () => new URL("./tools-worker.js", import.meta.url),
  "job-worker.js": () => new URL("./job-worker.js", import.meta.url),
};

export type FileName = keyof typeof BESIDE;
export type Addresses = Record<FileName, string>;

/** Ends the message of a failure to fetch one of them. */
export const FILES_HINT = "(if the package's files are served elsewhere, say where with setFilesUrl)";

let given: Addresses | undefined;

const absolute = (url: string | URL): URL =>
  new URL(`${url}`, globalThis.document?.baseURI ?? globalThis.location?.href);

const forEachFile = (address: (name: FileName) => URL): Addresses =>
  Object.fromEntries(Object.keys(BESIDE).map((name) => [name, address(name as FileName).href])) as Addresses;

/**
 * Says where a copy of the package's `package/` folder is served, for a bundler that copies no assets, such as esbuild.
 * Call it before the first `openDevice`, `compare` or run of the element. A relative address starts from the page's.
 */
export function setFilesUrl(folder: string | URL): void {
  try {
    if (typeof folder !== "string" && !(folder instanceof URL)) throw new TypeError();
    const base = absolute(folder);
    base.pathname = base.pathname.replace(/\/?$/, "/");
    given = forEachFile((name) => new URL(name, base));
  } catch {
    const found = typeof folder === "string" ? JSON.stringify(folder) : `of type ${typeof folder}`;
    throw new CrossoverError("invalid-argument", `folder is ${found}; expected the URL of a folder`);
  }
}

/** Throws where a bundler has left no `import.meta.url`. */
export function locate(name: FileName): URL {
  if (given) return new URL(given[name]);
  // Next.js gives a stand-in for a URL, with no origin. Vite 7 and earlier move the scripts, alone, while developing.
  return absolute(`${BESIDE[name]()}`.replace("/node_modules/.vite/deps/", "/node_modules/gpu-crossover/package/"));
}

/** A worker's script is copied as it is, so only the page knows what a bundler has named the other files. */
export const locateAll = (): Addresses => forEachFile(locate);

export function adopt(addresses: Addresses): void {
  given = addresses;
}
