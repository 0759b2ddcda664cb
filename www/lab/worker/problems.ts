// Turns what was thrown into a message, and the places that it is about.
import { CrossoverError } from "../../library/error.ts";
import type { Files, Place, Problem, Tell } from "../protocol.ts";
import { Refusal, type Script } from "./script.ts";
import { findInFiles, findWorkgroupSize } from "./shader-place.ts";
import { shorten, showValue } from "./values.ts";

/** A timer may fail for ever. */
const MOST_PROBLEMS = 20;

export interface ShaderText {
  target: "wgsl" | "glsl" | "webgl";
  source: string;
  /** In a plan. */
  task?: string;
}

/** The library's errors come from wasm, often later, so their stacks do not lead back to the script. */
export interface Origin {
  /** Made when the script called. */
  call: Error;
  shaders: ShaderText[];
}

const LIBRARY_POSITION = /\bline \d+(, column \d+)?/g;
/** The browser's own compiler's, whose lines are the user's only for WGSL. */
const EITHER_POSITION = /\bline \d+(, column \d+)?|:\d+:\d+(?= error| note)/g;

export class Problems {
  readonly #files: Files;
  readonly #script: Script;
  readonly #tell: Tell;
  readonly #origins = new WeakMap<object, Origin>();
  readonly #reported = new Set<string>();

  constructor(files: Files, script: Script, tell: Tell) {
    this.#files = files;
    this.#script = script;
    this.#tell = tell;
  }

  noteOrigin(thrown: unknown, origin: Origin): void {
    // Any other error came from a callback of the script's, and its stack says where.
    if (thrown instanceof CrossoverError && !this.#origins.has(thrown)) this.#origins.set(thrown, origin);
  }

  /** For an event about what nobody caught. */
  hear(event: ErrorEvent | PromiseRejectionEvent, thrown: unknown): void {
    event.preventDefault();
    const frame = event instanceof ErrorEvent ? `${event.filename}:${event.lineno}:${event.colno}` : undefined;
    this.report(thrown, this.#script.placeIn(frame));
  }

  report(thrown: unknown, fallback?: Place): void {
    if (this.#reported.size >= MOST_PROBLEMS) return;
    const problem = this.describe(thrown, fallback);
    const key = JSON.stringify(problem);
    if (!this.#reported.has(key)) this.#tell({ kind: "problem", problem });
    this.#reported.add(key);
  }

  describe(thrown: unknown, fallback?: Place): Problem {
    if (!(thrown instanceof Error)) {
      const place = fallback ?? this.#script.placeOfThrow(thrown);
      return { name: "Error", message: showValue(thrown), places: place ? [place] : [] };
    }
    const origin = this.#origins.get(thrown);
    const inScript =
      thrown instanceof Refusal
        ? thrown.place
        : (this.#script.placeIn(origin?.call.stack) ?? this.#script.placeIn(thrown.stack) ?? fallback);
    const code = thrown instanceof CrossoverError ? thrown.code : undefined;
    const { message, inShader } = this.#followIntoShader(shorten(String(thrown.message || thrown)), origin?.shaders);
    // A wrong binding is the script's mistake, about a name that the shader declares.
    const blamesCall = code === "invalid-argument" || inShader.length === 0;
    const places = blamesCall && inScript ? [inScript, ...inShader] : inShader;
    return { name: String(thrown.name), code, message, places };
  }

  /** A message counts lines from the start of its shader. This counts them in the file. */
  #followIntoShader(text: string, shaders: ShaderText[] = []): { message: string; inShader: Place[] } {
    const named = shaders.find(({ task }) => text.includes(`task "${task}"`));
    const shader = named ?? (shaders.length === 1 ? shaders[0] : undefined);
    const inShader: Place[] = [];
    if (!shader) return { message: text, inShader };
    const message = text.replace(shader.target === "wgsl" ? EITHER_POSITION : LIBRARY_POSITION, (position) => {
      const [line, column = 1] = (position.match(/\d+/g) as string[]).map(Number);
      const place = inShader.length < MOST_PROBLEMS && findInFiles(this.#files, shader.source, line, column);
      if (!place) return `the shader's line ${line}, column ${column}`;
      inShader.push(place);
      return `line ${place.line}, column ${place.column}`;
    });
    // The refusal of a workgroup's size, by the library or by a driver, names no line.
    const size =
      inShader.length === 0 && /workgroup('s)?.size/i.test(text) && findWorkgroupSize(this.#files, shader.source);
    return { message, inShader: size ? [size] : inShader };
  }
}
