import type { Data, Numbers, Returned } from "./types.ts";

export interface Bundle {
  wgsl?: string;
  /** A GLSL compute shader, of version 430 to 460, 310 es or 320 es, used where there is no `wgsl`. */
  glsl?: string;
  /** A GLSL ES 1.00 or 3.00 fragment shader, run through WebGL2 where there is no WebGPU. */
  webgl?: string;
  /** The storage array that `getOutput` reads. Left unbound, it is allocated with `length` zeroed numbers. */
  output: { name: string; length?: number };
  /** The input that takes the last output before each further iteration, also across calls of `execute`. */
  feedback?: string;
}

/**
 * A number sets an override, a #define or a uniform. A typed array is copied when it is bound, and never written back.
 * A DeviceArray, or a Kernel's latest output, is read at each `execute`, and written if its storage is writable.
 */
export type Binding = number | number[] | Data | Kernel;

export type Workgroups = [x: number, y?: number, z?: number];

export interface Translation {
  /** What WebGPU compiles. */
  wgsl: string;
  /** The same shader as Vulkan takes it. */
  spirv: Returned<Uint32Array>;
}

/** A shader of your own, with its bindings. */
export interface Kernel {
  /** Which of the bundle's shaders runs. */
  readonly target: "wgsl" | "glsl" | "webgl";
  /** Replaces the shader and forgets the output. Bindings are kept. */
  setBundle(bundle: Bundle): this;
  setDispatch(workgroups: Workgroups): this;
  /** How many iterations a bare `execute()` runs; 1 at first. */
  setMaxIteration(iterations: number): this;
  /** `name` is the shader's own: a variable, an override, a #define, a block's instance or a uniform's member. */
  setBinding(name: string, value: Binding): this;
  setBinding(bindings: Record<string, Binding>): this;
  /** Queues the iterations at once, and resolves when they are done. Compiles on first use, and after a change that needs it. */
  execute(iterations?: number): Promise<this>;
  getOutput(): Promise<Returned<Numbers>>;
  getTranslation(): Translation;
  destroy(): void;
}
