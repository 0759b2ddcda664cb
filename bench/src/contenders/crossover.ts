// This project, through its public API, as built into dist/ or released/.

import type { Contender, Job, LoopJob, PassJob, ProductJob, SortJob, TopKJob } from "../page/contender.ts";
import { blankLike, type Keys, type SortKeys } from "../page/inputs.ts";
import { copyOf, isArray, LOOP_JOBS, type LoopArgument, writtenOf } from "../page/loops.ts";
import type { Loop, Product, Sort, TopK } from "../work.ts";
import { type Device, type DeviceArray, type DeviceOptions, type Library, loadBuild } from "./crossover-api.ts";
import { Meter } from "./meter.ts";
import { destroyAll } from "./webgpu.ts";

interface Session {
  device: Device;
  upload<T extends SortKeys>(data: T): DeviceArray<T>;
  /** A job that queues `call` with no wait between calls. */
  resident(call: () => Promise<unknown>): Job;
}

export async function open(options: object, callsABatch = 1): Promise<Contender> {
  return contenderOf(await loadBuild("dist"), { ...options, backend: "webgpu" }, callsABatch, new Meter());
}

export async function openCpu(folder: "dist" | "released"): Promise<Contender> {
  return contenderOf(await loadBuild(folder), { backend: "cpu" }, 1);
}

export function contenderOf(
  library: Library,
  options: DeviceOptions,
  callsABatch: number,
  ownMeter?: Meter,
): Contender {
  let sharedDevice: Device | undefined;

  /** Only a new device has an empty pool, and so shows its scratch. The many drawn shapes share one, to save time. */
  async function start(shares = false): Promise<Session> {
    const meter = shares ? undefined : ownMeter;
    meter?.reset();
    const device = (shares && sharedDevice) || (await library.openDevice(options));
    if (shares) sharedDevice = device;
    const idle = meter?.live ?? 0;
    const arrays: { destroy(): void }[] = [];
    let uploaded = 0;
    return {
      device,
      upload(data) {
        const array = device.upload(data);
        uploaded += data.byteLength;
        arrays.push(array);
        return array;
      },
      resident(call) {
        let hasRun = false;
        const run = async (calls: number) => {
          const queued: Promise<unknown>[] = [];
          while (queued.length < calls) {
            const length = Math.min(callsABatch, calls - queued.length);
            if (length === 1) queued.push(call());
            else queued.push(...device.batch(() => Array.from({ length }, call)));
          }
          await Promise.all([...queued, device.finish()]);
          // A kernel's first use makes buffers for its trial. The work's own scratch is still held, or is made again.
          if (!hasRun) meter?.restartPeak();
          hasRun = true;
        };
        const job = { run, dispose: () => destroyAll(shares ? arrays : [device]) };
        if (!meter) return job;
        return {
          ...job,
          async usage() {
            meter.created = [0, 0, 0];
            await run(1);
            return { idle, scratch: meter.peak - idle - uploaded, created: meter.created };
          },
        };
      },
    };
  }

  return {
    product: async (work) => productJob(await start(work.isDrawn), work),
    sort: async (work, keys, values) => sortJob(await start(), work, keys, values),
    scan: async (input) => scanJob(await start(), input),
    gather: async (data, indices) => gatherJob(await start(), data, indices),
    topK: async (work, keys) => topKJob(await start(), work, keys),
    loop: async (work, given) => loopJob(await start(), work, given),
  };
}

function productJob({ device, upload, resident }: Session, { m, n, k, form, batch }: Product): ProductJob {
  const matrix = (rows: number, cols: number) => ({
    rows,
    cols,
    ...(batch && { batch }),
    data: upload(new Float32Array((batch ?? 1) * rows * cols)),
  });
  const options = { transposeA: form[0] === "T", transposeB: form[1] === "T", out: matrix(m, n) };
  const a = options.transposeA ? matrix(k, m) : matrix(m, k);
  const b = options.transposeB ? matrix(n, k) : matrix(k, n);
  return {
    ...resident(() => device.matmul(a, b, options)),
    load(aValues, bValues) {
      a.data.write(aValues);
      b.data.write(bValues);
    },
    read: () => options.out.data.read(),
  };
}

