// Random statements that run in order, within one iteration or between loops. Every loop among them ends.
import { condition, expression, tableElement } from "./expressions.js";

export const anyKind = ({ random }) => random.pick(["small", "word", "real"]);

const ASSIGNMENTS = {
  small: ["=", "+=", "-=", "&=", "||=", "&&="],
  word: ["=", "^=", "|=", "&=", "<<=", ">>=", ">>>="],
  real: ["=", "+=", "+=", "-=", "*="],
  flag: ["=", "&&=", "||="],
};

export function assignment(scope, target, kind) {
  const { random } = scope;
  return random.choose(
    [8, () => `${target} ${random.pick(ASSIGNMENTS[kind])} ${expression(scope, kind, 2)};`],
    [
      kind === "small" ? 2 : 0,
      () => random.pick([`${target}++;`, `--${target};`, `${target} %= 5;`, `${target} *= -2;`]),
    ],
    [kind === "real" ? 1 : 0, () => random.pick([`${target} /= 4;`, `${target} **= 2;`, `${target}++;`])],
    [1, () => `${condition(scope, 1)} ${random.pick(["&&", "||"])} (${target} = ${expression(scope, kind, 1)});`],
  );
}

export function declaration(scope) {
  const { random, draft } = scope;
  const keyword = random.pick(["let", "let", "var", "const"]);
  const kinds = [random.oneIn(8) ? "flag" : anyKind(scope), anyKind(scope)];
  const [a, b] = kinds.map(() => draft.name("v"));
  const [first, second] = [expression(scope, kinds[0], 2), expression(scope, kinds[1], 1)];
  const form = random.below(8);
  scope.declare(a, kinds[0], keyword === "const");
  if (form < 2) scope.declare(b, kinds[1], keyword === "const");
  if (form === 0) return `${keyword} [${a}, ${b}] = [${first}, ${second}];`;
  if (form === 1) return `${keyword} ${a} = ${first}, ${b} = ${second};`;
  if (form === 2 && keyword !== "const") return `${keyword} ${a};\n${a} = ${first};`;
  return `${keyword} ${a} = ${first};`;
}

function table(scope) {
  const { random, draft } = scope;
  const [name, kind, length] = [draft.name("t"), anyKind(scope), random.between(1, 5)];
  const type =
    kind === "real" ? "Float32Array" : random.pick(["Int32Array", kind === "word" ? "Uint32Array" : "Int32Array"]);
  const values = () => `[${Array.from({ length }, () => expression(scope, kind, 0)).join(", ")}]`;
  const text = `const ${name} = ${random.oneIn(3) ? `new ${type}(${length})` : values()};`;
  scope.tables.push({ name, kind, length });
  return text;
}

export function helper(scope) {
  const { random, draft } = scope;
  const [name, kind] = [draft.name("f"), anyKind(scope)];
  const parameters = Array.from({ length: random.between(1, 3) }, () => anyKind(scope));
  const inner = scope.with({
    variables: scope.variables.filter(({ fixed, element }) => fixed && !element),
    tables: [],
    effects: [],
    jumps: [(at) => `return ${expression(at, kind, 1)};`],
    mayRead: ({ role }) => role === "input",
  });
  const list = parameters.map((given) => inner.declare(draft.name("p"), given).variables.at(-1).text).join(", ");
  const body = () => `{\n${statements(inner, 1, random.between(0, 2))}\nreturn ${expression(inner, kind, 2)};\n}`;
  const text = random.choose(
    [2, () => `const ${name} = (${list}) => ${expression(inner, kind, 2)};`],
    [1, () => `const ${name} = (${list}) => ${body()};`],
    [1, () => `var ${name} = function (${list}) ${body()};`],
    [2, () => `function ${name}(${list}) ${body()}`],
  );
  scope.helpers.push({ name, kind, parameters });
  return text;
}

const block = (scope, depth) => `{\n${statements(scope.with(), depth - 1, scope.random.between(1, 2))}\n}`;

