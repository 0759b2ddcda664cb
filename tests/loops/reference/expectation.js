// The engine gives the values. A second, instrumented run gives only how far each float may be from its value.
import assert from "node:assert/strict";
import { copyArguments, pack } from "../arguments.js";
import { lift, Spoilt, Undecided } from "./bounded.js";
import { instrument } from "./instrument.js";
import { boundedMath } from "./math.js";
import { tolerantExpectationOf } from "./tolerant.js";
import { Tracker } from "./tracker.js";

function track(tracker, source, args) {
  const given = new Function("$$", "Math", `return ${instrument(source)}`)(tracker, boundedMath)(...args);
  const returned = given === undefined ? undefined : lift(given);
  const radii = args.map((array) =>
    array instanceof Float32Array ? Array.from(array, (_, index) => tracker.read(array, index).radius) : [],
  );
  return { returned, radii };
}

/** A stray read that nothing uses is no error, so what follows it must have one right answer too. */
function isDecidedPastStrays(source, args) {
  try {
    track(new Tracker(1), source, copyArguments(args));
    return true;
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    return false;
  }
}

/**
 * What a call must give: the arguments afterwards and the returned number, with their radii, and whether it `strays`
 * outside an array. It is undefined where f32's rounding could change the course of the call.
 */
export function expectationOf({ source, args, returnsFloat }) {
  const [tracker, tracked, after] = [new Tracker(), copyArguments(args), copyArguments(args)];
  let bounds;
  try {
    bounds = track(tracker, source, tracked);
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    if (!(error instanceof Spoilt && tracker.strays && isDecidedPastStrays(source, args))) return undefined;
  }
  if (tracker.strays) return { ...tolerantExpectationOf({ source, args }), strays: true };
  const returned = new Function(`return ${source}`)()(...after);
  const canonical = (all) => pack(all.map((one) => one.map?.((value) => (Number.isNaN(value) ? NaN : value)) ?? one));
  assert.deepEqual(
    [canonical(tracked), bounds.returned?.value],
    [canonical(after), returned === undefined ? undefined : Number(returned)],
    `the instrumented run left the engine's, in ${source}`,
  );
  // A sum of floats is a float even where it has no terms.
  const returnedRadius = bounds.returned?.whole && !returnsFloat ? 0 : (bounds.returned?.radius ?? 0);
  return { strays: false, after, radii: bounds.radii, returned, returnedRadius };
}
