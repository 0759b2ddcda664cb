// This project, through its public API, as built into dist/ or released/. Each measurement gets a new device, so an empty pool.

import type { Contender, Job, ProductJob, ScanJob, SortJob } from "../page/contender.ts";
import type { Keys } from "../page/inputs.ts";
import type { Product, Sort } from "../work.ts";
import type { Device, DeviceArray, DeviceOptions, Library } from "./crossover-api.ts";
import { Meter } from "./meter.ts";

interface Session {
  device: Device;
  upload<T extends Keys>(data: T): DeviceArray<T>;
  /** A job that queues `call` with no wait between calls. */
  resident(call: () => Promise<unknown>): Job;
}

/** `callsABatch` of 15 is as many as TensorFlow.js puts in one submission. */
export async function open(options: object, callsABatch = 1): Promise<Contender> {
  return contenderOf(await loadBuild("dist"), { ...options, backend: "webgpu" }, callsABatch, new Meter());
}

export async function openCpu(folder: "dist" | "released"): Promise<Contender> {
  return contenderOf(await loadBuild(folder), { backend: "cpu" }, 1);
}

function loadBuild(folder: string): Promise<Library> {
  return import(new URL(`${folder}/crossover.js`, import.meta.url).href);
}

export function contenderOf(library: Library, options: DeviceOptions, callsABatch: number, meter?: Meter): Contender {
  async function start(): Promise<Session> {
    meter?.reset();
    const device = await library.openDevice(options);
    const idle = meter?.live ?? 0;
    let uploaded = 0;
    return {
      device,
      upload(data) {
        uploaded += data.byteLength;
        return device.upload(data);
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
        const job = { run, dispose: () => device.destroy() };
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
    product: async (work) => productJob(await start(), work),
    sort: async (work, keys, values) => sortJob(await start(), work, keys, values),
    scan: async (_work, input) => scanJob(await start(), input),
  };
}

function productJob({ device, upload, resident }: Session, { m, n, k, form }: Product): ProductJob {
  const matrix = (rows: number, cols: number) => ({ rows, cols, data: upload(new Float32Array(rows * cols)) });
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

function sortJob(session: Session, { op }: Sort, hostKeys: Keys, hostValues: Uint32Array<ArrayBuffer>): SortJob {
  const { device, upload, resident } = session;
  const blank = hostKeys.slice().fill(0);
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
    const job = resident(() => device.sortPairs(keys, values, { out }));
    return { ...job, readKeys: () => out.keys.read(), readValues: () => out.values.read() };
  }
  const options = { out: upload(blank), algorithm: op === "bitonic" ? ("bitonic" as const) : ("auto" as const) };
  return { ...resident(() => device.sort(keys, options)), readKeys: () => options.out.read() };
}

function scanJob({ device, upload, resident }: Session, input: Uint32Array<ArrayBuffer>): ScanJob {
  const blank = new Uint32Array(input.length);
  const data = upload(input);
  const options = { exclusive: true, out: upload(blank) };
  return {
    ...resident(() => device.scan(data, options)),
    clear: () => options.out.write(blank),
    read: () => options.out.read(),
  };
}