function sortJob(
  session: Session,
  { op, bits }: Sort,
  hostKeys: SortKeys,
  hostValues: Uint32Array<ArrayBuffer>,
): SortJob {
  const { device, upload, resident } = session;
  const blank = blankLike(hostKeys);
  if (op === "round-trip") {
    return {
      async run(calls) {
        for (let call = 0; call < calls; call++) await device.sort(hostKeys, { out: blank });
      },
      readKeys: async () => blank.slice(),
      dispose: () => device.destroy(),
    };
  }

  const keys = upload(hostKeys);
  if (op === "argsort") {
    const out = upload(new Uint32Array(blank.buffer));
    const job = resident(() => device.argsort(keys, { out }));
    return { ...job, readKeys: () => keys.read(), readValues: () => out.read() };
  }
  if (op === "pairs") {
    const values = upload(hostValues);
    const out = { keys: upload(blank), values: upload(new Uint32Array(blank.buffer)) };
    const options = { out, ...(bits && { bits }) };
    const job = resident(() => device.sortPairs(keys, values, options));
    return { ...job, readKeys: () => out.keys.read(), readValues: () => out.values.read() };
  }
  const options = { out: upload(blank), algorithm: op === "bitonic" ? ("bitonic" as const) : ("auto" as const) };
  return { ...resident(() => device.sort(keys, options)), readKeys: () => options.out.read() };
}

function scanJob({ device, upload, resident }: Session, input: Uint32Array<ArrayBuffer>): PassJob {
  const blank = new Uint32Array(input.length);
  const data = upload(input);
  const options = { exclusive: true, out: upload(blank) };
  return {
    ...resident(() => device.scan(data, options)),
    clear: () => options.out.write(blank),
    read: () => options.out.read(),
  };
}

function gatherJob(
  session: Session,
  hostData: Uint32Array<ArrayBuffer>,
  hostIndices: Uint32Array<ArrayBuffer>,
): PassJob {
  const { device, upload, resident } = session;
  const blank = blankLike(hostIndices);
  const [data, indices, options] = [upload(hostData), upload(hostIndices), { out: upload(blank) }];
  return {
    ...resident(() => device.gather(data, indices, options)),
    clear: () => options.out.write(blank),
    read: () => options.out.read(),
  };
}

function topKJob({ device, upload, resident }: Session, { k, rows }: TopK, hostKeys: Keys): TopKJob {
  const [blankKeys, blankIndices] = [blankLike(hostKeys.slice(0, rows * k)), new Uint32Array(rows * k)];
  const keys = upload(hostKeys);
  const out = { keys: upload(blankKeys), indices: upload(blankIndices) };
  return {
    ...resident(() => device.topK(keys, k, { rows, out })),
    clear() {
      out.keys.write(blankKeys);
      out.indices.write(blankIndices);
    },
    read: () => Promise.all([out.keys.read(), out.indices.read()]),
  };
}

async function loopJob({ device, upload, resident }: Session, work: Loop, given: LoopArgument[]): Promise<LoopJob> {
  const compiled = await device.parallel<(LoopArgument | DeviceArray<Keys>)[]>(String(LOOP_JOBS[work.name].run));
  if (work.mode === "round-trip") {
    let own = copyOf(given);
    return {
      async run(calls) {
        for (let call = 0; call < calls; call++) await compiled(...own);
      },
      reset() {
        own = copyOf(given);
      },
      read: async () => writtenOf(work, own),
      dispose: () => device.destroy(),
    };
  }
  const own = given.map((argument) => (isArray(argument) ? upload(argument) : argument));
  return {
    ...resident(() => compiled(...own)),
    reset() {
      for (const [i, array] of own.entries()) if (isArray(array)) array.write(given[i] as Keys);
    },
    read: () => Promise.all(writtenOf(work, own).map((array) => array.read())),
  };
}
