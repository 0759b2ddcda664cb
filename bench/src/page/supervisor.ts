import type { Untimed } from "../results.ts";
import type { ContenderId } from "../work.ts";

/** After this many time-outs a contender's other measurements are given up, to bound the length of a run. */
const MAX_HANGS = 2;

/** Gives each contender a worker, and a new one after any failure, so that no failure reaches a later measurement. */
export class Supervisor<Request extends { contender: ContenderId }, Answer extends object> {
  private current?: { contender: ContenderId; worker: Worker };
  private readonly hangs = new Map<ContenderId, number>();

  constructor(
    private readonly startWorker: () => Worker,
    private readonly limitSeconds: number,
  ) {}

  async ask(request: Request): Promise<Answer | Untimed> {
    const { contender } = request;
    const hangs = this.hangs.get(contender) ?? 0;
    if (hangs >= MAX_HANGS) return { error: `not run, after ${hangs} time-outs` };
    if (this.current?.contender !== contender) this.stop();
    this.current ??= { contender, worker: this.startWorker() };
    const { worker } = this.current;

    let timer: ReturnType<typeof setTimeout> | undefined;
    const outcome = await new Promise<Answer | Untimed>((resolve) => {
      timer = setTimeout(() => {
        this.hangs.set(contender, hangs + 1);
        resolve({ error: `no answer in ${this.limitSeconds} s` });
      }, this.limitSeconds * 1000);
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve({ error: message ?? "the worker did not load" });
      worker.postMessage(request);
    });
    clearTimeout(timer);
    if ("error" in outcome) this.stop();
    return outcome;
  }

  stop(): void {
    this.current?.worker.terminate();
    this.current = undefined;
  }
}
