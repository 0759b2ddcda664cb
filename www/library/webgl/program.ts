// Compiles a fragment shader, and finds what it takes.
import { CrossoverError } from "../error.ts";
import { checkAlive } from "./context.ts";
import { CLASSES, type TextureArray } from "./texture.ts";

/** What the wasm is told of each name. A launch passes one array for each that is used, in this order. */
export interface Parameter {
  name: string;
  role: "output" | "texture" | "uniform" | "unused";
  element: number;
  count: number;
}

interface Uniform extends Parameter {
  set(numbers: ArrayLike<number>): void;
}

const [F32, U32, I32] = [0, 1, 2];
const SAMPLERS = { SAMPLER_2D: F32, UNSIGNED_INT_SAMPLER_2D: U32, INT_SAMPLER_2D: I32 };
const SCALARS = { FLOAT: [F32, "fv"], UNSIGNED_INT: [U32, "uiv"], INT: [I32, "iv"], BOOL: [I32, "iv"] } as const;

export class Program {
  readonly #program: WebGLProgram;
  readonly #inputs: Uniform[] = [];
  /** Those named `array_size` and `array_length`, which are set for the user. */
  readonly #measures: Uniform[] = [];
  readonly #output: Parameter;
  readonly #unused: Parameter[];

  constructor(
    readonly gl: WebGL2RenderingContext,
    source: string,
    output: string,
  ) {
    const code = source.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "");
    const declared = [...code.matchAll(/\buniform\s+(?:\w+p\s+)?\w+\s+([^;{]+);/g)].flatMap(([, names]) =>
      names.split(",").map((name) => name.replace(/\[.*/s, "").trim()),
    );
    const type = /(?<![(,]\s*)\bout\s+(?:\w+p\s+)?(\w+)\s+\w+\s*;/.exec(code)?.[1] ?? "float";
    this.#output = {
      name: output,
      role: "output",
      element: type[0] === "u" ? U32 : type[0] === "i" ? I32 : F32,
      count: 1,
    };
    this.#program = link(gl, source);
    try {
      const isMeasure = (name: string) => [output, ...declared].includes(/^(.+)_(size|length)$/.exec(name)?.[1] ?? "");
      for (let index = 0; index < gl.getProgramParameter(this.#program, gl.ACTIVE_UNIFORMS); index++) {
        const uniform = this.#uniform(index);
        (isMeasure(uniform.name) ? this.#measures : this.#inputs).push(uniform);
      }
    } catch (problem) {
      this.free();
      throw problem;
    }
    // The compiler drops what it finds no use for, which may still be bound.
    const isUsed = (name: string) => this.#inputs.some((input) => input.name === name);
    this.#unused = declared
      .filter((name) => !isUsed(name))
      .map((name) => ({ name, role: "unused", element: 0, count: 0 }));
  }

  get parameters(): Parameter[] {
    return [this.#output, ...this.#inputs, ...this.#unused];
  }

  #uniform(index: number): Uniform {
    const { gl } = this;
    const info = gl.getActiveUniform(this.#program, index);
    const location = info && gl.getUniformLocation(this.#program, info.name);
    const name = info?.name.replace(/\[0\]$/, "") ?? "";
    const known = info && location && describe(gl, info.type);
    if (!known || (known.role === "texture" && info.size > 1)) {
      checkAlive(gl);
      throw new CrossoverError("unsupported", `${name} is neither a plain uniform nor a single 2D sampler`);
    }
    const { setter, ...parameter } = known;
    const leading = setter.includes("Matrix") ? [location, false] : [location];
    const set = (numbers: ArrayLike<number>) => Reflect.apply(Reflect.get(gl, setter), gl, [...leading, numbers]);
    return { ...parameter, name, count: parameter.count * info.size, set };
  }

  draw([output, ...inputs]: TextureArray[]): void {
    const { gl } = this;
    checkAlive(gl);
    gl.useProgram(this.#program);
    output.attach();
    let unit = 0;
    const arrays = new Map([[this.#output.name, output]]);
    for (const [index, { name, role, element, set }] of this.#inputs.entries()) {
      const array = inputs[index];
      arrays.set(name, array);
      if (role === "texture") {
        gl.activeTexture(gl.TEXTURE0 + unit);
        array.bind();
        set([unit++]);
      } else {
        set(new CLASSES[element]((array.numbers ?? array.read()).buffer as ArrayBuffer));
      }
    }
    for (const { name, set } of this.#measures) {
      const array = arrays.get(name.slice(0, name.lastIndexOf("_")));
      if (array) set(name.endsWith("_size") ? [array.width, array.height] : [array.length]);
    }
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  free(): void {
    this.gl.deleteProgram(this.#program);
  }
}

/** A uniform's type, from the name of WebGL's constant for it, such as FLOAT_MAT2x3. */
function describe(
  gl: WebGL2RenderingContext,
  type: number,
): (Omit<Parameter, "name"> & { setter: string }) | undefined {
  const is = (constant: string) => Reflect.get(gl, constant) === type;
  for (const [constant, element] of Object.entries(SAMPLERS)) {
    if (is(constant)) return { role: "texture", element, count: 1, setter: "uniform1iv" };
  }
  for (const [scalar, [element, suffix]] of Object.entries(SCALARS)) {
    const count = [1, 2, 3, 4].find((size) => is(size === 1 ? scalar : `${scalar}_VEC${size}`));
    if (count) return { role: "uniform", element, count, setter: `uniform${count}${suffix}` };
  }
  for (const columns of [2, 3, 4]) {
    for (const rows of [2, 3, 4]) {
      const shape = columns === rows ? columns : `${columns}x${rows}`;
      if (is(`FLOAT_MAT${shape}`))
        return { role: "uniform", element: F32, count: columns * rows, setter: `uniformMatrix${shape}fv` };
    }
  }
  return undefined;
}

function link(gl: WebGL2RenderingContext, source: string): WebGLProgram {
  const head = /^\s*#\s*version\s+300/m.test(source) ? "#version 300 es\nin" : "attribute";
  const stages = [
    [gl.VERTEX_SHADER, `${head} vec2 corner_; void main() { gl_Position = vec4(corner_, 0.0, 1.0); }`],
    // The version must come first. Blank lines move behind it, so that the others keep their numbers.
    [gl.FRAGMENT_SHADER, source.replace(/^(\s+)(#\s*version.*)/, "$2$1")],
  ] as const;
  const program = gl.createProgram();
  let log = "";
  for (const [stage, text] of stages) {
    const shader = gl.createShader(stage);
    if (!shader) continue;
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) log ||= gl.getShaderInfoLog(shader) ?? "";
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.bindAttribLocation(program, 0, "corner_");
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  log ||= gl.getProgramInfoLog(program) ?? "";
  gl.deleteProgram(program);
  checkAlive(gl);
  throw new CrossoverError("compile", `a shader did not compile: ${locate(log, source)}`);
}

/** The log has a line and the offending token, from which the column follows. */
function locate(log: string, source: string): string {
  const [, line, message, token = ""] = /ERROR: \d+:(\d+): ((?:'(.*?)')?.*)/.exec(log) ?? [];
  if (!line) return log.trim();
  const column = Math.max(0, source.split("\n")[Number(line) - 1]?.indexOf(token) ?? 0) + 1;
  return `line ${line}, column ${column}: ${message}`;
}
