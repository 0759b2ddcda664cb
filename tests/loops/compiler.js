// The built compiler, asked from Node as www/library/loops/protocol.ts says. A trap is thrown.
import { readFileSync } from "node:fs";

let module;

export function ask(request) {
  module ??= new WebAssembly.Module(readFileSync(new URL("../../dist/gpu-crossover-loops_bg.wasm", import.meta.url)));
  const unused = new Proxy({}, { get: () => () => {} });
  const { memory, message, serve } = new WebAssembly.Instance(module, new Proxy({}, { get: () => unused })).exports;
  const view = (length) => {
    const address = message(length) >>> 0;
    return new Uint8Array(memory.buffer, address, length);
  };
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  view(bytes.length).set(bytes);
  return JSON.parse(new TextDecoder().decode(view(serve())));
}
