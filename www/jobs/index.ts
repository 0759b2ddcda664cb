import { matmul } from "./matmul.ts";
import { sort } from "./sort.ts";

/** In the order that the element offers them. The first is its default. */
export const JOBS = { sort, matmul };

export type Job = keyof typeof JOBS;
export const JOB_NAMES = Object.keys(JOBS) as Job[];
