// The `$$` of an instrumented function: JavaScript's operators and elements, on bounded numbers.
import {
  add,
  asFloat,
  Bounded,
  divide,
  lift,
  multiply,
  negate,
  remainder,
  requireOrder,
  subtract,
  Undecided,
  whole,
} from "./bounded.js";
import { power } from "./math.js";

/** The shrinker makes endless loops. */
const MAX_STEPS = 10_000;

const BINARY = {
  "+": add,
  "-": subtract,
  "*": multiply,
  "/": divide,
  "%": remainder,
  "**": power,
  quotient: (a, b) => (a.whole && b.whole ? whole(a.value / b.value) : divide(a, b)),
};
const native = (operator) => new Function("a", "b", `return a ${operator} b`);
for (const operator of ["|", "&", "^", "<<", ">>", ">>>"]) {
  const apply = native(operator);
  BINARY[operator] = (a, b) => whole(apply(a.decide(Math.trunc), b.decide(Math.trunc)));
}
const COMPARISONS = Object.fromEntries(["<", "<=", ">", ">=", "==", "!=", "===", "!=="].map((is) => [is, native(is)]));

const plain = (given) => (given instanceof Bounded ? given.value : given);
const truth = (given) => Boolean(given instanceof Bounded ? given.decide(Math.sign) : given);

const UNARY = {
  "-": (given) => negate(lift(given)),
  "+": lift,
  "~": (given) => whole(~lift(given).decide(Math.trunc)),
  "!": (given) => !truth(given),
  void: () => undefined,
};

export class Tracker {
  #steps = 0;
  /** For each buffer, the floats that were stored, by their byte. */
  #stored = new Map();

  /** Whether an index has been outside its array. */
  strays = false;

  /** `outside` is what such an index reads. */
  constructor(outside) {
    this.outside = outside;
  }

  truth = truth;
  unary = (operator, given) => UNARY[operator](given);
  within = (value, body) => body(value);

  step() {
    if (++this.#steps > MAX_STEPS) throw new Undecided();
  }

  binary(operator, a, b) {
    if (operator in BINARY) return BINARY[operator](lift(a), lift(b));
    requireOrder(lift(a), lift(b));
    return COMPARISONS[operator](plain(a), plain(b));
  }

  logical(operator, left, right) {
    if (operator === "??") return left ?? right();
    return truth(left) === (operator === "&&") ? right() : left;
  }

  *each(array) {
    for (let index = 0; index < array.length; index++) yield this.read(array, index);
  }

  element(array, given) {
    if (typeof array !== "object" || array instanceof Bounded) throw new TypeError("not an array");
    const index = typeof given === "boolean" ? -1 : +given;
    if (!(Number.isInteger(index) && index >= 0 && index < array.length)) {
      this.strays = true;
      return { value: this.outside };
    }
    const tracker = this;
    return {
      get value() {
        return tracker.read(array, index);
      },
      set value(value) {
        tracker.#write(array, index, value);
      },
    };
  }

  read(array, index) {
    const value = array[index];
    if (Array.isArray(array)) return value;
    const stored = this.#stored.get(array.buffer)?.get(byteOf(array, index));
    if (Object.is(stored?.value, value) && holdsFloats(array)) return stored;
    if (holdsFloats(array)) return new Bounded(value, 0, false);
    if (stored?.radius > 0) throw new Undecided();
    return whole(value);
  }

  #write(array, index, given) {
    if (Array.isArray(array)) {
      array[index] = given;
      return;
    }
    const value = lift(given);
    if (!this.#stored.has(array.buffer)) this.#stored.set(array.buffer, new Map());
    const float = array instanceof Float32Array ? asFloat(value) : holdsFloats(array) ? value : undefined;
    this.#stored.get(array.buffer).set(byteOf(array, index), float);
    array[index] = float ? float.value : value.decide(Math.trunc);
  }
}

const holdsFloats = (array) => array instanceof Float32Array || array instanceof Float64Array;
const byteOf = (array, index) => array.byteOffset + index * array.BYTES_PER_ELEMENT;
