import type { CustomReport, CustomSweep, JobTerms } from "../../compare/custom/types.ts";
import type { LoopExplanation } from "../../library/loops/types.ts";
import type { TuningProfile } from "../../library/types.ts";

/** A module whose default export is a CustomJob. With a `url` it is imported from there, and `text` only gives lines. */
export interface JobModule {
  text: string;
  url?: string;
}

export interface JobDescription extends JobTerms {
  sizes: [number, number];
  /** The module also exports a function `picture`. */
  hasPicture: boolean;
}

export interface Draw {
  size: number;
  seed?: number;
}

/** What job-worker.js does with its module. A failure's message starts with "line 3: " where it has a line there. */
export interface JobWork {
  describeJob(): Promise<JobDescription>;
  /** Its lines are the module's. */
  explainJob(draw: Draw): Promise<LoopExplanation>;
  compareJob(options: Draw & { profile?: TuningProfile }): Promise<CustomReport>;
  sweepJob(options: { maxSize?: number; seed?: number; profile?: TuningProfile }): Promise<CustomSweep>;
  /** The module's `picture` of the arguments, after a run on the GPU, or on the CPU if there is none. */
  pictureJob(draw: Draw): Promise<ImageData | undefined>;
}