function switchStatement(scope, depth) {
  const { random } = scope;
  const labels = ["case 0:", "case 1:", "case -1:\ncase 2:"].slice(random.below(2));
  if (random.below(3) > 0) labels.splice(random.below(labels.length + 1), 0, "default:");
  const inner = scope.with({ jumps: [...scope.jumps, () => "break;"] });
  const cases = labels.map((label) => `${label} ${block(inner, depth)}${random.oneIn(3) ? "" : "\nbreak;"}`);
  return `switch (${expression(scope, "small", 1)} % 4) {\n${cases.join("\n")}\n}`;
}

function innerLoop(scope, depth) {
  const { random, draft } = scope;
  const [counter, label] = [draft.name("j"), random.oneIn(4) ? draft.name("l") : ""];
  const exits = ["break;", "continue;", ...(label ? [`break ${label};`, `continue ${label};`] : [])];
  const jumps = [...scope.jumps, ...exits.map((exit) => () => exit)];
  const body = (kind) => block(scope.with({ jumps }).declare(counter, kind, true), depth);
  const count = random.coin() ? random.between(0, 5) : `(${expression(scope.with(), "small", 0)} & 7)`;
  const start = label ? `${label}: ` : "";
  const counted = (loop) => `let ${counter} = 0;\n${start}${loop}`;
  const local = random.pick(scope.tables);
  const input = random.pick(draft.arrays.filter((array) => scope.mayRead(array) && array.kind !== "place"));
  const short = draft.sizes.n < 30;
  return random.choose(
    [4, () => `${start}for (let ${counter} = 0; ${counter} < ${count}; ${counter}++) ${body("small")}`],
    [1, () => `${start}for (var ${counter} = ${count}; ${counter} >= 0; ${counter} -= 2) ${body("small")}`],
    [
      1,
      () =>
        `${start}for (let ${counter} = 1; ${counter} < 20; ${counter} ${random.pick(["*= 3", "<<= 1"])}) ${body("small")}`,
    ],
    [
      short ? 3 : 0,
      () => `${start}for (let ${counter} = 0; ${counter} < ${random.pick(["n", "w"])}; ${counter}++) ${body("place")}`,
    ],
    [1, () => counted(`while (${counter}++ < ${count}) ${body("small")}`)],
    [2, () => counted(`do ${body("small")} while (++${counter} < ${count});`)],
    [
      1,
      () =>
        counted(
          `${random.pick(["while (true)", "for (;;)"])} {\nif (++${counter} > ${count}) break;\n${body("small")}\n}`,
        ),
    ],
    [local ? 2 : 0, () => `${start}for (const ${counter} of ${local.name}) ${body(local.kind)}`],
    [input && short ? 1 : 0, () => `${start}for (const ${counter} of ${input.name}) ${body(input.kind)}`],
  );
}

function statement(scope, depth) {
  const { random } = scope;
  const target = scope.variable(({ fixed }) => !fixed);
  const other = scope.variable((one) => !one.fixed && one.kind === target.kind && one !== target);
  const local = random.pick(scope.tables.filter(({ fixed }) => !fixed));
  const nested = depth > 0 ? 1 : 0;
  return random.choose(
    [target ? 2 : 8, () => declaration(scope)],
    [target ? 8 : 0, () => assignment(scope, target.text, target.kind)],
    [other ? 1 : 0, () => `[${target.text}, ${other.text}] = [${other.text}, ${expression(scope, other.kind, 1)}];`],
    [nested, () => table(scope)],
    [local ? 5 : 0, () => assignment(scope, tableElement(scope, local), local.kind)],
    [scope.effects.length > 0 ? 2 : 0, () => random.pick(scope.effects)(scope)],
    [scope.jumps.length > 0 ? 2 : 0, () => `if (${condition(scope, 1)}) ${random.pick(scope.jumps)(scope)}`],
    [
      nested * 3,
      () => `if (${condition(scope, 1)}) ${block(scope, depth)}${random.coin() ? ` else ${block(scope, depth)}` : ""}`,
    ],
    [nested, () => switchStatement(scope, depth)],
    [nested * 4, () => innerLoop(scope, depth)],
  );
}

/** They add what they declare to `scope`. */
export function statements(scope, depth, count) {
  return Array.from({ length: count }, () => statement(scope, depth)).join("\n");
}
