// One run of a loop in its worker: what the module says of itself, its plan, the race, and its picture.
import { isCancellation } from "../../compare/cancellation.ts";
import type { CustomReport, CustomSweep } from "../../compare/custom/types.ts";
import type { Progress } from "../../compare/types.ts";
import type { LoopExplanation } from "../../library/loops/types.ts";
import type { TuningProfile } from "../../library/types.ts";
import type { AnyReport, AnySweep } from "../../results/types.ts";
import type { WorkerClient } from "../../worker/client.ts";
import type { JobModule } from "../../worker/custom/protocol.ts";
import { startJobWorker } from "../../worker/custom/start.ts";
import { readSettings, type Settings } from "../settings.ts";
import { type Terms, termsFrom } from "./terms.ts";

/** What a run finds out about a text. */
export interface Learned {
  terms?: Terms;
  explanation?: LoopExplanation;
  /** Or why there is none. */
  picture?: ImageData | string;
}

interface Entrant {
  module: JobModule;
  /** The text as the editor has it. */
  source: string;
  /** The element's, at the start. */
  attributes: Map<string, string>;
  learn(learned: Learned): void;
  /** Gives what to throw in its place. */
  blame(problem: unknown): unknown;
}

interface Options {
  profile?: TuningProfile;
  maxSize?: number;
}

export class LoopRace {
  readonly #entrant: Entrant;

  constructor(entrant: Entrant) {
    this.#entrant = entrant;
  }

  spawn(): WorkerClient {
    try {
      return startJobWorker(this.#entrant.module);
    } catch (problem) {
      throw this.#entrant.blame(problem);
    }
  }

  compare(worker: WorkerClient, { profile }: Options, onProgress?: (progress: never) => void): Promise<AnyReport> {
    const signed = (report: CustomReport): AnyReport => ({ ...report, source: this.#entrant.source });
    return this.#run(worker, undefined, async ({ size, seed }) =>
      signed(await worker.call("compareJob", [{ size, seed, profile }], relay(signed, onProgress))),
    );
  }

  sweep(worker: WorkerClient, options: Options, onProgress: (progress: never) => void): Promise<AnySweep> {
    const signed = ({ name, ...sweep }: CustomSweep): AnySweep => ({ ...sweep, source: this.#entrant.source });
    return this.#run(worker, options.maxSize, async ({ seed }) =>
      signed(await worker.call("sweepJob", [{ ...options, seed }], relay(signed, onProgress))),
    );
  }

  async #run<T extends AnyReport | AnySweep>(
    worker: WorkerClient,
    maxSize: number | undefined,
    race: (settings: Settings) => Promise<T>,
  ): Promise<T> {
    const { attributes, learn, blame } = this.#entrant;
    try {
      const description = await worker.call("describeJob", []);
      const terms = termsFrom(description);
      learn({ terms });
      const { settings } = readSettings((name) => attributes.get(name) ?? null, terms);
      // These need inputs too, and large ones would only keep the race waiting.
      const draw = { size: Math.min(settings.size, terms.sizes.usual, maxSize ?? Infinity), seed: settings.seed };
      learn({ explanation: await worker.call("explainJob", [draw]) });
      const outcome = await race(settings);
      // Last, since only the race shows that the function ends, and a GPU cannot be cancelled.
      if (description.hasPicture && sizesIn(outcome).some((size) => size >= draw.size)) {
        learn({ picture: await worker.call("pictureJob", [draw]).catch(reasonUnlessCancelled) });
      }
      return outcome;
    } catch (problem) {
      throw blame(problem);
    }
  }
}

/** Those at which something ran. */
const sizesIn = (outcome: AnyReport | AnySweep): number[] =>
  ("reports" in outcome ? outcome.reports : [outcome]).flatMap(({ size, results }) => (results.length > 0 ? size : []));

function reasonUnlessCancelled(problem: Error): string {
  if (isCancellation(problem)) throw problem;
  return problem.message;
}

const relay = <From, To>(change: (partial: From) => To, onProgress?: (progress: never) => void) => ({
  onProgress: (progress: Progress<From>) => onProgress?.({ ...progress, partial: change(progress.partial) } as never),
});
