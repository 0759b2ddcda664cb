// One measurement: check, time, and check again, since a device that is lost midway looks very fast.

import type { Timed } from "../results.ts";
import type { Product, Sort, Work } from "../work.ts";
import {
  checkArgsort,
  checkCopy,
  checkExclusiveSum,
  checkPairs,
  checkPrecision,
  checkSorted,
  checkWholeProduct,
} from "./checks.ts";
import type { Contender, Job, ProductJob, ScanJob, SortJob } from "./contender.ts";
import { type Keys, makeKeys, makeValues, reals, wholeNumbers, words } from "./inputs.ts";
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
  if (work.op === "matmul" && contender.product) {
    const job = await contender.product(work);
    return admit(job, vetProduct(job, work));
  }
  if (work.op === "scan" && contender.scan) {
    const input = words(2 ** work.log2, 1);
    const job = await contender.scan(work, input);
    return admit(job, vetScan(job, input));
  }
  if (work.op !== "matmul" && work.op !== "scan" && contender.sort) {
    const keys = makeKeys(work.keys, 2 ** work.log2);
    const job = await contender.sort(work, keys, makeValues(work.op === "pairs" ? keys.length : 0));
    return admit(job, vetSort(job, work, keys));
  }
  throw new Error(`this contender has no ${work.op}`);
}

async function admit(job: Job, vetting: Promise<Trial["checkAgain"]>): Promise<Trial> {
  try {
    return { job, checkAgain: await vetting };
  } catch (error) {
    await job.dispose();
    throw error;
  }
}

async function vetProduct(job: ProductJob, work: Product): Promise<Trial["checkAgain"]> {
  const { m, n, k } = work;
  const [a, b] = [reals(m * k, 1), reals(k * n, 2)];
  // These calls poison the output, and make the checked call a replay wherever the timed ones will be.
  job.load(a, b);
  await job.run(2);

  const [wholeA, wholeB] = [wholeNumbers(m * k, 5), wholeNumbers(k * n, 6)];
  job.load(wholeA, wholeB);
  await job.run(1);
  checkWholeProduct(work, wholeA, wholeB, await job.read());

  job.load(a, b);
  await job.run(1);
  return async () => checkPrecision(work, a, b, await job.read());
}

async function vetSort(job: SortJob, { op }: Sort, input: Keys): Promise<Trial["checkAgain"]> {
  const read = async () => ({
    keys: op === "argsort" ? new Uint32Array() : await job.readKeys(),
    values: (await job.readValues?.()) ?? new Uint32Array(),
  });
  await job.run(1);
  const { keys, values } = await read();
  if (op === "argsort") checkArgsort(input, values);
  else if (op === "pairs") checkPairs(input, keys, values);
  else if (op === "copy") checkCopy(input, keys);
  else checkSorted(input, keys);

  return async () => {
    const last = await read();
    checkCopy(keys, last.keys);
    checkCopy(values, last.values);
  };
}

async function vetScan(job: ScanJob, input: Uint32Array): Promise<Trial["checkAgain"]> {
  const check = async () => checkExclusiveSum(input, await job.read());
  // Two calls, so that they share a batch wherever the timed ones will.
  await job.run(2);
  await check();
  // Then only the timed calls can pass the second check.
  job.clear();
  return check;
}
