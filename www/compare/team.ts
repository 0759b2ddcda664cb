// The all-cores contender's workers.
import type { Problem, Runner } from "../jobs/baselines.ts";
import type { LoopShareWork } from "./custom/share.ts";

/** What a member does on request. */
export interface TeamWork {
  join(): Promise<void>;
  /** Gives the share's arrays back. */
  loadShare(share: Problem, index: number, count: number): Promise<Uint32Array<ArrayBuffer>[]>;
  runShare(spare: Uint32Array<ArrayBuffer>): Promise<Uint32Array<ArrayBuffer>>;
}

/** The first does `TeamWork`, and the second `LoopShareWork`. */
export type MemberScript = "worker.js" | "job-worker.js";
type Work = TeamWork & LoopShareWork;

export interface Member {
  call<Name extends keyof Work>(
    name: Name,
    args: Parameters<Work[Name]>,
    options?: { transfer: Transferable[] },
  ): Promise<Awaited<ReturnType<Work[Name]>>>;
  stop(): void;
}

export interface Team extends Runner {
  /** Gives a worker its share once, as a thread would find it in shared memory. Its arrays come back for the next. */
  give(index: number, share: Problem): Promise<Uint32Array<ArrayBuffer>[]>;
}

export function workerFailed(problem: unknown): never {
  throw new Error(`a worker failed: ${problem instanceof Error ? problem.message : problem}`);
}

/** Each run gathers the workers' pieces, end to end, in `output`. */
export async function formTeam(workers: Member[], output: Uint32Array<ArrayBuffer>): Promise<Team> {
  await Promise.all(workers.map((worker) => worker.call("join", [])));
  // Each piece's memory goes back with the next request, since fresh pages are slow to touch.
  const spares = workers.map(() => new Uint32Array());
  const run = async (times: number): Promise<void> => {
    for (let count = 0; count < times; count++) {
      const pieces = workers.map((worker, index) =>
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
  };
  return {
    run: (times) => run(times).catch(workerFailed),
    give(index, share) {
      const transfer = share.inputs.map((input) => input.buffer);
      const given = workers[index].call("loadShare", [share, index, workers.length], { transfer }).catch(workerFailed);
      // Several are on their way at once, and after one failure nobody waits for the others.
      Promise.allSettled([given]);
      return given;
    },
  };
}
