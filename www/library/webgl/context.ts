// One WebGL context serves every device, as browsers allow a page only a few.
import { CrossoverError } from "../error.ts";

let shared: WebGL2RenderingContext | undefined;

/** A new one if the last was lost. */
export function context(): WebGL2RenderingContext {
  if (shared && !shared.isContextLost()) return shared;
  const canvas = "OffscreenCanvas" in globalThis ? new OffscreenCanvas(1, 1) : undefined;
  const gl = canvas?.getContext("webgl2") ?? globalThis.document?.createElement("canvas").getContext("webgl2");
  if (!gl?.getExtension("EXT_color_buffer_float")) {
    throw new CrossoverError("unsupported", "there is neither WebGPU here nor WebGL2 with float textures");
  }
  gl.disable(gl.DITHER);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  // One triangle that covers the output.
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  shared = gl;
  return gl;
}

export function checkAlive(gl: WebGL2RenderingContext): void {
  if (gl.isContextLost()) throw new CrossoverError("device-lost", "the WebGL context was lost");
}

/** WebGL notes a failure and carries on. This throws it. */
export function checkErrors(gl: WebGL2RenderingContext): void {
  const errors: number[] = [];
  for (let error = gl.getError(); error !== gl.NO_ERROR; error = gl.getError()) errors.push(error);
  checkAlive(gl);
  if (errors.includes(gl.OUT_OF_MEMORY)) throw new CrossoverError("out-of-memory", "WebGL ran out of memory");
  if (errors.length > 0)
    throw new CrossoverError("internal", `WebGL refused the work: error 0x${errors[0].toString(16)}`);
}

export async function finished(gl: WebGL2RenderingContext): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) await new Promise((wake) => setTimeout(wake));
  gl.deleteSync(fence);
  checkAlive(gl);
}
