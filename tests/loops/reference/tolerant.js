// The expectation that a custom job has by default. It is for loops that are known to be stable.
import { copyArguments } from "../arguments.js";

const TOLERANCE = 1e-4;

function radiiOf(array) {
  if (!(array instanceof Float32Array)) return [];
  const greatest = array.filter(Number.isFinite).reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return array.map(() => TOLERANCE * greatest);
}

/** Integers are equal, and a float is near, by the measure of its array's greatest magnitude. */
export function tolerantExpectationOf({ source, args }) {
  const after = copyArguments(args);
  const returned = new Function(`return ${source}`)()(...after);
  const isRounded = Number.isFinite(returned) && !Number.isInteger(returned);
  const returnedRadius = isRounded ? TOLERANCE * Math.abs(returned) : 0;
  return { strays: false, after, radii: after.map(radiiOf), returned, returnedRadius };
}

export const withExpectation = (program) => ({ ...program, expectation: tolerantExpectationOf(program) });
