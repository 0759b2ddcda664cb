// A custom job's contenders, as the race in Rust reaches them. src/web/compare/custom.rs is the other side.
import { CrossoverError, type ErrorCode } from "../../library/error.ts";
import type { Compiler } from "../../library/loops/compiler.ts";
import type { Numbers, TuningProfile } from "../../library/types.ts";
import type { Host } from "../host.ts";
import type { Shader } from "../types.ts";
import { allCores } from "./all-cores.ts";
import { asWritten } from "./as-written.ts";
import { arraysOf, countElements, elementOf } from "./inputs.ts";
import type { Job } from "./job.ts";
import { cold, type Gpu, openGpu, resident, roundTrip, transfer } from "./on-gpu.ts";
import { Problem } from "./problem.ts";
import type { Runner } from "./runner.ts";
import { wordsOf } from "./share.ts";
import type { CustomResult } from "./types.ts";

type Deviation = Pick<CustomResult, "error" | "outliers">;

/** These end the race. Any other failure costs only its contender. */
const FATAL: ErrorCode[] = ["compile", "invalid-argument", "device-lost", "load-failed"];

export class Field {
  /** Of the size that was raced last. */
  shaders: Shader[] = [];
  readonly #deviations = new Map<string, Deviation>();
  #raced: Problem | undefined;
  /** A smaller one, from which a time is foreseen. */
  #probe: Problem | undefined;
  #gpu: Promise<Gpu> | undefined;
  #hasEnded = false;

  constructor(
    private readonly job: Job,
    private readonly compile: Compiler,
    private readonly host: Pick<Host<unknown>, "fail" | "members">,
    private readonly profile: TuningProfile | undefined,
  ) {}

  /** The worst that the checks have seen. */
  deviation(id: string, size: number): Deviation {
    return this.#deviations.get(`${id} ${size}`) ?? { error: 0, outliers: 0 };
  }

  pose(size: number, seed: number, isRaced: boolean): number | undefined {
    try {
      if (isRaced) this.#raced = undefined;
      const problem = this.#problem(size, seed);
      if (isRaced) {
        [this.#raced, this.#probe] = [problem, undefined];
        this.shaders = problem.plan.shaders.map((wgsl, at) => ({ name: `loop ${at + 1}`, wgsl }));
      }
      return countElements(problem.inputs);
    } catch (thrown) {
      if (isRaced) this.host.fail(thrown);
      return undefined;
    }
  }

  #problem(size: number, seed: number): Problem {
    if (this.#raced?.size === size) return this.#raced;
    if (this.#probe?.size !== size) {
      this.#probe = undefined;
      this.#probe = new Problem(this.job, size, seed, this.compile);
    }
    return this.#probe;
  }

  async entrant(id: string, size: number, seed: number, workers: number) {
    const problem = await this.#watch("javascript", () => this.#problem(size, seed));
    const runner = await this.#watch(id, () => this.#enter(id, problem, workers));
    return {
      rewinds: runner.rewinds,
      perform: (action: "run" | "rewind" | "reset" | "outcome" | "leave", times: number): Promise<unknown> =>
        this.#watch(id, () => (action === "outcome" ? pairUp(runner, problem) : runner[action]?.(times))),
      note: (error: number, outliers: number): void => {
        const earlier = this.deviation(id, size);
        const worst = { error: Math.max(error, earlier.error), outliers: Math.max(outliers, earlier.outliers) };
        this.#deviations.set(`${id} ${size}`, worst);
      },
    };
  }

  async #enter(id: string, problem: Problem, workers: number): Promise<Runner> {
    if (this.#hasEnded) throw new CrossoverError("destroyed", "the race has ended");
    if (id === "javascript") return asWritten(problem);
    if (id === "cpu-all-cores") return allCores(problem, this.host.members(workers, "job-worker.js"));
    if (id === "gpu-cold") return cold(problem, this.profile);
    this.#gpu ??= openGpu(this.job.source, this.profile);
    const gpu = await this.#gpu;
    if (id === "upload" || id === "read-back") return transfer(problem, gpu, id);
    return id === "gpu-resident" ? resident(problem, gpu) : roundTrip(problem, gpu);
  }

  async #watch<T>(id: string, work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (thrown) {
      const code = thrown instanceof CrossoverError ? thrown.code : "internal";
      // Every check needs the function, and none needs the workers.
      if (id === "javascript" || (id !== "cpu-all-cores" && FATAL.includes(code))) this.host.fail(thrown);
      throw thrown;
    }
  }

  end(): void {
    this.#hasEnded = true;
    this.#gpu?.then(
      ({ device }) => device.destroy(),
      () => {},
    );
  }
}

/** What the runner left beside what the function leaves, for Rust to judge. */
async function pairUp(runner: Runner, problem: Problem) {
  const got = await runner.outcome();
  const wanted = problem.wanted();
  const arrays = arraysOf(wanted.args).map(([at, array]) => ({
    got: wordsOf(got.args[at] as Numbers),
    wanted: wordsOf(array),
    isFloat: elementOf(array) === "f32",
  }));
  return { arrays, got: got.returned, wanted: wanted.returned };
}
