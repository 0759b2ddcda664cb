// Random expressions of each kind, as text.
import { WORD_EDGES } from "./scope.js";

const COMPARISONS = ["<", "<=", ">", ">=", "===", "!==", "==", "!="];
const SMALL_LITERALS = ["0", "1", "2", "3", "5", "7", "10", "(-1)", "(-4)", "2.0", "1e2", "0x1f", "0b101"];
const REAL_LITERALS = [
  "0.5",
  "1.5",
  "0.25",
  "(-0.75)",
  "2.5",
  ".125",
  "0.1",
  "1e-3",
  "Math.PI",
  "Math.SQRT2",
  "3",
  "1.0",
];
const WORD_LITERALS = [...WORD_EDGES.map((edge) => `(${edge})`), "0x9e3779b1", "0x85ebca6b", "1664525", "1_000_003"];

function literal({ random }, kind) {
  return random.pick({ small: SMALL_LITERALS, real: REAL_LITERALS, word: WORD_LITERALS, place: ["0"] }[kind]);
}

function element(scope, kind, depth) {
  const { random, draft } = scope;
  const array = draft.array(kind, "input", scope.mayRead);
  if (!array) return literal(scope, kind);
  const at = place(scope, depth);
  return random.choose(
    [12, () => `${array.name}[${at}]`],
    [1, () => `(${array.name}[${at}] ${random.pick(["??", "||"])} ${literal(scope, kind)})`],
    [1, () => `(${at} > 0 ? ${array.name}[${at} - 1] : ${literal(scope, kind)})`],
    [1, () => `(${at} + 1 < ${array.name}.length ? ${array.name}[${at} + 1] : ${literal(scope, kind)})`],
  );
}

export function tableElement(scope, { name, length }) {
  const { random } = scope;
  const index = random.coin() ? random.below(length) : `Math.abs(${leaf(scope, "small", 0)}) % ${name}.length`;
  return `${name}[${scope.draft.mayStray && random.oneIn(6) ? strayPlace(scope) : index}]`;
}

function leaf(scope, kind, depth) {
  const { random, draft } = scope;
  const variable = scope.variable((one) => one.kind === kind || (kind === "small" && one.kind === "place"));
  const table = random.pick(scope.tables.filter((one) => one.kind === kind));
  const helper = random.pick(scope.helpers.filter((one) => one.kind === kind));
  const call = () =>
    `${helper.name}(${helper.parameters.map((given) => expression(scope, given, depth - 1)).join(", ")})`;
  return random.choose(
    [variable ? 8 : 0, () => variable.text],
    [depth >= 0 ? 5 : 0, () => element(scope, kind, depth - 1)],
    [table && depth >= 0 ? 6 : 0, () => tableElement(scope.with({ tables: [] }), table)],
    [helper && depth >= 0 ? 6 : 0, call],
    [2, () => literal(scope, kind)],
    [1, () => draft.number(kind)],
  );
}

function strayPlace(scope) {
  scope.draft.hazards.add("an index may be outside its array");
  const at = place(scope, -1);
  const far = () => leaf(scope, "word", -1);
  return scope.random.choose(
    [4, () => scope.random.pick([`${at} + 1`, `${at} - 1`, `${at} * 2`, `${at} / 2`, `n - ${at}`, `${at} + 2 ** 32`])],
    [1, () => leaf(scope, "small", -1)],
    [1, far],
    [1, () => `${at} * 65536 * 65536`],
    [1, () => leaf(scope, "real", -1)],
  );
}

export function place(scope, depth) {
  const { random, draft } = scope;
  const at = scope.variable(({ kind }) => kind === "place")?.text ?? "0";
  if (depth >= -1 && draft.mayStray && random.oneIn(12)) return `(${strayPlace(scope)})`;
  if (depth < -1 || random.below(3) > 0) return at;
  return random.choose(
    [2, () => `(n - 1 - ${at})`],
    [2, () => `((${at} + ${random.between(1, 9)}) % n)`],
    [1, () => `((${at} - 1 + n) % n)`],
    [2, () => `Math.min(n - 1, Math.max(0, ${at} + ${leaf(scope, "small", -1)}))`],
    [1, () => random.pick([`(${at} >> 1)`, `Math.floor(${at} / 3)`, `(${at} / 2 | 0)`, `(${at} - ${at} % w)`])],
    [1, () => `((${leaf(scope, "word", -1)} >>> 0) % n)`],
    [2, () => element(scope, "place", -2)],
  );
}

