// A contender's side of interleave.ts: it keeps its job, and so its inputs, from one turn to the next.

import type { Contender } from "./contender.ts";
import type { Tally, Turn } from "./interleave.ts";
import { prepare, type Trial } from "./measure.ts";
import { findBatch, sample } from "./timing.ts";

export function takeTurns(contender: Contender): (turn: Turn) => Promise<Tally> {
  let current: (Trial & Tally) | undefined;
  return async ({ step, work, batchMs }) => {
    if (step === "begin") {
      const trial = await prepare(contender, work);
      current = { ...trial, batch: await findBatch(trial.job.run, batchMs), times: [] };
    }
    if (!current) throw new Error(`"${step}" came before "begin"`);
    const { job, checkAgain, batch, times } = current;
    if (step === "sample") times.push(await sample(job.run, batch));
    if (step === "end") {
      current = undefined;
      await checkAgain().finally(job.dispose);
    }
    return { batch, times };
  };
}
