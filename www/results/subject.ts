// What a sweep is about. Loops share a chart if they share a name, so that two wordings of one can be compared.
import { type AnyJob, OFFERED, type Subject } from "../jobs/index.ts";
import { GROUPS } from "./rows.ts";
import type { AnySweep } from "./types.ts";

export const subjectOf = ({ job, reports }: AnySweep): Subject => (reports[0]?.job === job ? reports[0] : { job });

const keyOf = ({ job, name, unit }: Subject): string => JSON.stringify([job, name, unit]);

/** Sweeps of one topic share a chart. */
export const topicOf = (sweep: AnySweep): string => keyOf(subjectOf(sweep));

export const isAbout = (sweep: AnySweep, chosen: Subject & { source?: string }): boolean =>
  topicOf(sweep) === keyOf(chosen) || (sweep.source !== undefined && sweep.source === chosen.source);

export const cpusOf = (job: AnyJob): string[] => OFFERED[job].cpus ?? GROUPS.cpu;
