import { JOBS } from "../../jobs/index.ts";
import type { Saved } from "../../results/saved.ts";
import { readSettings, type Settings, writeSettings } from "../settings.ts";

/**
 * The attributes with which the reader measures what the author did: the file's job, and those of its settings
 * that the element leaves open. null removes one.
 */
export function settingsToJoin(
  { report, sweeps }: Saved,
  element: Element & { settings: Settings },
): Record<string, string | null> {
  const swept = sweeps.flatMap(({ reports }) => reports.slice(0, 1));
  const model = swept.find(({ job }) => job === element.settings.job) ?? swept[0] ?? report;
  if (!model) return {};
  const { job, seed, workload, sides } = model;
  const isOtherJob = job !== element.settings.job;
  const size = report?.job === job ? report.size : JOBS[job].sizes.usual;
  // A sweep is square, whatever the report beside it was.
  const isOblong = model === report && sides && Object.values(sides).some((side) => side !== size);
  const written = writeSettings({ job, seed, size, ...workload, ...(isOblong && sides) });
  // A file may hold what no attribute takes, such as the 64-bit keys of someone's own data.
  const { mistakes } = readSettings((name) => new Map(written).get(name) ?? null);
  const isOpen = (name: string): boolean => !element.hasAttribute(name) || (isOtherJob && /^(job|size)$/.test(name));
  const wanted = written.filter(([name]) => isOpen(name) && !mistakes.some((mistake) => mistake.name === name));
  return { ...(isOtherJob && { size: null }), ...Object.fromEntries(wanted) };
}
