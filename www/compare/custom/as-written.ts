// The contender that is the function itself.
import { mapArrays } from "./inputs.ts";
import type { Problem } from "./problem.ts";
import type { Runner } from "./runner.ts";

export function asWritten(problem: Problem): Runner {
  const args = problem.fresh();
  const { run } = problem.job;
  let returned: number | undefined;
  const rewind = (): void => problem.putBack(args, problem.rewound);
  return {
    rewinds: problem.rewound.length > 0,
    run(times) {
      returned = problem.runFunction(args);
      for (let count = 1; count < times; count++) {
        rewind();
        run(...args);
      }
    },
    rewind(times) {
      for (let count = 0; count < times; count++) rewind();
    },
    reset: () => problem.putBack(args, problem.written),
    outcome() {
      // This spares a slow function a run of its own for the reference.
      problem.reference ??= { args: mapArrays(args, (array) => array.slice()), returned };
      return { args, returned };
    },
  };
}
