import { custom } from "./custom.ts";
import { matmul } from "./matmul.ts";
import { sort } from "./sort.ts";

/** The library's own. */
export const JOBS = { sort, matmul };
export type Job = keyof typeof JOBS;

/** In the order that the element offers them. The first is its default. */
export const OFFERED = { ...JOBS, custom };
export type AnyJob = keyof typeof OFFERED;
export const JOB_NAMES = Object.keys(OFFERED) as AnyJob[];

/** `job` may be any text. */
export const hasSource = (job: string): boolean => OFFERED[job as AnyJob]?.hasSource === true;
/** The job that a source is raced as. */
export const SOURCE_JOB = "custom" satisfies AnyJob;

/** What a size or a chart is about. Only a loop has a name and a unit. */
export interface Subject {
  job: AnyJob;
  name?: string;
  unit?: string;
}
