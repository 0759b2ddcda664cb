// `Math` on bounded numbers. The errors are those of the WGSL specification's "Floating Point Accuracy", and a function
// that WGSL lacks has those of its textbook formula.
import {
  add,
  asFloat,
  Bounded,
  computedAs,
  divide,
  lift,
  multiply,
  negate,
  result,
  subtract,
  ULP,
  Undecided,
  whole,
} from "./bounded.js";

const [ONE, HALF] = [lift(1), lift(0.5)];

/** `error(x, y)` is the function's own, where it gives y for x. */
const monotone = (exact, error) => (a) => {
  const value = exact(a.value);
  const ends = [a.value - a.radius, a.value + a.radius];
  return result(value, Math.max(...ends.map((x) => Math.abs(exact(x) - value) + error(x, exact(x)))));
};

const units = (count) => (_, y) => count * ULP * Math.abs(y);
const logError = (_, y) => Math.max(2 ** -21, 3 * ULP * Math.abs(y));

// WGSL promises this only from -π to π. Bringing an angle there costs two roundings.
const wave = (exact) => (a) => result(exact(a.value), a.radius + 2 ** -11 + 2 * ULP * Math.abs(a.value));

const sqrt = monotone(Math.sqrt, units(4.5));
const exp = monotone(Math.exp, (x, y) => (3 + 2 * Math.abs(x)) * ULP * y);
const exp2 = monotone(
  (x) => 2 ** x,
  (x, y) => (3 + 2 * Math.abs(x)) * ULP * y,
);
const log = monotone(Math.log, logError);
const log2 = monotone(Math.log2, logError);
const [sin, cos] = [wave(Math.sin), wave(Math.cos)];
const abs = (a) => new Bounded(Math.abs(a.value), a.radius, a.whole);
const sinh = (a) => multiply(subtract(exp(a), exp(negate(a))), HALF);
const cosh = (a) => multiply(add(exp(a), exp(negate(a))), HALF);
const arcError = (_, y) => Math.max(6.81e-5, 4096 * ULP * Math.abs(y));

export function power(a, b) {
  const value = a.value ** b.value;
  const isWhole = a.whole && b.whole && b.value >= 0;
  if (a.value === 0 && a.radius === 0 && (b.radius === 0 || b.value > b.radius)) return result(value, 0, isWhole);
  if (a.value < 0 && b.radius > 0) throw new Undecided();
  const magnitude = exp2(multiply(b, log2(abs(a))));
  return computedAs(value, value < 0 ? negate(magnitude) : magnitude, isWhole);
}

function atan2(y, x) {
  const distance = Math.hypot(y.value, x.value) - y.radius - x.radius;
  const nearTheCut = x.value <= x.radius && Math.abs(y.value) <= y.radius;
  if (nearTheCut || !(distance > 0)) throw new Undecided();
  const value = Math.atan2(y.value, x.value);
  return result(value, (y.radius + x.radius) / distance + 4096 * ULP * Math.abs(value));
}

function extreme(pick, all) {
  const value = pick(...all.map((a) => a.value));
  const [low, high] = [-1, 1].map((side) => pick(...all.map((a) => a.value + side * a.radius)));
  const isWhole = all.every((a) => a.whole || Math.abs(a.value) === Infinity) && Math.abs(value) !== Infinity;
  if (Number.isNaN(value) && !isWhole) throw new Undecided();
  return new Bounded(value, Number.isFinite(value) ? Math.max(value - low, high - value) : 0, isWhole);
}

const stepped = (step) => (a) => (Math.abs(a.value) === Infinity ? a : whole(a.decide(step)));

const FORMULAS = {
  tan: (a) => divide(sin(a), cos(a)),
  sinh,
  cosh,
  tanh: (a) => add(divide(sinh(a), cosh(a)), result(0, 1e-5)),
  asinh: (a) => {
    const magnitude = log(add(abs(a), sqrt(add(multiply(a, a), ONE))));
    return a.value < 0 ? negate(magnitude) : magnitude;
  },
  acosh: (a) => log(add(a, sqrt(subtract(multiply(a, a), ONE)))),
  atanh: (a) => multiply(log(divide(add(ONE, a), subtract(ONE, a))), HALF),
  expm1: (a) => subtract(exp(a), ONE),
  log1p: (a) => log(add(a, ONE)),
  log10: (a) => multiply(log(a), lift(Math.LOG10E)),
  cbrt: (a) => multiply(power(abs(a), lift(1 / 3)), whole(Math.sign(a.value))),
  // Two roundings more, for a formula that scales its operands.
  hypot: (...all) => multiply(sqrt(all.map((a) => multiply(a, a)).reduce(add)), result(1, 4 * ULP)),
};

const FUNCTIONS = {
  ...{ sqrt, exp, log, log2, sin, cos, abs, atan2, pow: power, fround: asFloat },
  atan: monotone(Math.atan, units(4096)),
  asin: monotone(Math.asin, arcError),
  acos: monotone(Math.acos, arcError),
  min: (...all) => extreme(Math.min, all),
  max: (...all) => extreme(Math.max, all),
  imul: (a, b) => whole(Math.imul(a.decide(Math.trunc), b.decide(Math.trunc))),
  clz32: (a) => whole(Math.clz32(a.decide(Math.trunc))),
};
for (const name of ["floor", "ceil", "trunc", "round", "sign"]) FUNCTIONS[name] = stepped(Math[name]);
for (const [name, formula] of Object.entries(FORMULAS)) {
  FUNCTIONS[name] = (...all) => computedAs(Math[name](...all.map((a) => a.value)), formula(...all));
}

export const boundedMath = Object.create(Math);
for (const [name, bounded] of Object.entries(FUNCTIONS)) boundedMath[name] = (...given) => bounded(...given.map(lift));
