// A compiler's wasm file, as crates/kernel describes it: bytes in, bytes out. It keeps nothing, so after a trap a fresh
// one takes over.
import { lazyModule } from "./fetch-wasm.ts";
import type { FileName } from "./files.ts";

interface Exports {
  memory: WebAssembly.Memory;
  message(length: number): number;
  serve(): number;
}

/** Gives undefined after a trap or a stack overflow. The reply lasts until the next request. */
export type Serve = (request: Uint8Array) => Uint8Array | undefined;

export function lazyServer(file: FileName): () => Promise<Serve> {
  const loadModule = lazyModule(file);
  let running: Exports | undefined;

  return async () => {
    const module = await loadModule();
    // wasm-bindgen leaves imports in every file that it sees. A compiler calls none.
    const imports: Record<string, Record<string, () => void>> = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      imports[from] = { ...imports[from], [name]: () => {} };
    }
    running ??= (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;

    return (request) => {
      try {
        running ??= new WebAssembly.Instance(module, imports).exports as unknown as Exports;
        const { memory, message, serve } = running;
        const view = (length: number): Uint8Array => {
          // First, as it may move the memory.
          const address = message(length) >>> 0;
          return new Uint8Array(memory.buffer, address, length);
        };
        view(request.length).set(request);
        return view(serve());
      } catch {
        running = undefined;
        return undefined;
      }
    };
  };
}