export function condition(scope, depth) {
  const { random } = scope;
  const of = (kind) => expression(scope, kind, depth - 1);
  const flag = scope.variable(({ kind }) => kind === "flag");
  const compare = (a, b) => `(${of(a)} ${random.pick(COMPARISONS)} ${of(b)})`;
  return random.choose(
    [4, () => compare("small", "small")],
    [2, () => compare("word", random.pick(["word", "small"]))],
    [3, () => compare("real", random.pick(["real", "small"]))],
    [2, () => `(${of("small")} % ${random.between(2, 4)}${random.pick(["", " === 0", " === 1"])} ? true : false)`],
    [1, () => `!(${of("word")} & ${random.pick([1, 4, "0x80000000"])})`],
    [1, () => `!!${of(random.pick(["small", "real"]))}`],
    [flag ? 4 : 0, () => flag.text],
    [
      depth > 0 ? 3 : 0,
      () => `(${condition(scope, depth - 1)} ${random.pick(["&&", "||"])} ${condition(scope, depth - 1)})`,
    ],
    [depth > 0 ? 1 : 0, () => `!${condition(scope, depth - 1)}`],
  );
}

function divisor(scope, of) {
  const { random, draft } = scope;
  return random.choose(
    [6, () => random.pick(["2", "3", "7", "8", "10", "(-3)", "1000"])],
    [2, () => `(${of("small")} | 1)`],
    [1, () => `(${of("small")} || 5)`],
    [
      draft.mayOverflow ? 2 : 0,
      () => {
        draft.hazards.add("a divisor may be zero");
        return of("small");
      },
    ],
  );
}

function quotient(scope, dividend, by) {
  const ratio = `${dividend} / ${by}`;
  return scope.random.pick([
    `Math.floor(${ratio})`,
    `Math.trunc(${ratio})`,
    `Math.ceil(${ratio})`,
    `(${ratio} | 0)`,
    `~~(${ratio})`,
  ]);
}

/** A whole number that may need more than 32 bits. */
function wide(scope, of) {
  const { random, draft } = scope;
  if (!draft.mayOverflow) return of("word");
  draft.hazards.add("a whole number may pass 32 bits");
  return random.choose(
    [3, () => `(${of("word")} ${random.pick(["+", "-"])} ${of("word")})`],
    [3, () => `(${of("word")} * ${of("small")})`],
    [2, () => `(${of("word")} * ${of("word")})`],
    [1, () => `(${of("word")} + ${random.pick(["2 ** 32", "1e10", "2 ** 53"])})`],
    [1, () => `(-${of("word")})`],
  );
}

