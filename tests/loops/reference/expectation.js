// The engine gives the values. A second, instrumented run gives only how far each float may be from its value.
import assert from "node:assert/strict";
import { copyArguments, pack } from "../arguments.js";
import { lift, Undecided } from "./bounded.js";
import { instrument } from "./instrument.js";
import { boundedMath } from "./math.js";
import { tolerantExpectationOf } from "./tolerant.js";
import { Strayed, Tracker } from "./tracker.js";

function track(source, args) {
  const tracker = new Tracker();
  const given = new Function("$$", "Math", `return ${instrument(source)}`)(tracker, boundedMath)(...args);
  const returned = given === undefined ? undefined : lift(given);
  const radii = args.map((array) =>
    array instanceof Float32Array ? Array.from(array, (_, index) => tracker.read(array, index).radius) : [],
  );
  return { returned, radii };
}

/**
 * What a call must give: the arguments afterwards and the returned number, with their radii, and whether it `strays`
 * outside an array. It is undefined where f32's rounding could change the course of the call.
 */
export function expectationOf({ source, args }) {
  const [tracked, after] = [copyArguments(args), copyArguments(args)];
  let bounds;
  try {
    bounds = track(source, tracked);
  } catch (error) {
    if (error instanceof Strayed) return { ...tolerantExpectationOf({ source, args }), strays: true };
    if (error instanceof Undecided) return undefined;
    throw error;
  }
  const returned = new Function(`return ${source}`)()(...after);
  const canonical = (all) => pack(all.map((one) => one.map?.((value) => (Number.isNaN(value) ? NaN : value)) ?? one));
  assert.deepEqual(
    [canonical(tracked), bounds.returned?.value],
    [canonical(after), returned === undefined ? undefined : Number(returned)],
    `the instrumented run left the engine's, in ${source}`,
  );
  const returnedRadius = bounds.returned?.whole ? 0 : (bounds.returned?.radius ?? 0);
  return { strays: false, after, radii: bounds.radii, returned, returnedRadius };
}
