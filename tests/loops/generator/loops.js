// Random outer loops: those that should run in parallel, and those that only look so.
import { condition, expression, mixture, place } from "./expressions.js";
import { anyKind, assignment, declaration, helper, statements } from "./statements.js";

/** Each counts within 0 up to `end`. */
function header({ random }, i, end) {
  const keyword = random.pick(["let", "let", "var"]);
  return random.choose(
    [
      8,
      () =>
        `for (${keyword} ${i} = 0; ${i} < ${end}; ${random.pick([`${i}++`, `++${i}`, `${i} += 1`, `${i} = ${i} + 1`])})`,
    ],
    [1, () => `for (${keyword} ${i} = 0, ${i}End = ${end}; ${i}End > ${i}; ${i}++)`],
    [1, () => `for (${keyword} ${i} = 0; ${i} !== ${end}; ${i}++)`],
    [1, () => `for (${keyword} ${i} = 1; ${i} <= ${end} - 2; ${i}++)`],
    [1, () => `for (${keyword} ${i} = ${random.below(3)}; ${i} < ${end}; ${i} += ${random.between(2, 3)})`],
    [1, () => `for (${keyword} ${i} = ${end} - 1; ${i} >= 0; ${random.pick([`${i}--`, `${i} -= 2`])})`],
    [1, () => `for (${keyword} ${i} = 0; ${i} < ${end} / 2; ${i}++)`],
  );
}

/** Nothing that is declared outside the loop is assigned in it, and no array of `written` is read at large. */
function iterationScope(scope, written) {
  const fix = (one) => ({ ...one, fixed: true });
  return scope.with({
    variables: scope.variables.map(fix),
    tables: scope.tables.map(fix),
    jumps: [() => "continue;"],
    mayRead: (array) => !written.includes(array),
  });
}

function body(scope, effects) {
  const { random } = scope;
  scope.effects = effects;
  const lines = [
    random.oneIn(12) ? helper(scope) : "",
    random.below(4) > 0 ? declaration(scope) : "",
    statements(scope, 2, random.below(4)),
    ...effects.map((effect) => effect(scope)),
  ];
  return lines.filter(Boolean).join("\n");
}

/** A loop or a nest whose iterations each have their own place. `effectsAt(place, scope)` says what they do there. */
function overPlaces(outer, written, effectsAt) {
  const { random, draft } = outer;
  const scope = iterationScope(outer, written);
  const [i, j] = [draft.name("i"), draft.name("i")];
  const end = random.coin() || draft.arrays.length === 0 ? "n" : `${random.pick(draft.arrays).name}.length`;
  const inside = (own) => body(scope, effectsAt(own, scope));
  const row = (loop) => () => {
    scope.declare(i, "place", true);
    return loop(() => inside(random.oneIn(8) ? `n - 1 - ${i}` : i));
  };
  const grid = () => {
    const own = random.pick([`${i} * w + ${j}`, `${j} + w * ${i}`, `${j} * h + ${i}`]);
    const at = draft.name("at");
    scope.declare(i, "place", true).declare(j, "place", true).declare(at, "place", true);
    return `${header(scope, i, "h")} ${header(scope, j, "w")} {\nconst ${at} = ${own};\n${inside(random.coin() ? at : own)}\n}`;
  };
  const stepLast = (lines) => {
    scope.jumps = [];
    return `let ${i} = 0;\nwhile (${i} < ${end}) {\n${lines()}\n${i}++;\n}`;
  };
  return random.choose(
    [12, row((lines) => `${header(scope, i, end)} {\n${lines()}\n}`)],
    [1, row(stepLast)],
    [4, grid],
  );
}

function output(scope, except = []) {
  const { draft } = scope;
  const fits = (array) => array.role === "output" && !except.includes(array);
  return draft.array(anyKind(scope), "output", fits) ?? draft.arrays.find(fits);
}

function store({ name, kind }, own) {
  return (scope) =>
    scope.random.choose(
      [6, () => `${name}[${own}] = ${mixture(scope, kind, 3)};`],
      [1, () => `${name}[${own}] = ${expression(scope, anyKind(scope), 2)};`],
      [2, () => assignment(scope, `${name}[${own}]`, kind)],
    );
}

