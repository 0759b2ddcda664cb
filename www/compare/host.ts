// What the comparison, which is in Rust, needs from JavaScript. src/web/compare/host.rs is the other side.
import { guardAsync } from "../library/error.ts";
import { startWorker, type WorkerClient } from "../worker/client.ts";
import { type Problem, plainProduct, plainSort, type Runner } from "./baselines.ts";
import { cancellation } from "./cancellation.ts";
import { type Gate, nextTask } from "./gate.ts";
import type { Progress } from "./types.ts";

export class Host<T> {
  readonly #gate: Gate;
  readonly #signal: AbortSignal | undefined;
  readonly #onProgress: ((progress: Progress<T>) => void) | undefined;
  readonly #team: WorkerClient[] = [];
  #ended = false;
  /** What the caller's own callback threw, which ends the comparison. */
  #failure: { thrown: unknown } | undefined;

  constructor(gate: Gate, signal?: AbortSignal, onProgress?: (progress: Progress<T>) => void) {
    this.#gate = gate;
    this.#signal = signal;
    this.#onProgress = onProgress;
  }

  cores(): number {
    return typeof Worker === "undefined" ? 1 : navigator.hardwareConcurrency || 1;
  }

  /** Resolves between samples, to whether the last one was disturbed. Rejects to stop the comparison. */
  async pause(): Promise<boolean> {
    const disturbed = await this.#gate.pass();
    this.#signal?.throwIfAborted();
    if (this.#failure) throw this.#failure.thrown;
    return disturbed;
  }

  progress(progress: Progress<T>): void {
    try {
      if (!this.#signal?.aborted) this.#onProgress?.(progress);
    } catch (thrown) {
      this.#failure ??= { thrown };
    }
  }

  allocate(length: number): Uint32Array {
    return new Uint32Array(length);
  }

  async plain(problem: Problem, output: Uint32Array<ArrayBuffer>): Promise<Runner> {
    const breathe = (): Promise<void> => nextTask().then(() => this.#signal?.throwIfAborted());
    return problem.job === "sort" ? plainSort(problem, output) : plainProduct(problem, output, breathe);
  }

  /**
   * Gives each worker its share once, as threads would find it in shared memory.
   * Each run then gathers their pieces, end to end, in `output`.
   */
  async team(shares: Problem[], output: Uint32Array<ArrayBuffer>): Promise<Runner> {
    if (this.#ended) throw cancellation();
    while (this.#team.length < shares.length) this.#team.push(startWorker());
    const team = this.#team.slice(0, shares.length);
    await Promise.all(
      team.map((worker, index) => {
        const transfer = shares[index].inputs.map((input) => input.buffer);
        return worker.call("loadShare", [shares[index], index, team.length], { transfer });
      }),
    );
    // Each piece's memory goes back with the next request, since fresh pages are slow to touch.
    const spares = team.map(() => new Uint32Array());
    return {
      async run(times) {
        for (let count = 0; count < times; count++) {
          const pieces = team.map((worker, index) =>
            worker.call("runShare", [spares[index]], { transfer: [spares[index].buffer] }),
          );
          // One failure ends the loop below, which would leave the others unhandled.
          Promise.allSettled(pieces);
          let end = 0;
          for (const [index, piece] of pieces.entries()) {
            spares[index] = await piece;
            output.set(spares[index], end);
            end += spares[index].length;
          }
        }
      },
    };
  }

  /** Gives `comparison` this host, and ends the workers with it. A cancellation rejects without waiting for it. */
  async serve<R>(comparison: (host: this) => Promise<R>): Promise<R> {
    const signal = this.#signal;
    const served = new AbortController();
    try {
      signal?.throwIfAborted();
      return await new Promise<R>((resolve, reject) => {
        signal?.addEventListener("abort", () => reject(signal.reason), { signal: served.signal });
        guardAsync(() => comparison(this)).then(resolve, (thrown) =>
          reject(this.#failure ? this.#failure.thrown : thrown),
        );
      });
    } finally {
      served.abort();
      this.#ended = true;
      for (const worker of this.#team) worker.stop();
    }
  }
}
