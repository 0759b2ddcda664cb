// What a random program has declared so far. A value's kind is one of:
// - "small": a whole number of a few digits
// - "word": any 32 bits, with or without a sign
// - "real"
// - "place": an index that every array has
import { seeded } from "../../browser/library/seeded.js";

const MAX_ARRAYS = 6;
const WGSL_WORDS = ["loop", "fn", "f32", "target", "main", "self", "select", "array", "$", "_", "__a", "é"];

export const WORD_EDGES = [
  ...[2 ** 24 - 1, 2 ** 24 + 1, 2 ** 30 + 1, 2 ** 31 - 1, 2 ** 31, 2 ** 31 + 1, 2 ** 32 - 1],
  ...[-(2 ** 24) - 1, -(2 ** 31), -(2 ** 31) + 1, 65_535, 65_536, 46_341, 0, 1, -1],
];

export class Draft {
  arrays = [];
  numbers = [];
  /** Why the compiler may rightly refuse it. */
  hazards = new Set();
  returnsFloat = false;
  #names = new Set();

  constructor(seed) {
    const random = seeded(seed);
    this.random = {
      ...random,
      oneIn: (count) => random.below(count) === 0,
      between: (least, most) => least + random.below(most - least + 1),
      /** Calls one of the `[weight, function]` pairs. */
      choose(...options) {
        let left = random.below(options.reduce((total, [weight]) => total + Number(weight), 0));
        for (const [weight, option] of options) {
          left -= Number(weight);
          if (left < 0) return option();
        }
      },
    };
    // Mostly tiny, which is quick, and now and then more than one workgroup.
    const [width, height] = this.random.choose(
      [40, () => [this.random.between(1, 5), this.random.between(2, 4)]],
      [4, () => [this.random.between(7, 13), this.random.between(6, 9)]],
      [2, () => [this.random.between(16, 33), this.random.between(16, 19)]],
      [1, () => [this.random.between(0, 1), 1]],
    );
    this.sizes = { n: width * height, w: width, h: height };
    this.mayStray = this.random.oneIn(10);
    this.mayOverflow = this.random.oneIn(5);
  }

  name(stem) {
    const odd = this.random.pick(WGSL_WORDS);
    const name = this.random.oneIn(20) && !this.#names.has(odd) ? odd : `${stem}${this.#names.size}`;
    this.#names.add(name);
    return name;
  }

  /** An old or a new array that `fits`, or undefined if there is no room for one. */
  array(kind, role, fits = () => true) {
    const old = this.arrays.filter((array) => array.kind === kind && fits(array));
    const full = this.arrays.length >= MAX_ARRAYS - (role === "input" ? 1 : 0);
    if (full || (old.length > 0 && !this.random.oneIn(4))) return this.random.pick(old);
    const type = { real: Float32Array, small: Int32Array }[kind] ?? this.random.pick([Int32Array, Uint32Array]);
    this.arrays.push({ name: this.name(role === "input" ? "x" : "out"), kind, role, type });
    return this.arrays.at(-1);
  }

  /** The name of an argument that is a number. */
  number(kind) {
    const old = this.numbers.find((number) => number.kind === kind);
    if (!old) this.numbers.push({ name: this.name("k"), kind });
    return (old ?? this.numbers.at(-1)).name;
  }
}

export class Scope {
  /** Each has a `text`, a `kind`, and `fixed` if it may not be assigned. */
  variables = [];
  /** Local arrays. */
  tables = [];
  helpers = [];
  /** The statements that may leave this block, each as a function of the scope. */
  jumps = [];
  /** The statements by which a loop has its result, likewise. */
  effects = [];
  /** Whether any element of an array may be read here. */
  mayRead = () => true;

  constructor(draft) {
    this.draft = draft;
    this.random = draft.random;
  }

  /** An inner block's scope. */
  with(changes = {}) {
    const lists = { variables: [...this.variables], tables: [...this.tables], helpers: [...this.helpers] };
    return Object.assign(new Scope(this.draft), this, lists, changes);
  }

  declare(text, kind, fixed = false) {
    this.variables.push({ text, kind, fixed });
    return this;
  }

  /** The later ones are likelier, so that most values are used. */
  variable(fits) {
    const found = this.variables.filter(fits);
    return found[Math.max(this.random.below(found.length), this.random.below(found.length))];
  }
}
