import { pack, unpack } from "./arguments.js";

const within = (got, expected, radius) => Object.is(got, expected) || Math.abs(got - expected) <= radius;

function firstDifference(expectation, outcome) {
  const { returned, returnedRadius, after, radii } = expectation;
  const got = outcome.returned === undefined ? undefined : Number(outcome.returned);
  if (!within(got, returned, returnedRadius)) return `it returned ${got}, not ${returned} ± ${returnedRadius}`;
  for (const [place, array] of unpack(outcome.after).entries()) {
    for (let index = 0; index < (array.length ?? 0); index++) {
      const [expected, radius = 0] = [after[place][index], radii[place][index]];
      if (!within(array[index], expected, radius)) {
        return `#${place}[${index}] is ${array[index]}, not ${expected} ± ${radius}`;
      }
    }
  }
}

/**
 * An outcome is the packed arguments `after` a call, and what it `returned` or its `error`. The verdict's `kind` is
 * "right", "caught" for an index outside its array, "refused", or one of the `FAULTS`.
 */
export function judge({ args }, expectation, outcome) {
  const { error } = outcome;
  if (!error) {
    // An index outside its array needs no error where the result is JavaScript's all the same.
    const detail = firstDifference(expectation, outcome);
    return detail ? { kind: expectation.strays ? "missed" : "wrong", detail } : { kind: "right" };
  }
  const detail = `${error.code}: ${error.message}`;
  if (!["compile", "invalid-argument", "too-large"].includes(error.code) || !/^line \d+: /.test(error.message)) {
    return { kind: "broken", detail };
  }
  if (String(outcome.after.memories) !== String(pack(args).memories)) {
    return { kind: "wrong", detail: `it changed an array, and then gave ${detail}` };
  }
  if (error.code !== "invalid-argument" || !/\bindex\b/.test(error.message)) return { kind: "refused", detail };
  return { kind: expectation.strays ? "caught" : "false alarm", detail };
}

export const FAULTS = ["wrong", "missed", "broken", "false alarm"];
