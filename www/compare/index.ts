// Runs a comparison or a sweep, on the caller's thread or in the element's worker.
import { CrossoverError } from "../library/error.ts";
import { Gate } from "./gate.ts";
import { Host } from "./host.ts";
import type { Surroundings } from "./surroundings.ts";
import type { CompareOptions, Progress, Report, Sweep, SweepOptions } from "./types.ts";
import { type loadComparison, loaderFor, loadSweeping } from "./wasm.ts";

type Core = Awaited<ReturnType<typeof loadComparison>>;
interface Watched<T> {
  signal?: AbortSignal;
  onProgress?: (progress: Progress<T>) => void;
}

/** Closed while the tab is hidden. A worker cannot see that, and is told by its page. */
const gates = new Set<Gate>();
let visible = true;

export function setVisible(now: boolean): void {
  visible = now;
  for (const gate of gates) gate.set(now);
}

/** With `inputs` of the reader's own, there is also an `answer`, unless no contender got it right. */
export function compareOn(
  options: CompareOptions,
  inputs: Uint32Array[] | undefined,
  surroundings: Surroundings,
): Promise<{ report: Report; answer?: Uint32Array<ArrayBuffer> }> {
  return measure(options, surroundings, loaderFor(inputs && options.keys), (core, read, host) =>
    core.compare(read, inputs, host),
  );
}

export function sweepIn(options: SweepOptions, surroundings: Surroundings): Promise<Sweep> {
  return measure(options, surroundings, loadSweeping, (core, read, host) => core.sweep(read, host));
}

export async function measure<T, R>(
  options: Watched<T>,
  surroundings: Surroundings,
  load: () => Promise<Core>,
  call: (core: Core, options: unknown, host: Host<T>) => Promise<R>,
): Promise<R> {
  // The wasm may take a while to arrive, and arguments are read before the call returns.
  const read = typeof options === "object" && options !== null ? { ...options } : options;
  const { signal, onProgress } = read ?? {};
  // `instanceof` would refuse another frame's signal.
  const isSignal = Object.prototype.toString.call(signal) === "[object AbortSignal]";
  if (signal !== undefined && !isSignal) throw invalid("signal", signal, "an AbortSignal");
  if (onProgress !== undefined && typeof onProgress !== "function")
    throw invalid("onProgress", onProgress, "a function");

  const gate = new Gate();
  const watching = new AbortController();
  const follow = (): void => gate.set(globalThis.document ? !document.hidden : visible);
  globalThis.document?.addEventListener("visibilitychange", follow, { signal: watching.signal });
  follow();
  gates.add(gate);
  try {
    return await new Host(gate, surroundings, signal, onProgress).serve(async (host) => call(await load(), read, host));
  } finally {
    watching.abort();
    gates.delete(gate);
    // A cancelled comparison must reach its next pause, to end there and free its device.
    gate.set(true);
  }
}

function invalid(name: string, value: unknown, expected: string): CrossoverError {
  return new CrossoverError("invalid-argument", `${name} is of type ${typeof value}; expected ${expected}`);
}
