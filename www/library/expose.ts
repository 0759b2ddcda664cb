const owners = new WeakMap<object, unknown>();

/**
 * The wasm holds `raw` until it is destroyed. Until then this keeps its first `owner`, whose collection would free it.
 * A view keeps the whole array.
 */
export function expose<T extends object>(raw: T | undefined, owner: unknown): T | undefined {
  if (raw && !owners.has(raw)) owners.set(raw, owner);
  return raw;
}

/** The caller's own object has no owner here, so that the wasm can let go of it. */
export function disown(raw: object | undefined): void {
  expose(raw, undefined);
}
