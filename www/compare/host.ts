// What the comparison, which is in Rust, needs from JavaScript. src/web/compare/host.rs is the other side.

import { BASELINES, type Problem, type Runner } from "../jobs/baselines.ts";
import { guardAsync } from "../library/error.ts";
import { nextTask } from "../library/next-task.ts";
import { cancellation } from "./cancellation.ts";
import type { Gate } from "./gate.ts";
import type { Surroundings } from "./surroundings.ts";
import { formTeam, type Member, type MemberScript, type Team, workerFailed } from "./team.ts";
import type { Progress } from "./types.ts";

export class Host<T> {
  readonly #gate: Gate;
  readonly #surroundings: Surroundings;
  readonly #signal: AbortSignal | undefined;
  readonly #onProgress: ((progress: Progress<T>) => void) | undefined;
  readonly #workers: Member[] = [];
  #ended = false;
  /** What ends the comparison, such as a throw from the caller's own callback. */
  #failure: { thrown: unknown } | undefined;

  constructor(
    gate: Gate,
    surroundings: Surroundings,
    signal?: AbortSignal,
    onProgress?: (progress: Progress<T>) => void,
  ) {
    this.#gate = gate;
    this.#surroundings = surroundings;
    this.#signal = signal;
    this.#onProgress = onProgress;
  }

  cores(): number {
    return typeof Worker === "undefined" ? 1 : navigator.hardwareConcurrency || 1;
  }

  memoryBudget(): number {
    return this.#surroundings.memoryBytes;
  }

  announce(id: string | undefined, size: number): string | undefined {
    return this.#surroundings.announce?.({ id, size });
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
      this.fail(thrown);
    }
  }

  fail(thrown: unknown): void {
    this.#failure ??= { thrown };
  }

  allocate(length: number): Uint32Array {
    return new Uint32Array(length);
  }

  async plain(problem: Problem, output: Uint32Array<ArrayBuffer>): Promise<Runner> {
    const breathe = (): Promise<void> => nextTask().then(() => this.#signal?.throwIfAborted());
    return BASELINES[problem.job](problem, output, breathe);
  }

  members(count: number, script: MemberScript): Member[] {
    if (this.#ended) throw cancellation();
    while (this.#workers.length < count) this.#workers.push(this.#surroundings.hire(script));
    return this.#workers.slice(0, count);
  }

  async team(count: number, output: Uint32Array<ArrayBuffer>): Promise<Team> {
    try {
      return await formTeam(this.members(count, "worker.js"), output);
    } catch (problem) {
      workerFailed(problem);
    }
  }

  dismissTeam(): void {
    for (const worker of this.#workers.splice(0)) worker.stop();
    this.#surroundings.onDismiss?.();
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
      this.dismissTeam();
    }
  }
}
