// The page: `await benchmark(options)` logs a line a measurement and resolves to a Run.

import { requestAdapter } from "../contenders/webgpu.ts";
import { browserEntries } from "../plan.ts";
import { FORMAT_VERSION, isTimed, type Outcome, type Run } from "../results.ts";
import { entryId, formatRate, shrink, type Work } from "../work.ts";
import { Supervisor } from "./supervisor.ts";
import { FULL, QUICK } from "./timing.ts";

export interface Options {
  /** Measures only the ids that match, such as "^crossover" or "matmul 4096". */
  only?: RegExp | string;
  /** Rehearses every contender at tiny sizes. */
  quick?: boolean;
  /** How long one measurement may take. */
  limitSeconds?: number;
  /** Passed to gpu-crossover's openDevice, except in the portable rows. */
  deviceOptions?: object;
}

declare global {
  var benchmark: (options?: Options) => Promise<Run>;
}

/** Filled in by the build. */
declare const VERSIONS: Record<string, string>;

function log(line: string): void {
  console.log(line);
  document.querySelector("pre")?.append(`${line}\n`);
}

function describe(work: Work, outcome: Outcome): string {
  if (!isTimed(outcome)) return "error" in outcome ? `FAILED: ${outcome.error}` : `skipped: ${outcome.skipped}`;
  const spread = Math.round((50 * (outcome.max - outcome.min)) / outcome.median);
  return `${outcome.median} ms ±${spread}% ${formatRate(work, outcome.median)}`;
}

globalThis.benchmark = async ({ only, quick = false, limitSeconds = 30, deviceOptions, ...unknown } = {}) => {
  const [stray] = Object.keys(unknown);
  if (stray) throw new Error(`unknown option ${stray}; expected only, quick, limitSeconds or deviceOptions`);
  const entries = browserEntries(only);
  const { info } = await requestAdapter();
  const run: Run = {
    version: FORMAT_VERSION,
    source: "browser",
    card: info.description || `${info.vendor} ${info.architecture}`,
    rehearsal: quick || info.isFallbackAdapter,
    versions: { browser: navigator.userAgent.match(/(Chrome|Firefox|Version)\/\d+/)?.[0] ?? "unknown", ...VERSIONS },
    deviceOptions,
    outcomes: {},
  };
  log(`${run.card}: ${entries.length} measurements${quick ? ", at shrunken sizes" : ""}`);

  const startWorker = () => new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const supervisor = new Supervisor(startWorker, limitSeconds);
  const start = performance.now();
  for (const entry of entries) {
    const [work, method] = quick ? [shrink(entry.work), QUICK] : [entry.work, FULL];
    const attempt = () => supervisor.measure({ contender: entry.contender, work, method, deviceOptions });
    let outcome = await attempt();
    // ONNX Runtime sometimes trips over the buffers of an earlier session, and a failure brings a new worker.
    if (entry.contender === "onnx" && "error" in outcome) outcome = await attempt();
    run.outcomes[entryId(entry)] = outcome;
    log(`${((performance.now() - start) / 1000).toFixed(1)}s ${entryId(entry)}: ${describe(work, outcome)}`);
  }
  supervisor.stop();
  return run;
};
