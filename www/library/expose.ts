const owners = new WeakMap<object, unknown>();

/** The wasm holds `raw` until it is destroyed. Until then this keeps `owner`, whose collection would free it. */
export function expose<T extends object>(raw: T | undefined, owner: unknown): T | undefined {
  if (raw) owners.set(raw, owner);
  return raw;
}
