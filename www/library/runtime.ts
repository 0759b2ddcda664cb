// What the wasm files of kernels and graphs drive. `crates/remote.rs` calls these methods by name.
import type { CoreArray, CoreDevice, CorePipeline } from "#wasm/core";
import { ResidentArray } from "./array.ts";
import { CrossoverError, type ErrorCode } from "./error.ts";
import type { Numbers } from "./types.ts";
import { loadWasm } from "./wasm.ts";

/** An element type crosses as its place here. */
export const CLASSES = [Float32Array, Uint32Array, Int32Array] as const;

export interface Outcome {
  acceptedMs: number;
  storedMs?: number;
  callMs?: Float64Array;
}

/** Arrays are its own, or the user's DeviceArrays. Every array has `write`, `read` and `destroy`. */
export interface Runtime<Pipeline extends { free(): void } = { free(): void }> {
  readonly isGpu: boolean;
  /** Undefined unless `value` is a DeviceArray. */
  element(value: unknown): number | undefined;
  checkLength(name: string, length: number): void;
  check(name: string, array: unknown): void;
  zeros(name: string, element: number, length: number): unknown;
  compile(source: string, entryPoint: string, constants: [string, number][], slots: Uint32Array): Pipeline;
  launch(pipeline: Pipeline, arrays: unknown[], groups: Uint32Array): void;
  copy(from: unknown, to: unknown): void;
  begin(isTimed: boolean): void;
  flush(): void;
  /** Lets the device's other calls see what the run has written so far. */
  publish(): void;
  end(isTimed: boolean, written: unknown[], wanted: unknown[], hosts: Numbers[]): Promise<Outcome>;
}

export async function deviceRuntime(core: CoreDevice): Promise<Runtime<CorePipeline>> {
  const wasm = await loadWasm();
  return {
    isGpu: core.info().backend === "webgpu",
    element: (value) => ResidentArray.core(value)?.element(),
    checkLength: (name, length) => core.checkLength(name, length),
    check: (name, array) => core.check(name, coreArray(name, array)),
    zeros: (name, element, length) => core.zeros(name, element, length),
    compile: (...shader) => new wasm.CorePipeline(...shader),
    launch: (pipeline, arrays, groups) => core.launch(pipeline, arrays, groups),
    copy: (from, to) => core.copy(coreArray("from", from), coreArray("to", to)),
    begin: (isTimed) => core.begin(isTimed),
    flush: () => core.flush(),
    publish() {},
    end: (...run) => core.end(...run),
  };
}

export function coreArray(name: string, array: unknown): CoreArray {
  const core = ResidentArray.core(array);
  if (core) return core;
  throw new CrossoverError(
    "invalid-argument",
    `${name} is an array of another device; expected an array of this device`,
  );
}

export function connect(wasm: { connect(makeError: (code: ErrorCode, message: string) => Error): void }): void {
  wasm.connect((code, message) => new CrossoverError(code, message));
}
