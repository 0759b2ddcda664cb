// A job at one size: its inputs, which no contender touches, and what its function makes of them.
import type { Compiler } from "../../library/loops/compiler.ts";
import type { LoopPlan, LoopSplit } from "../../library/loops/protocol.ts";
import type { Numbers } from "../../library/types.ts";
import { arraysOf, attempt, makeInputs, mapArrays, shapesOf } from "./inputs.ts";
import { type Job, MAX_ELEMENTS } from "./job.ts";
import type { JobArgument } from "./types.ts";

/** What a run left. */
export interface Outcome {
  args: JobArgument[];
  returned: number | undefined;
}

export class Problem {
  readonly inputs: JobArgument[];
  readonly plan: LoopPlan;
  /** The numbers of the arguments that a run writes. */
  readonly written: number[];
  /** Those of them that it also reads, so that a second run would do other work than the first. */
  readonly rewound: number[];
  reference: Outcome | undefined;

  constructor(
    readonly job: Job,
    readonly size: number,
    seed: number,
    private readonly compile: Compiler,
  ) {
    this.inputs = makeInputs(job, size, seed);
    this.plan = compile<"plan">({ ask: "plan", ...this.#call(), maxElements: 4 * MAX_ELEMENTS });
    const those = (use: "reads" | "writes"): number[] =>
      arraysOf(this.inputs)
        .filter(([, array]) => this.inputs.some((each, at) => each === array && this.plan.usage[at]?.[use]))
        .map(([at]) => at);
    this.written = those("writes");
    this.rewound = those("reads").filter((at) => this.written.includes(at));
  }

  #call() {
    return { source: this.job.source, arguments: shapesOf(this.inputs) };
  }

  split(): LoopSplit {
    return this.compile<"split">({ ask: "split", ...this.#call() });
  }

  /** Every array is copied, so that a check does not rest on the compiler's word for which are written. */
  fresh(): JobArgument[] {
    return mapArrays(this.inputs, (array) => array.slice());
  }

  putBack(args: JobArgument[], which: number[]): void {
    for (const at of which) (args[at] as Numbers).set(this.inputs[at] as Numbers);
  }

  runFunction(args: JobArgument[]): number | undefined {
    const { run } = this.job;
    const returned = attempt("run", () => run(...args));
    return typeof returned === "number" ? returned : undefined;
  }

  wanted(): Outcome {
    if (!this.reference) {
      const args = this.fresh();
      this.reference = { args, returned: this.runFunction(args) };
    }
    return this.reference;
  }
}