function map(scope, written = [output(scope)]) {
  return overPlaces(scope, written, (own, inner) => {
    if (scope.random.oneIn(3))
      inner.variables.push({ text: `${written[0].name}[${own}]`, kind: written[0].kind, fixed: true, element: true });
    return written.map((array) => store(array, own));
  });
}

/** The start of a reduction, and a function from its target to its effect. */
function reducer({ random }, kind) {
  const value = (scope) => mixture(scope, kind, 2);
  const using = (operator) => (target) => (scope) => `${target} ${operator} ${value(scope)};`;
  const [name, beats, start] = random.pick([
    ["max", ">", "-Infinity"],
    ["min", "<", "Infinity"],
  ]);
  const byTest = (target) => (scope) => {
    const next = scope.draft.name("v");
    return `{\nconst ${next} = ${value(scope)};\nif (${next} ${beats} ${target}) ${target} = ${next};\n}`;
  };
  const extremeStart = kind === "real" && random.coin() ? start : "3";
  return random.choose(
    [kind === "word" ? 1 : 6, () => [random.pick(["0", "0", "5"]), using(random.pick(["+=", "+=", "-="]))]],
    [kind === "word" ? 0 : 1, () => ["0", (target) => (scope) => `${target} = ${value(scope)} + ${target};`]],
    [kind === "small" ? 3 : 0, () => ["0", (target) => (scope) => `if (${condition(scope, 1)}) ${target}++;`]],
    [2, () => [extremeStart, (target) => (scope) => `${target} = Math.${name}(${target}, ${value(scope)});`]],
    [1, () => [extremeStart, byTest]],
    [kind === "word" ? 3 : 0, () => [random.pick(["0", "-1"]), using(random.pick(["^=", "|=", "&="]))]],
    [kind === "word" ? 1 : 0, () => ["0", (target) => (scope) => `${target} = (${target} + ${value(scope)}) | 0;`]],
    [kind === "real" ? 1 : 0, () => ["1", (target) => (scope) => `${target} *= 1 + ${value(scope)} % 0.125;`]],
  );
}

function reduction(scope) {
  const { random, draft } = scope;
  const totals = Array.from({ length: random.oneIn(4) ? 2 : 1 }, () => {
    const [name, kind] = [draft.name("total"), anyKind(scope)];
    const [start, effectOn] = reducer(scope, kind);
    if (kind === "real") draft.returnsFloat = true;
    if (kind === "word") draft.hazards.add("a whole number may pass 32 bits");
    return { name, kind, start, effect: effectOn(name) };
  });
  const effects = totals.map(({ effect }) => effect);
  const written = random.oneIn(4) ? [output(scope)] : [];
  const source = written.length === 0 && random.oneIn(5) && draft.array(totals[0].kind, "input");
  const value = draft.name("v");
  const loop = source
    ? `for (const ${value} of ${source.name}) {\n${body(iterationScope(scope, []).declare(value, source.kind, true), effects)}\n}`
    : overPlaces(scope, written, (own) => [...effects, ...written.map((array) => store(array, own))]);
  for (const { name, kind } of totals) scope.declare(name, kind);
  scope.results.push(...totals.map(({ name }) => name));
  return `${totals.map(({ name, start }) => `let ${name} = ${start};`).join("\n")}\n${loop}`;
}

function histogram(scope) {
  const bins = output(scope);
  const [, effectOn] = reducer(scope, bins.kind);
  if (bins.kind !== "small") scope.draft.hazards.add("its bins hold more than counts");
  const effect = (inner) => {
    const bin = inner.draft.name("bin");
    const index = inner.random.coin() ? place(inner, 1) : `Math.abs(${expression(inner, "small", 1)}) % w`;
    return `{\nconst ${bin} = ${index};\n${effectOn(`${bins.name}[${bin}]`)(inner)}\n}`;
  };
  return overPlaces(scope, [bins], () => [effect]);
}

