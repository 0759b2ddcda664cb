// What "to f32's precision" means: JavaScript's value, and how far from it the errors that WGSL allows can lead.
//
// A whole number is one made of integers alone. It must be exact wherever it is compared, indexes, has its bits taken
// or is stored as an integer. Its radius counts only once it meets a float.

/** WGSL may round either way, so an operation may be off by a whole unit in the last place. */
export const ULP = 2 ** -23;
const LEAST_NORMAL = 2 ** -126;
const GREATEST = 2 ** 127;

/** Rounding could change a branch or an integer, or a float left the finite range. No one answer is then right. */
export class Undecided extends Error {}

/** A float became NaN, as the `undefined` from outside an array makes it. */
export class Spoilt extends Undecided {}

/** The greatest power of two that divides `value`. */
function grainOf(value) {
  if (value === 0 || !Number.isFinite(value)) return Infinity;
  let grain = 2 ** Math.ceil(Math.log2(Math.abs(value)));
  while (value % grain !== 0) grain /= 2;
  return grain;
}

/** A sum of `terms` numbers, which are off by `inherited` together, and whose magnitudes add up to `mass`. */
export class Bounded {
  constructor(value, inherited, whole, sum = { terms: 1, mass: Math.abs(value), grain: grainOf(value) }) {
    Object.assign(this, { value, inherited, whole, sum });
  }

  /** It holds for every order of the additions. They are all exact if every partial sum fits 24 bits. */
  get radius() {
    const { terms, mass, grain } = this.sum;
    const exact = terms === 1 || (this.inherited === 0 && mass <= grain * 2 ** 24);
    return this.inherited + (exact ? 0 : (terms - 1) * ULP * (mass + this.inherited));
  }

  /** What `step` gives, which must be the same all over the range. */
  decide(step) {
    const { value, radius } = this;
    if (!this.whole && radius > 0 && step(value - radius) !== step(value + radius)) throw new Undecided();
    return step(value);
  }

  valueOf() {
    return this.decide((value) => value);
  }
}

const roundingOf = (value) => (Math.fround(value) === value || Number.isNaN(value) ? 0 : ULP * Math.abs(value));

export const whole = (value) => new Bounded(value, roundingOf(value), true);

/** A literal, an argument, a length or a boolean. */
export function lift(given) {
  if (given instanceof Bounded) return given;
  if (typeof given === "object" || typeof given === "function") throw new TypeError("not a number");
  const value = Number(given);
  if (Number.isInteger(value) || Number.isNaN(value)) return whole(value);
  return Number.isFinite(value) ? result(value, roundingOf(value)) : new Bounded(value, 0, false);
}

export function result(value, radius, isWhole = false, sum = undefined) {
  const mayFlush = value !== 0 && Math.abs(value) < LEAST_NORMAL;
  const bounded = new Bounded(value, mayFlush ? radius + LEAST_NORMAL : radius, isWhole, sum);
  if (!isWhole && Number.isNaN(value)) throw new Spoilt();
  if (!isWhole && !(bounded.sum.mass + bounded.radius < GREATEST)) throw new Undecided();
  return bounded;
}

/** JavaScript's `value`, where the GPU may take the way that gave `computed`. */
export const computedAs = (value, computed, isWhole = false) =>
  result(value, computed.radius + Math.abs(value - computed.value), isWhole);

export const negate = (a) => new Bounded(-a.value, a.inherited, a.whole, a.sum);

export const add = (a, b) =>
  result(a.value + b.value, a.inherited + b.inherited, a.whole && b.whole, {
    terms: a.sum.terms + b.sum.terms,
    mass: a.sum.mass + b.sum.mass,
    grain: Math.min(a.sum.grain, b.sum.grain),
  });

export const subtract = (a, b) => add(a, negate(b));

export function multiply(a, b) {
  const value = a.value * b.value;
  const carried = Math.abs(a.value) * b.radius + Math.abs(b.value) * a.radius + a.radius * b.radius;
  const rounding = carried === 0 ? roundingOf(value) : ULP * (Math.abs(value) + carried);
  return result(value, carried + rounding, a.whole && b.whole);
}

export function divide(a, b) {
  const value = a.value / b.value;
  const least = Math.abs(b.value) - b.radius;
  if (!(least > 0)) throw new Undecided();
  const carried = (a.radius + Math.abs(value) * b.radius) / least;
  return result(value, carried + 2.5 * ULP * (Math.abs(value) + carried));
}

export function remainder(a, b) {
  const value = a.value % b.value;
  if (a.whole && b.whole) return whole(value);
  const quotient = divide(a, b);
  const times = a.radius + b.radius === 0 ? Math.trunc(quotient.value) : quotient.decide(Math.trunc);
  return computedAs(value, subtract(a, multiply(b, whole(times))));
}

/** Throws unless the order of the two is certain. */
export function requireOrder(a, b) {
  const slack = a.whole && b.whole ? 0 : a.radius + b.radius;
  if (slack > 0 && !(Math.abs(a.value - b.value) > slack)) throw new Undecided();
}

/** As a Float32Array holds it. A sum stays one, as a histogram's additions may come in any order. */
export function asFloat(a) {
  const value = Math.fround(a.value);
  if (!Number.isFinite(a.value) && !(a.radius > 0)) return new Bounded(value, 0, false);
  return result(value, a.inherited + Math.abs(value - a.value), false, a.sum.terms > 1 ? a.sum : undefined);
}
