// A random function of the compiler's subset, and arguments for it.
import { expression } from "./expressions.js";
import { outerLoop } from "./loops.js";
import { Draft, Scope, WORD_EDGES } from "./scope.js";
import { anyKind, helper, statements } from "./statements.js";

/** Most reals are eighths, whose sums and products are exact, so that ties and halves are met and decided. */
function valuesOf({ random, sizes }, kind) {
  const rough = random.oneIn(4);
  return {
    real: () => (rough ? random.word() / 2 ** 29 - 4 : random.between(-40, 40) / 8),
    small: () => random.between(-20, 40),
    word: () => (random.oneIn(3) ? random.pick(WORD_EDGES) : random.word() - random.below(2) * 2 ** 31),
    place: () => random.below(sizes.n),
  }[kind];
}

function makeArrays(draft) {
  const { random, arrays, sizes } = draft;
  const made = arrays.map(({ type, kind }) => type.from({ length: sizes.n }, valuesOf(draft, kind)));
  const first = arrays.findIndex(({ role }) => role === "output");
  const second = arrays.findIndex(({ type }, at) => at !== first && type === arrays[first]?.type);
  if (second >= 0 && random.oneIn(6)) {
    draft.hazards.add("two arguments share memory");
    const shift = random.pick([0, 0, 1, sizes.w, sizes.n]);
    const both = arrays[first].type.from({ length: sizes.n + shift }, valuesOf(draft, arrays[second].kind));
    const [low, high] = random.coin() ? [first, second] : [second, first];
    [made[low], made[high]] = [both.subarray(0, sizes.n), both.subarray(shift)];
  }
  return made;
}

/** `hazards` are the reasons that the compiler may have to refuse it. */
export function generate(seed) {
  const draft = new Draft(seed);
  const { random } = draft;
  const scope = new Scope(draft).with({ results: [] });
  const lines = [];
  while (random.oneIn(4)) lines.push(helper(scope));
  for (let left = random.pick([1, 1, 1, 1, 2, 2, 3]); left > 0; left--) {
    if (random.oneIn(3)) lines.push(statements(scope, 1, random.between(1, 2)));
    lines.push(outerLoop(scope));
  }
  if (scope.results.length > 0) lines.push(`return ${scope.results.join(" + ")};`);
  else if (random.oneIn(8)) lines.push(`return ${expression(scope, anyKind(scope), 2)};`);

  const names = [...draft.arrays, ...draft.numbers].map(({ name }) => name).concat(Object.keys(draft.sizes));
  const head = random.pick([`function run(${names.join(", ")})`, `(${names.join(", ")}) =>`]);
  const numbers = draft.numbers.map(({ kind }) => valuesOf(draft, kind)());
  const args = [...makeArrays(draft), ...numbers, ...Object.values(draft.sizes)];
  return {
    source: `${head} {\n${lines.join("\n")}\n}`,
    args,
    hazards: [...draft.hazards],
    returnsFloat: draft.returnsFloat,
  };
}
