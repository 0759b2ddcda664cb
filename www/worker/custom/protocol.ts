import type { CustomReport, CustomSweep, JobTerms } from "../../compare/custom/types.ts";
import type { LoopExplanation } from "../../library/loops/types.ts";
import type { TuningProfile } from "../../library/types.ts";

/**
 * A module whose default export is a CustomJob. With a `url` it is trusted, and imported from there on the page's origin;
 * `text` then only gives lines. Without one it runs in the sandbox.
 */
export interface JobModule {
  text: string;
  url?: string;
}

/** A sandboxed worker has no network, and asks `courier` for the library's files. */
export interface JobNotice {
  module: JobModule;
  courier?: MessagePort;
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
