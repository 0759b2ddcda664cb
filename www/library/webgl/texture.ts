import type { Numbers } from "../types.ts";
import { checkAlive, checkErrors } from "./context.ts";

/** An element type crosses from wasm as its place here. */
export const CLASSES = [Float32Array, Uint32Array, Int32Array] as const;

const GL = globalThis.WebGL2RenderingContext ?? {};
/** By element type. Every browser can read four channels, and not every one can read one. */
const FORMATS = [
  { stored: GL.R32F, written: GL.RED, read: GL.RGBA, type: GL.FLOAT },
  { stored: GL.R32UI, written: GL.RED_INTEGER, read: GL.RGBA_INTEGER, type: GL.UNSIGNED_INT },
  { stored: GL.R32I, written: GL.RED_INTEGER, read: GL.RGBA_INTEGER, type: GL.INT },
];
/** Bounds the memory that the three unused channels take. */
const TEXELS_A_READ = 1 << 20;

/** An array of one number a texel, row after row. It gets a texture when first used as one: a uniform never does. */
export class TextureArray {
  readonly width: number;
  readonly height: number;
  /** What was last written, until the texture has it. */
  numbers?: Numbers;
  /** Why the contents cannot be trusted. */
  failure?: unknown;
  #texture?: WebGLTexture;

  constructor(
    readonly gl: WebGL2RenderingContext,
    readonly element: number,
    readonly length: number,
    maxSide: number,
  ) {
    this.width = Math.min(length, maxSide);
    this.height = Math.ceil(length / this.width);
  }

  write(numbers: Numbers): void {
    this.numbers = numbers;
    this.failure = undefined;
  }

  /** Binds the texture to the active unit. */
  bind(): WebGLTexture {
    const { gl, width, length, numbers } = this;
    const { stored, written, type } = FORMATS[this.element];
    checkAlive(gl);
    if (this.failure) throw this.failure;
    const isNew = !this.#texture;
    this.#texture ??= gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.#texture);
    if (isNew) {
      gl.texStorage2D(gl.TEXTURE_2D, 1, stored, width, this.height);
      for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
        gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
      for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
        gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
    }
    if (numbers) {
      const rows = Math.floor(length / width);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, rows, written, type, numbers);
      if (rows < this.height)
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, rows, length % width, 1, written, type, numbers, rows * width);
      this.numbers = undefined;
    }
    return this.#texture;
  }

  /** Makes this what is drawn to, and read from. */
  attach(): void {
    const { gl } = this;
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.bind(), 0);
    gl.viewport(0, 0, this.width, this.height);
  }

  read(): Numbers {
    const { gl, width, height, length } = this;
    const { read, type } = FORMATS[this.element];
    const rows = Math.min(height, Math.ceil(TEXELS_A_READ / width));
    const [numbers, texels] = [length, 4 * width * rows].map((size) => new CLASSES[this.element](size));
    // As bits, so that NaNs stay as they are.
    const [target, source] = [numbers, texels].map(({ buffer }) => new Uint32Array(buffer));
    this.attach();
    for (let row = 0; row < height; row += rows) {
      gl.readPixels(0, row, width, Math.min(rows, height - row), read, type, texels);
      const start = row * width;
      for (let at = start; at < Math.min(length, start + rows * width); at++) target[at] = source[4 * (at - start)];
    }
    checkErrors(gl);
    return numbers;
  }

  free(): void {
    this.gl.deleteTexture(this.#texture ?? null);
  }
}
