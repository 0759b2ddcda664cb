// Draws one kernel's launches, for src/web/library/webgl.rs. Fetched with the first bundle that needs it.
import { checkErrors, context, finished } from "./context.ts";
import { Program } from "./program.ts";
import { TextureArray } from "./texture.ts";

export const maxTextureSide = (): number => context().getParameter(context().MAX_TEXTURE_SIZE);

export class WebGlEngine {
  readonly maxLength: number;
  readonly #maxSide: number;
  readonly #written = new Set<TextureArray>();

  constructor(maxSide: number) {
    this.#maxSide = maxSide;
    this.maxLength = maxSide ** 2;
  }

  texture(element: number, length: number): TextureArray {
    return new TextureArray(context(), element, length, this.#maxSide);
  }

  program(source: string, output: string): Program {
    return new Program(context(), source, output);
  }

  draw(program: Program, textures: TextureArray[], flushes: boolean): void {
    this.#written.add(textures[0]);
    program.draw(textures);
    if (flushes) program.gl.flush();
  }

  copy(source: TextureArray, target: TextureArray): void {
    const { gl, width, height } = target;
    source.attach();
    target.bind();
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, width, height);
    this.#written.add(target);
  }

  check(): void {
    try {
      for (const gl of new Set([...this.#written].map((texture) => texture.gl))) checkErrors(gl);
    } catch (failure) {
      for (const texture of this.#written) texture.failure = failure;
      throw failure;
    } finally {
      this.#written.clear();
    }
  }

  async finished(): Promise<void> {
    await finished(context());
  }
}
