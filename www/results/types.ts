// Reports and sweeps of any job, as the page holds them. A loop's carry the `source` of its module.
import type { CustomReport, CustomSweep } from "../compare/custom/types.ts";
import type { Report } from "../compare/types.ts";
import type { AnyJob } from "../jobs/index.ts";

export type AnyReport = (Report | CustomReport) & { source?: string };

/** A loop's name is in its reports, since a sweep's `name` is what the reader calls it. */
export interface AnySweep extends Omit<CustomSweep, "job" | "name" | "reports"> {
  job: AnyJob;
  reports: AnyReport[];
  source?: string;
}