const OPERATIONS = {
  small: (scope, of, { random } = scope) => [
    [6, () => `(${of("small")} ${random.pick(["+", "-"])} ${of("small")})`],
    [2, () => `(${of("small")} * ${leaf(scope, "small", -1)})`],
    [3, () => `(${of(random.pick(["small", "word"]))} % ${divisor(scope, of)})`],
    [1, () => `(${wide(scope, of)} % ${divisor(scope, of)})`],
    [3, () => quotient(scope, of("small"), divisor(scope, of))],
    [2, () => `(${of("word")} ${random.pick(["& 255", "& 7", ">>> 24", ">> 26"])})`],
    [1, () => `(${of("small")} ${random.pick(["&", "|", "^"])} ${of("small")})`],
    [2, () => `Math.${random.pick(["floor", "ceil", "round", "trunc", "sign"])}(${of("real")})`],
    [1, () => `(${of("real")} | 0)`],
    [1, () => `Math.clz32(${of("word")})`],
    [1, () => `(${random.pick(["-", "+", "~"])}${of("small")})`],
    [1, () => `(${of("small")} ${random.pick(["&&", "||"])} ${of("small")})`],
    [1, () => `(${condition(scope, 0)} ${random.pick(["+", "*", "-", "&"])} ${of("small")})`],
    [1, () => random.pick([`((${of("small")} % 30) ** 2)`, `(2 ** (${leaf(scope, "small", -1)} & 7))`])],
  ],
  word: (scope, of, { random } = scope) => [
    [4, () => `(${of("word")} ${random.pick(["&", "|", "^", "^"])} ${of("word")})`],
    [4, () => `(${of("word")} ${random.pick(["<<", ">>", ">>>"])} ${random.coin() ? random.below(40) : of("small")})`],
    [3, () => `Math.imul(${of("word")}, ${of("word")})`],
    [3, () => `(${of("word")} ${random.pick(["+", "-"])} ${of("word")} ${random.pick(["| 0", ">>> 0"])})`],
    [3, () => `(${wide(scope, of)} ${random.pick(["| 0", ">>> 0", "% 2147483647", "& 0x7fffffff", ">> 3"])})`],
    [2, () => quotient(scope, random.coin() ? of("word") : wide(scope, of), divisor(scope, of))],
    [1, () => `(${of("word")} % (${of("word")} | 1))`],
    [1, () => `((${of("word")} >> 2) + ${of("small")})`],
    [1, () => `(~${of("word")})`],
    [1, () => `(${of("real")} * ${random.pick(["65536", "2 ** 30", "2 ** 33"])} ${random.pick(["| 0", ">>> 0"])})`],
    [2, () => of("small")],
  ],
  real: (scope, of, { random } = scope) => [
    [8, () => `(${of("real")} ${random.pick(["+", "-", "*"])} ${of(random.pick(["real", "real", "small"]))})`],
    [2, () => `(${of("real")} / (Math.abs(${of("real")}) + 0.5))`],
    [2, () => `(${of(random.pick(["real", "small", "word"]))} / ${divisor(scope, of)})`],
    [1, () => `(${wide(scope, of)} * ${random.pick(["0.5", "1e-9", "2 ** -32"])})`],
    [2, () => `(${of("real")} % ${random.pick(["2", "0.75", "(-1.5)", "1"])})`],
    [1, () => `(-${of("real")})`],
    [1, () => `(${of("real")} ${random.pick(["&&", "||"])} ${of("real")})`],
    [1, () => `(${of("real")} ** ${random.pick(["2", "3", "0", `(${leaf(scope, "small", -1)} & 3)`])})`],
    [
      1,
      () => `Math.pow(Math.abs(${of("real")}) + 0.5, ${random.pick(["0.5", "-1.5", "-2", leaf(scope, "real", -1)])})`,
    ],
    [
      2,
      () =>
        `Math.${random.pick(["sqrt", "sqrt", "log", "log2", "log10", "log1p", "acosh"])}(Math.abs(${of("real")}) + 1.5)`,
    ],
    [2, () => `Math.${random.pick(["sin", "cos", "tan", "atan", "cbrt", "asinh", "fround"])}(${of("real")})`],
    [1, () => `Math.${random.pick(["exp", "exp", "expm1", "sinh", "cosh", "tanh"])}(${of("real")} % 4)`],
    [1, () => `Math.${random.pick(["asin", "acos", "atanh"])}(${of("real")} % 0.875)`],
    [1, () => `Math.${random.pick(["hypot", "atan2"])}(${of("real")}, ${of("real")})`],
  ],
};

export function expression(scope, kind, depth) {
  const { random } = scope;
  if (kind === "flag") return condition(scope, depth);
  if (kind === "place") return place(scope, depth);
  if (depth <= 0 || random.oneIn(5)) return leaf(scope, kind, Math.min(depth, 1));
  const of = (wanted) => expression(scope, wanted, depth - 1);
  const changing = scope.variable((one) => one.kind === kind && !one.fixed)?.text;
  return random.choose(
    ...OPERATIONS[kind](scope, of),
    [2, () => `(${condition(scope, depth - 1)} ? ${of(kind)} : ${of(kind)})`],
    [2, () => `Math.${random.pick(["min", "max"])}(${of(kind)}, ${of(kind)}${random.oneIn(4) ? `, ${of(kind)}` : ""})`],
    [1, () => `Math.abs(${of(kind)})`],
    [changing ? 1 : 0, () => random.pick([`(${changing} = ${of(kind)})`, `(${changing} = ${of(kind)}, ${of(kind)})`])],
    [changing && kind !== "word" ? 1 : 0, () => random.pick([`(${changing}++)`, `(--${changing})`])],
  );
}

/** An expression and the latest variables, so that a fault in any of them shows. */
export function mixture(scope, kind, depth) {
  const { random } = scope;
  const latest = [
    ...scope.variables.filter((one) => one.kind !== "place").slice(-3),
    ...scope.tables.slice(-1).map((table) => ({ text: tableElement(scope, table), kind: table.kind })),
  ];
  const parts = latest
    .filter((one) => (one.kind === "real" && kind !== "real" ? random.coin() : !random.oneIn(6)))
    .map(({ text, kind: from }) => {
      if (from === "word" && kind !== "word") return `${text} % 1009`;
      return from === "real" && kind !== "real" ? `Math.round(${text})` : text;
    });
  return `(${[expression(scope, kind, depth - Math.min(parts.length, 1)), ...parts].join(kind === "word" ? " ^ " : " + ")})`;
}
