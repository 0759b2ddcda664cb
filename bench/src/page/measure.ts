// One measurement: check, time, and check again, since a device that is lost midway looks very fast.

import type { Timed } from "../results.ts";
import type { Loop, Product, Sort, Work } from "../work.ts";
import {
  checkArgsort,
  checkCopy,
  checkExclusiveSum,
  checkGather,
  checkLoop,
  checkPairs,
  checkPrecision,
  checkSorted,
  checkTopK,
  checkWholeProduct,
} from "./checks.ts";
import type { Contender, Job, LoopJob, ProductJob, SortJob } from "./contender.ts";
import {
  type Keys,
  kept,
  makeKeys,
  makeSortKeys,
  makeValues,
  reals,
  type SortKeys,
  wholeNumbers,
  words,
} from "./inputs.ts";
import { argumentsOf, copyOf, LOOP_JOBS, type LoopArgument, writtenOf } from "./loops.ts";
import { type Method, time } from "./timing.ts";

/** A job that has passed its first check and is ready to be timed. */
export interface Trial {
  job: Job;
  checkAgain(): Promise<void>;
}

export async function measure(contender: Contender, work: Work, method: Method): Promise<Timed> {
  const { job, checkAgain } = await prepare(contender, work);
  try {
    const timing = await time(job.run, method);
    await checkAgain();
    return { ...timing, usage: await job.usage?.() };
  } finally {
    await job.dispose();
  }
}

export async function prepare(contender: Contender, work: Work): Promise<Trial> {
  const lacking = (): never => {
    throw new Error(`this contender has no ${work.op}`);
  };
  switch (work.op) {
    case "matmul": {
      const job = await (contender.product?.(work) ?? lacking());
      return admit(job, vetProduct(job, work));
    }
    case "scan": {
      const input = words(2 ** work.log2, 1);
      const job = await (contender.scan?.(input) ?? lacking());
      return admit(
        job,
        vetClearing(job, async () => checkExclusiveSum(input, await job.read())),
      );
    }
    case "gather": {
      const data = words(2 ** work.log2, 1);
      const indices = words(data.length, 2).map((word) => word % data.length);
      const job = await (contender.gather?.(data, indices) ?? lacking());
      return admit(
        job,
        vetClearing(job, async () => checkGather(data, indices, await job.read())),
      );
    }
    case "top-k": {
      const keys = makeKeys(work.keys, work.rows * work.length);
      const job = await (contender.topK?.(work, keys) ?? lacking());
      return admit(
        job,
        vetClearing(job, async () => checkTopK(work, keys, ...(await job.read()))),
      );
    }
    case "loop": {
      const given = argumentsOf(work);
      const job = await (contender.loop?.(work, given) ?? lacking());
      return admit(job, vetLoop(job, work, given));
    }
    default: {
      const keys = makeSortKeys(work.keys, 2 ** work.log2);
      const job = await (contender.sort?.(work, keys, makeValues(work.op === "pairs" ? keys.length : 0)) ?? lacking());
      return admit(job, vetSort(job, work, keys));
    }
  }
}

async function admit(job: Job, vetting: Promise<Trial["checkAgain"]>): Promise<Trial> {
  try {
    return { job, checkAgain: await vetting };
  } catch (error) {
    await job.dispose();
    throw error;
  }
}

const WHOLE_OPERANDS = [kept(wholeNumbers, 5), kept(wholeNumbers, 6)];
const REAL_OPERANDS = [kept(reals, 1), kept(reals, 2)];

async function vetProduct(job: ProductJob, work: Product): Promise<Trial["checkAgain"]> {
  const { m, n, k, batch = 1 } = work;
  const load = ([makeA, makeB]: typeof REAL_OPERANDS) => {
    const operands = [makeA(batch * m * k), makeB(batch * k * n)] as const;
    job.load(...operands);
    return operands;
  };
  const whole = load(WHOLE_OPERANDS);
  // Two calls, so that the checked one is a replay wherever the timed ones will be.
  await job.run(2);
  checkWholeProduct(work, ...whole, await job.read());

  // Then only later calls can pass the second check.
  const real = load(REAL_OPERANDS);
  await job.run(1);
  return async () => checkPrecision(work, ...real, await job.read());
}

async function vetSort(job: SortJob, { op, bits }: Sort, input: SortKeys): Promise<Trial["checkAgain"]> {
  const read = async () => ({
    keys: op === "argsort" ? new Uint32Array() : await job.readKeys(),
    values: (await job.readValues?.()) ?? new Uint32Array(),
  });
  await job.run(1);
  const { keys, values } = await read();
  if (op === "argsort") checkArgsort(input as Keys, values);
  else if (op === "pairs") checkPairs(input as Keys, keys as Keys, values, bits);
  else if (op === "copy") checkCopy(input, keys);
  else checkSorted(input, keys);

  return async () => {
    const last = await read();
    checkCopy(keys, last.keys);
    checkCopy(values, last.values);
  };
}

async function vetLoop(job: LoopJob, work: Loop, given: LoopArgument[]): Promise<Trial["checkAgain"]> {
  const { run, outliers } = LOOP_JOBS[work.name];
  const expected = copyOf(given);
  run(...expected);
  const check = async () => {
    job.reset();
    await job.run(1);
    const found = await job.read();
    for (const [i, array] of writtenOf(work, expected).entries()) checkLoop(array, found[i], outliers);
  };
  await check();
  return check;
}

async function vetClearing(job: Job & { clear(): void }, check: Trial["checkAgain"]): Promise<Trial["checkAgain"]> {
  // Two calls, so that they share a batch wherever the timed ones will.
  await job.run(2);
  await check();
  // Then only the timed calls can pass the second check.
  job.clear();
  return check;
}
