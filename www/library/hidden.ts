/**
 * A private field that is still found behind a Proxy, which reactive frameworks put around any object. The value is
 * behind a function, because they leave functions alone.
 */
export class Hidden<T> {
  readonly #key = Symbol();

  set(owner: object, value: T): void {
    Object.defineProperty(owner, this.#key, { value: () => value, configurable: true });
  }

  /** Undefined unless `owner` was given one. It never throws, as wasm calls it. */
  find(owner: unknown): T | undefined {
    try {
      return (owner as Record<symbol, () => T>)[this.#key]();
    } catch {
      return undefined;
    }
  }

  get(owner: object): T {
    return (owner as Record<symbol, () => T>)[this.#key]();
  }
}
