import type { Timing } from "../results.ts";

export interface Method {
  batchMs: number;
  samples: number;
  /** Brings the GPU up to speed. */
  wake?: () => Promise<void>;
}

/** Starting a batch and hearing of its end take a browser about 2.5 ms. */
export const FULL: Method = { batchMs: 100, samples: 5 };
/** These are many, and are judged together. */
export const DRAWN: Method = { ...FULL, samples: 3 };
export const QUICK: Method = { batchMs: 4, samples: 3 };
/** Shorter turns and more of them, so that rivals meet the same spells of a busy host. */
export const INTERLEAVED: Method = { batchMs: 40, samples: 11 };

/** One call a sample. */
export const COLD: Method = { batchMs: 0, samples: 9 };

/** A contender whose samples have taken this many batches' time stops at three of them. */
const PATIENCE = 10;

/** Bounds the search for a batch size, should calls take no time at all. */
const MAX_BATCH = 1 << 16;

/** Makes that many calls and resolves when they have finished. */
type Calls = (calls: number) => Promise<void>;
type Clock = () => number;

const wallClock: Clock = () => performance.now();

/** Milliseconds a call, over one batch. */
export async function sample(run: Calls, batch: number, now = wallClock): Promise<number> {
  const start = now();
  await run(batch);
  return (now() - start) / batch;
}

/** The search is also the warm-up. It ends on two long batches in a row, so that one stall cannot end it early. */
export async function findBatch(run: Calls, batchMs: number, now = wallClock): Promise<number> {
  let batch = 1;
  for (let long = 0; long < 2; ) {
    const ms = batch * (await sample(run, batch, now));
    long = ms >= batchMs / 2 || batch === MAX_BATCH ? long + 1 : 0;
    batch = Math.min(Math.max(1, Math.round((batch * batchMs) / Math.max(ms, batchMs / 16))), MAX_BATCH);
  }
  return batch;
}

export function summarise(samples: number[], batch: number): Timing {
  const times = samples.map((ms) => Number(ms.toPrecision(4))).sort((x, y) => x - y);
  return { median: times[times.length >> 1], min: times[0], max: times[times.length - 1], batch };
}

export async function time(run: Calls, { batchMs, samples, wake }: Method, now = wallClock): Promise<Timing> {
  await wake?.();
  const batch = await findBatch(run, batchMs, now);
  const times: number[] = [];
  const deadline = now() + PATIENCE * batchMs;
  while (times.length < samples && (times.length < 3 || now() < deadline)) times.push(await sample(run, batch, now));
  return summarise(times, batch);
}
