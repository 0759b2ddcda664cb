// ONNX Runtime's wasm files are stored gzipped: plain, they would make the build three times as large.

/** The file that each of its entries loads. It ships none that uses relaxed SIMD. */
export const ONNX_WASM = { webgpu: "ort-wasm-simd-threaded.asyncify.wasm", wasm: "ort-wasm-simd-threaded.wasm" };

/** Not ".gz", which some servers have the browser unpack and others do not. */
export const PACKED = ".gzip";

export async function fetchBinary(entry: keyof typeof ONNX_WASM): Promise<ArrayBuffer> {
  const { ok, status, url, body } = await fetch(new URL(ONNX_WASM[entry] + PACKED, import.meta.url));
  if (!ok || !body) throw new Error(`${url}: the server answered ${status}`);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
