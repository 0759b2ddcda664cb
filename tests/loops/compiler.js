// The built compiler, asked from Node as www/library/loops/protocol.ts says. A trap is thrown.
import { readFileSync } from "node:fs";

let module;
let idle;

export function ask(request) {
  module ??= new WebAssembly.Module(readFileSync(new URL("../../dist/gpu-crossover-loops_bg.wasm", import.meta.url)));
  const unused = new Proxy({}, { get: () => () => {} });
  const instance = idle ?? new WebAssembly.Instance(module, new Proxy({}, { get: () => unused }));
  // One that traps is not used again.
  idle = undefined;
  const { memory, message, serve } = instance.exports;
  const view = (length) => {
    const address = message(length) >>> 0;
    return new Uint8Array(memory.buffer, address, length);
  };
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  view(bytes.length).set(bytes);
  const reply = new TextDecoder().decode(view(serve()));
  idle = instance;
  return JSON.parse(reply);
}
