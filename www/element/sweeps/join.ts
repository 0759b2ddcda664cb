import { LOOP_ATTRIBUTES } from "../../jobs/custom.ts";
import { hasSource, OFFERED, SOURCE_JOB } from "../../jobs/index.ts";
import { pack } from "../../results/pack.ts";
import type { Saved } from "../../results/saved.ts";
import { readSettings, type Settings, writeSettings } from "../settings.ts";

/**
 * The attributes with which the reader measures what the author did: the file's job, and those of its settings
 * that the element leaves open. null removes one.
 */
export async function settingsToJoin(
  { report, sweeps }: Saved,
  element: Element,
  settings: Settings,
): Promise<Record<string, string | null>> {
  const swept = sweeps.flatMap(({ reports, source }) => reports.slice(0, 1).map((first) => ({ ...first, source })));
  const model = swept.find(({ job }) => job === settings.job) ?? swept[0] ?? report;
  if (!model) return {};
  const { job, seed, workload, sides, source } = model;
  const isOtherJob = job !== settings.job;
  const size = report?.job === job ? report.size : OFFERED[job].sizes.usual;
  // A sweep is square, whatever the report beside it was.
  const isOblong = model === report && sides && Object.values(sides).some((side) => side !== size);
  const written = writeSettings({ job, seed, size, ...workload, ...(isOblong && sides) });
  // A file may hold what no attribute takes, such as the 64-bit keys of someone's own data.
  const { mistakes } = readSettings((name) => new Map(written).get(name) ?? null);
  const isOpen = (name: string): boolean => !element.hasAttribute(name) || (isOtherJob && /^(job|size)$/.test(name));
  const takesLoop = source !== undefined && !LOOP_ATTRIBUTES.some((name) => element.hasAttribute(name));
  // A loop has a usual size of its own.
  const isKnown = (name: string): boolean => name !== "size" || !hasSource(job) || report?.job === job;
  const wanted = written.filter(
    ([name]) => isOpen(name) && isKnown(name) && !mistakes.some((mistake) => mistake.name === name),
  );
  return {
    ...(isOtherJob && { size: null }),
    ...(takesLoop && { code: await pack(source) }),
    ...Object.fromEntries(wanted),
  };
}

/** The attributes that put the loop of a file that the reader opened in the editor, unless it is there. */
export async function settingsToShow(
  { report, sweeps }: Saved,
  settings: Settings,
): Promise<Record<string, string | null>> {
  const sources = [report, ...sweeps].flatMap((each) => each?.source ?? []);
  if (sources.length === 0 || sources.some((source) => source === settings.source)) return {};
  const size = report?.source === undefined ? null : String(report.size);
  return { job: SOURCE_JOB, example: null, code: await pack(sources[0]), size };
}
