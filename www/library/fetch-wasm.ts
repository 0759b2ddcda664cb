import { CrossoverError } from "./error.ts";

/** The module that wasm-bindgen writes beside a wasm file. */
interface Glue {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}

/** Gives a function that loads a wasm file once. After a failure the next call tries again. */
export function lazyWasm<G extends Glue>(
  url: () => URL,
  importGlue: () => Promise<G>,
  prepare: (glue: G) => void = () => {},
): () => Promise<G> {
  let loading: Promise<G> | undefined;
  async function load(): Promise<G> {
    try {
      const [glue, module] = await Promise.all([importGlue(), compile(url())]);
      await glue.default({ module_or_path: module });
      prepare(glue);
      return glue;
    } catch (cause) {
      loading = undefined;
      throw new CrossoverError("load-failed", `could not load ${url()}: ${cause}`, { cause });
    }
  }
  return () => (loading ??= load());
}

/** Awaits an `import()`, and names what could not be fetched. */
export function loadModule<M>(what: string, loading: Promise<M>): Promise<M> {
  return loading.catch((cause) => {
    throw new CrossoverError("load-failed", `could not load ${what}: ${cause}`, { cause });
  });
}

async function compile(url: URL): Promise<WebAssembly.Module> {
  if (url.protocol === "file:" && "process" in globalThis) {
    // Node cannot fetch files. The name is in a variable so that bundlers leave it alone.
    const files = "node:fs/promises";
    const { readFile } = await import(/* @vite-ignore */ /* webpackIgnore: true */ files);
    return WebAssembly.compile(await readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Streaming needs the right type, which many servers do not send.
  const streams = response.headers.get("Content-Type") === "application/wasm";
  return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}