/** Each iteration writes a run of `w` elements, in order. */
function rows(outer) {
  const { random, draft } = outer;
  const out = output(outer);
  const [y, x, carried] = [draft.name("i"), draft.name("j"), draft.name("v")];
  const scope = iterationScope(outer, [out]).declare(y, "place", true);
  const start = `let ${carried} = ${expression(scope, out.kind, 1)};`;
  scope.declare(x, "place", true).declare(carried, out.kind);
  if (random.coin())
    scope.variables.push({ text: `${out.name}[${y} * w]`, kind: out.kind, fixed: true, element: true });
  const lines = body(scope, [(inner) => assignment(inner, carried, out.kind), store(out, `${y} * w + ${x}`)]);
  return `${header(scope, y, "h")} {\n${start}\n${header(scope, x, "w")} {\n${lines}\n}\n}`;
}

function oneStep(scope, maySwap = true) {
  const { random, draft } = scope;
  const first = output(scope);
  const second = draft.array(first.kind, "output", (array) => array.role === "output" && array !== first) ?? first;
  return random.choose(
    [2, () => `${map(scope, [first])}\n${map(scope, [second])}`],
    [1, () => `${reduction(scope)}\n${map(scope, [first])}`],
    [
      maySwap && first.type === second.type && first !== second ? 2 : 0,
      () => {
        const [a, b, held] = [first.name, second.name, draft.name("held")];
        const swap = random.pick([
          `[${a}, ${b}] = [${b}, ${a}];`,
          `const ${held} = ${a};\n${a} = ${b};\n${b} = ${held};`,
        ]);
        return `${map(scope, [first])}\n${swap}`;
      },
    ],
  );
}

function timeSteps(outer) {
  const step = outer.draft.name("step");
  const loops = oneStep(outer.with({ results: [] }).declare(step, "small", true));
  return `for (let ${step} = 0; ${step} < ${outer.random.pick(["2", "3", "h"])}; ${step}++) {\n${loops}\n}`;
}

/** Steps that the data may end, with variables that show where they did. */
function convergence(outer) {
  const { random, draft } = outer;
  const [step, mark, most] = [draft.name("step"), draft.name("v"), random.pick(["2", "4", "h"])];
  outer.declare(step, "small", true).declare(mark, "small").results.push(step, mark);
  const maySwap = random.oneIn(3);
  if (maySwap) draft.hazards.add("the last step chooses an array");
  const test = (scope) => {
    const { name } = output(scope);
    const ofData = `${name}[${step} % n] ${random.pick(["<", ">="])} ${name}[n - 1]`;
    return random.coin() ? ofData : `(${ofData} ${random.pick(["&&", "||"])} ${condition(scope, 1)})`;
  };
  const scope = outer.with({ results: [] });
  const goesOn = test(scope);
  const leave = () => {
    const jump = random.pick(["break;", "break;", `{ ${mark} += 100; break; }`, `return ${mark} - ${step};`]);
    return `if (${test(scope)}) ${random.oneIn(5) ? `{\n${map(scope)}\n${jump}\n}` : jump}`;
  };
  const maybe = (line) => (random.oneIn(3) ? line() : "");
  const lines = [
    maybe(leave),
    maybe(() => `${mark} += ${step} + 1;`),
    random.oneIn(8) ? convergence(scope.with({ results: [] })) : oneStep(scope, maySwap),
    random.oneIn(4) ? "" : leave(),
    maybe(() => `${mark} ^= 5;\n${map(scope)}`),
  ].join("\n");
  const skip = maybe(() => `if (${test(outer)}) continue;`);
  const loop = random.pick([
    `for (; ${step} < ${most}; ${step}++) {\n${skip}\n${lines}\n}`,
    `for (; ${goesOn} && ${step} < ${most}; ${step}++) {\n${lines}\n}`,
    `do {\n${lines}\n} while (++${step} < ${most} && ${goesOn});`,
    `while (true) {\n${lines}\n${step}++;\nif (${goesOn} || ${step} >= ${most}) break;\n}`,
  ]);
  return `let ${step} = 0, ${mark} = 1;\n${loop}`;
}

