// Loops as people write them, and as their tools rewrite them.
import { withExpectation } from "../reference/tolerant.js";
import { batched, rehidden, unbatched } from "./batches.js";
import { emitted } from "./emitted.js";
import { grids } from "./grids.js";
import { inputMakers } from "./inputs.js";
import { negations } from "./negations.js";
import { numbers } from "./numbers.js";
import { refused } from "./refused.js";
import { steps } from "./steps.js";
import { traps } from "./traps.js";

const programsOf = (cases) =>
  Object.entries(cases).map(([name, [run, inputs, wording]]) => ({
    name,
    source: String(run),
    args: inputs(inputMakers()),
    wording,
  }));

export const ACCEPTED = programsOf({
  ...grids,
  ...numbers,
  ...steps,
  ...emitted,
  ...batched,
  ...unbatched,
  ...rehidden,
  ...negations,
}).map(withExpectation);
export const TRAPS = programsOf(traps).map(withExpectation);
export const REFUSED = programsOf(refused);
