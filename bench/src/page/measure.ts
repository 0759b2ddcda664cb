// One measurement: check, time, and check again, since a device that is lost midway looks very fast.

import type { Timed } from "../results.ts";
import type { Product, Sort, Work } from "../work.ts";
import { checkArgsort, checkCopy, checkPairs, checkPrecision, checkSorted, checkWholeProduct } from "./checks.ts";
import type { Contender, Job, ProductJob, SortJob } from "./contender.ts";
import { type Keys, makeKeys, makeValues, reals, wholeNumbers } from "./inputs.ts";
import { type Method, time } from "./timing.ts";

export async function measure(contender: Contender, work: Work, method: Method): Promise<Timed> {
  if (work.op === "matmul" && contender.product) {
    const job = await contender.product(work);
    return finish(job, measureProduct(job, work, method));
  }
  if (work.op !== "matmul" && contender.sort) {
    const keys = makeKeys(work.keys, 2 ** work.log2);
    const job = await contender.sort(work, keys, makeValues(work.op === "pairs" ? keys.length : 0));
    return finish(job, measureSort(job, work, keys, method));
  }
  throw new Error(`this contender has no ${work.op}`);
}

async function finish(job: Job, timing: Promise<Timed>): Promise<Timed> {
  try {
    return { ...(await timing), usage: await job.usage?.() };
  } finally {
    await job.dispose();
  }
}

async function measureProduct(job: ProductJob, work: Product, method: Method): Promise<Timed> {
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
  const timing = await time(job.run, method);
  checkPrecision(work, a, b, await job.read());
  return timing;
}

async function measureSort(job: SortJob, { op }: Sort, input: Keys, method: Method): Promise<Timed> {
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

  const timing = await time(job.run, method);
  const last = await read();
  checkCopy(keys, last.keys);
  checkCopy(values, last.values);
  return timing;
}