/** A loop whose iterations may meet. Whether they do often hangs on the sizes. */
function dependent(scope) {
  const { random, draft } = scope;
  draft.hazards.add("its iterations may depend on each other");
  const out = output(scope);
  const [carried, i, j] = [draft.name("v"), draft.name("i"), draft.name("i")];
  const value = (inner) => expression(inner, out.kind, 1);
  const withEffect = (effect) => overPlaces(scope, [out], (own) => [(inner) => effect(inner, own)]);
  const withCarried = (effect) => {
    scope.results.push(carried);
    return `let ${carried} = 0;\n${withEffect(effect)}`;
  };
  const linear = () => `${random.between(0, 3)} * ${i} + ${random.pick(["0", "1", "2", "w", "h"])}`;
  const guarded = (...indices) => indices.map((index) => `${index} >= 0 && ${index} < n`).join(" && ");
  const shifted = (inner, own) => {
    const other = `${own} ${random.pick(["- 1", "+ 1", "- w", "+ w", "+ 2"])}`;
    return `if (${guarded(other)}) ${out.name}[${own}] = ${out.name}[${other}] + ${value(inner)};`;
  };
  const twoIndices = (loops, [to, from]) =>
    `${loops} if (${guarded(to, from)}) ${out.name}[${to}] = ${out.name}[${from}] + ${i} + 1;`;
  const inGrid = () => `${i} * ${random.pick(["w", "h", "2", "(w - 1)", "(w + 1)"])} ${random.pick(["+", "-"])} ${j}`;
  const same = (index) => [index, index];
  return random.choose(
    [2, () => withEffect(shifted)],
    [2, () => withEffect((inner) => `${out.name}[${place(inner, 1)}] = ${value(inner)};`)],
    [2, () => withEffect((inner, own) => `${out.name}[${own}] = ${out.name}[${place(inner, 1)}] + ${value(inner)};`)],
    [1, () => withEffect((inner, own) => `${out.name}[${own}] = ${out.name}[0]++ + ${value(inner)};`)],
    [1, () => withEffect((inner) => `${out.name}[0] += ${value(inner)};\n${out.name}[n - 1] *= 2;`)],
    [
      1,
      () =>
        withEffect(
          (inner, own) =>
            `if (${condition(inner, 1)}) ${random.pick(["break", "return 7"])};\n${store(out, own)(inner)}`,
        ),
    ],
    [3, () => twoIndices(header(scope, i, random.pick(["n", "w"])), [linear(), linear()])],
    [
      3,
      () =>
        twoIndices(
          `${header(scope, i, "h")} ${header(scope, j, "w")}`,
          random.coin() ? same(inGrid()) : [inGrid(), inGrid()],
        ),
    ],
    [1, () => withCarried((inner, own) => `${out.name}[${own}] = ${carried};\n${carried} = ${value(inner)};`)],
    [1, () => withCarried((inner, own) => `${out.name}[${own}] = ${carried} += ${value(inner)};`)],
    [
      1,
      () =>
        withCarried(
          (inner, own) =>
            `if (${condition(inner, 1)}) ${carried} = ${value(inner)};\n${out.name}[${own}] = ${random.pick([carried, "1"])};`,
        ),
    ],
    [
      1,
      () =>
        withCarried(
          (inner) => `if (${carried} < n && ${condition(inner, 1)}) ${out.name}[${carried}++] = ${value(inner)};`,
        ),
    ],
    [
      1,
      () =>
        withCarried(
          (inner) =>
            `${carried} = ${random.pick([`${value(inner)} - ${carried}`, `${carried} / 2 + ${value(inner)}`])};`,
        ),
    ],
    [
      1,
      () =>
        withCarried((inner) => `${carried} += ${value(inner)};\n${carried} = Math.max(${carried}, ${value(inner)});`),
    ],
  );
}

export function outerLoop(scope) {
  return scope.random.choose(
    [7, () => map(scope)],
    [1, () => map(scope, [...new Set([output(scope), output(scope)])])],
    [5, () => reduction(scope)],
    [2, () => histogram(scope)],
    [1, () => rows(scope)],
    [2, () => timeSteps(scope)],
    [1, () => convergence(scope)],
    [3, () => dependent(scope)],
  );
}
