import { withDeadline } from "./deadline.ts";
import { FILES_HINT, type FileName, locate } from "./files.ts";
import { loadFailed } from "./load-module.ts";

/** The module that wasm-bindgen writes beside a wasm file. */
interface Glue {
  default(module: WebAssembly.Module): Promise<void>;
  addPart(module: WebAssembly.Module): Promise<void>;
}

export interface WasmFile<G> {
  file: FileName;
  /** The same file with relaxed SIMD, whose multiply-add makes the CPU's product much faster. */
  relaxedFile?: FileName;
  importGlue(): Promise<G>;
  prepare?(glue: NoInfer<G>, relaxed: boolean): void;
}

/** A module with one function, which gives `f32x4.relaxed_madd` of its three arguments. */
// biome-ignore format: a section a line
const RELAXED_SIMD_PROBE = Uint8Array.of(
  0, 97, 115, 109, 1, 0, 0, 0,
  1, 8, 1, 96, 3, 123, 123, 123, 1, 123,
  3, 2, 1, 0,
  10, 13, 1, 11, 0, 32, 0, 32, 1, 32, 2, 253, 133, 2, 11,
);

/** Gives a function that loads a wasm file and its glue once. */
export function lazyWasm<G extends Glue>({ file, relaxedFile, importGlue, prepare }: WasmFile<G>): () => Promise<G> {
  async function compileBest(): Promise<[module: WebAssembly.Module, relaxed: boolean]> {
    const isUsable = relaxedFile && WebAssembly.validate(RELAXED_SIMD_PROBE);
    // A site may have copied only the plain file. Reports say which one ran.
    const relaxed = isUsable && (await fetchModule(relaxedFile).catch(() => undefined));
    return relaxed ? [relaxed, true] : [await fetchModule(file), false];
  }
  return once(file, async () => {
    const [glue, [module, relaxed]] = await Promise.all([withDeadline(importGlue), compileBest()]);
    await glue.default(module);
    prepare?.(glue, relaxed);
    return glue;
  });
}

/** The same for a file with no glue. */
export function lazyModule(file: FileName): () => Promise<WebAssembly.Module> {
  return once(file, () => fetchModule(file));
}

/** The same for the second part of a file that scripts/wasm/split.js has cut in two. */
export function lazyPart<G extends Glue>(file: FileName, loadFirst: () => Promise<G>): () => Promise<G> {
  const loadSecond = lazyModule(file);
  const link = once(file, async () => (await loadFirst()).addPart(await loadSecond()));
  return async () => {
    const [glue] = await Promise.all([loadFirst(), loadSecond()]);
    await link();
    return glue;
  };
}

/** After a failure the next call tries again. */
function once<T>(file: FileName, load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () =>
    (loading ??= load().catch((cause) => {
      loading = undefined;
      throw loadFailed(file, cause, FILES_HINT);
    }));
}

const fetchModule = (file: FileName): Promise<WebAssembly.Module> =>
  withDeadline(async (renew) => compile(locate(file), renew));

async function compile(url: URL, onBytes: () => void): Promise<WebAssembly.Module> {
  if (url.protocol === "file:" && "process" in globalThis) {
    // Node cannot fetch files. The name is in a variable so that bundlers leave it alone.
    const files = "node:fs/promises";
    const { readFile } = await import(files);
    return WebAssembly.compile(await readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${url}`);
  // A slow download is not a stalled one. A failure of this copy is the original's too, and comes from there.
  response
    .clone()
    .body?.pipeTo(new WritableStream({ write: onBytes }))
    .catch(() => {});
  // Streaming needs the right type, which many servers do not send.
  const streams = response.headers.get("Content-Type") === "application/wasm";
  return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}
