import type { Timing } from "../results.ts";

export interface Method {
  batchMs: number;
  samples: number;
  /** Brings the GPU up to speed. */
  wake?: () => Promise<void>;
}

export const FULL: Method = { batchMs: 60, samples: 7 };
export const QUICK: Method = { batchMs: 4, samples: 3 };

/** Bounds the search for a batch size, should calls take no time at all. */
const MAX_BATCH = 1 << 16;

/** Times `run`, which makes that many calls and resolves when the GPU has finished them. */
export async function time(
  run: (calls: number) => Promise<void>,
  { batchMs, samples, wake }: Method,
  now: () => number = () => performance.now(),
): Promise<Timing> {
  const elapsed = async (calls: number) => {
    const start = now();
    await run(calls);
    return now() - start;
  };

  await wake?.();
  // The search is also the warm-up. It ends on two long batches in a row, so that one stall cannot end it early.
  let batch = 1;
  for (let long = 0; long < 2; ) {
    const ms = await elapsed(batch);
    long = ms >= batchMs / 2 || batch === MAX_BATCH ? long + 1 : 0;
    batch = Math.min(Math.max(1, Math.round((batch * batchMs) / Math.max(ms, batchMs / 16))), MAX_BATCH);
  }

  const times: number[] = [];
  while (times.length < samples) times.push(Number(((await elapsed(batch)) / batch).toPrecision(4)));
  times.sort((x, y) => x - y);
  return { median: times[samples >> 1], min: times[0], max: times[samples - 1], batch };
}
