/** "destroyed" follows the user's own destroy(); any other end of the device is "device-lost". */
export type ErrorCode =
  | "unsupported"
  | "invalid-argument"
  | "too-large"
  | "compile"
  | "out-of-memory"
  | "device-lost"
  | "destroyed"
  | "load-failed"
  | "internal";

export class CrossoverError extends Error {
  override name = "CrossoverError";
  code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Whatever else is thrown, such as a trap in the wasm, becomes "internal". */
export function asCrossoverError(thrown: unknown): CrossoverError {
  return thrown instanceof CrossoverError ? thrown : new CrossoverError("internal", String(thrown), { cause: thrown });
}

/** Runs `call`, which then throws nothing but a CrossoverError. */
export function guard<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    throw asCrossoverError(thrown);
  }
}

/** Runs `call` at once, and turns what it throws into a rejection. */
export async function guardAsync<T>(call: () => T | Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (thrown) {
    throw asCrossoverError(thrown);
  }
}
