// Runs kernels through WebGL2 on a device of the CPU backend. Fetched with the first bundle that needs it.
import type { CoreDevice } from "#wasm/core";
import { type DeviceArray, ResidentArray } from "../array.ts";
import { CrossoverError } from "../error.ts";
import { CLASSES, coreArray, type Outcome, type Runtime } from "../runtime.ts";
import { checkErrors, context, finished } from "./context.ts";
import { type Parameter, Program } from "./program.ts";
import { TextureArray } from "./texture.ts";

export class WebGlRuntime implements Runtime<Program> {
  readonly isGpu = false;
  readonly #device: CoreDevice;
  readonly #maxSide: number = context().getParameter(context().MAX_TEXTURE_SIZE);
  /** The user's DeviceArrays live on the CPU. A run uploads each once, and reads back those that it wrote. */
  readonly #mirrors = new Map<DeviceArray, TextureArray>();
  readonly #written = new Set<TextureArray>();

  constructor(device: CoreDevice) {
    this.#device = device;
  }

  element(value: unknown): number | undefined {
    return ResidentArray.core(value)?.element();
  }

  checkLength(name: string, length: number): void {
    this.#device.checkLength(name, length);
    if (length > this.#maxSide ** 2) {
      throw new CrossoverError(
        "too-large",
        `the length of ${name} is ${length}, past the limit of ${this.#maxSide ** 2}`,
      );
    }
  }

  check(name: string, array: unknown): void {
    if (array instanceof TextureArray && array.owner instanceof WebGlRuntime && array.owner.#device === this.#device)
      return;
    const core = coreArray(name, array);
    this.#device.check(name, core);
    this.checkLength(name, core.length());
  }

  zeros(name: string, element: number, length: number): TextureArray {
    this.checkLength(name, length);
    return new TextureArray(context(), this, element, length, this.#maxSide);
  }

  reflect(source: string, output: string): Parameter[] {
    const program = new Program(context(), source, output);
    program.free();
    return program.parameters;
  }

  compile(source: string, output: string): Program {
    return new Program(context(), source, output);
  }

  launch(program: Program, arrays: unknown[]): void {
    const textures = arrays.map((array) => this.#texture(array));
    this.#written.add(textures[0]);
    program.draw(textures);
  }

  copy(from: unknown, to: unknown): void {
    const [source, target] = [this.#texture(from), this.#texture(to)];
    const { gl, width, height } = target;
    source.attach();
    target.bind();
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, width, height);
    this.#written.add(target);
  }

  #texture(array: unknown): TextureArray {
    if (array instanceof TextureArray) return array;
    const known = this.#mirrors.get(array as DeviceArray);
    if (known) return known;
    const core = coreArray("an array", array);
    const mirror = this.zeros("an array", core.element(), core.length());
    mirror.write(new CLASSES[mirror.element](mirror.length));
    this.#device.peek(core, mirror.numbers);
    this.#mirrors.set(array as DeviceArray, mirror);
    return mirror;
  }

  begin(): void {
    this.checkLength("", 0);
  }

  flush(): void {
    context().flush();
  }

  publish(): void {
    try {
      for (const gl of new Set([...this.#written].map((texture) => texture.gl))) checkErrors(gl);
      for (const [array, mirror] of this.#mirrors) if (this.#written.has(mirror)) array.write(mirror.read());
    } catch (failure) {
      for (const texture of this.#written) texture.failure = failure;
      throw failure;
    } finally {
      for (const mirror of this.#mirrors.values()) mirror.destroy();
      this.#mirrors.clear();
      this.#written.clear();
    }
  }

  async end(): Promise<Outcome> {
    this.publish();
    await finished(context());
    this.checkLength("", 0);
    return { acceptedMs: 0 };
  }
}
