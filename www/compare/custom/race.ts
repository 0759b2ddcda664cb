// `compare` and `sweep` of a custom job.
import { loadCompiler } from "../../library/loops/compiler.ts";
import { measure } from "../index.ts";
import type { Surroundings } from "../surroundings.ts";
import type { Progress, Report, Sweep } from "../types.ts";
import { loadSweeping } from "../wasm.ts";
import { Field } from "./field.ts";
import { type Job, readJob } from "./job.ts";
import { FORBIDDEN } from "./share.ts";
import type { CustomCompareOptions, CustomReport, CustomSweep, CustomSweepOptions, Measuring } from "./types.ts";

export function compareCustom(
  options: CustomCompareOptions,
  surroundings: Surroundings,
  job = readJob(options.job),
): Promise<CustomReport> {
  return race(job, options, surroundings, false, (report: Report, field) => {
    const ran = report.results.filter(({ mode }) => mode === "round-trip" || mode === "resident");
    const shaders = Object.fromEntries(ran.map(({ id }) => [id, field.shaders]));
    return { ...finishReport(report, job, field), shaders };
  });
}

export function sweepCustom(
  options: CustomSweepOptions,
  surroundings: Surroundings,
  job = readJob(options.job),
): Promise<CustomSweep> {
  return race(job, options, surroundings, true, (sweep: Sweep, field) => ({
    ...sweep,
    job: "custom",
    name: job.terms.name,
    reports: sweep.reports.map((report) => finishReport(report, job, field)),
  }));
}

/** `finish` adds what only JavaScript knows to what Rust has measured. */
async function race<Measured, T>(
  job: Job,
  options: Measuring<T>,
  surroundings: Surroundings,
  isSweep: boolean,
  finish: (measured: Measured, field: Field) => T,
): Promise<T> {
  const { onProgress } = options;
  let field: Field | undefined;
  const relay = (progress: Progress<Measured>): void =>
    onProgress?.({ ...progress, partial: finish(progress.partial, field as Field) });
  const watched = { ...options, onProgress: typeof onProgress === "function" ? relay : onProgress };
  const load = async () => (await Promise.all([loadSweeping(), loadCompiler()]))[0];
  try {
    return await measure(watched, surroundings, load, async (core, read, host) => {
      const compile = await loadCompiler();
      compile<"check">({ ask: "check", source: job.source });
      field = new Field(job, compile, host, options.profile);
      const terms = { ...job.terms, least: job.sizes?.[0], most: job.sizes?.[1] };
      return finish(await core.raceCustom(read, isSweep, terms, host, field), field);
    });
  } finally {
    field?.end();
  }
}

function finishReport(report: Report, { terms }: Job, field: Field): CustomReport {
  return {
    ...report,
    ...terms,
    job: "custom",
    results: report.results.map((result) => ({ ...result, ...field.deviation(result.id, report.size) })),
    skipped: report.skipped.map((each) => (each.reason.endsWith(FORBIDDEN) ? { ...each, cause: "forbidden" } : each)),
  };
}
