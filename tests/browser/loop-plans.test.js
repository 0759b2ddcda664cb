// What the compiler plans for a call: which loops are parallel, what is transferred, and what it refuses.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ask } from "../loops/compiler.js";
import { batched, rehidden, unbatched } from "../loops/written/batches.js";
import { negations } from "../loops/written/negations.js";

/** An array is given as its type and its length. */
function reply(source, ...args) {
  const shape = (argument, memory) =>
    Array.isArray(argument)
      ? { type: argument[0], length: argument[1], memory, offset: 0 }
      : { number: String(argument) };
  return ask({ ask: "plan", source: String(source), arguments: args.map(shape), maxElements: 2 ** 25 });
}

function plan(...call) {
  const { answer, refusal } = reply(...call);
  assert.equal(refusal, undefined);
  return answer;
}

const floats = (length) => ["f32", length];
const each = (body) => `(x, y, n) => { for (let i = 0; i < n; i++) { ${body} } }`;

test("other sizes and other numbers give the same shaders", () => {
  const bodies = [
    "y[i] = a * i + b",
    "y[i] = x[i] > a ? x[i] ** b : Math.min(x[i], b)",
    "if (i < n / 2) y[i] = Math.sin(a * x[i])",
    "sum += a * x[i]",
    "{ let dot = 0; for (let k = 0; k < n % 50; k++) dot += a * x[k]; y[i] = dot; }",
  ];
  for (const body of bodies) {
    const source = `(x, y, n, a, b) => { let sum = 0; for (let i = 0; i < n; i++) ${body}; return sum + b; }`;
    const [first, ...others] = [
      [5000, 2, 0],
      [6001, -0.3, 1.5],
      [1_000_000, 0, 3],
      [2, 1e3, -2],
    ].map(([n, a, b]) => plan(source, floats(n), floats(n), n, a, b).shaders);
    for (const shaders of others) assert.deepEqual(shaders, first, body);
  }
});

test("a light inner loop takes several turns at a time, if its counter alone ends it", () => {
  for (const [name, [source]] of Object.entries({ ...batched, ...unbatched })) {
    const { shaders } = plan(source, ["u32", 16], ["u32", 14], 5);
    assert.equal(shaders.join().includes("again"), name in batched, name);
  }
});

test("a driver sees no negated integer among minima and maxima", () => {
  for (const [name, [source]] of Object.entries(negations)) {
    const [, run] = plan(source, ["u32", 120], ["u32", 40]).shaders[0].match(/fn run\((.*?)\n}/s);
    const negated = [...run.matchAll(/(opaque\()?(abs\(|-b_|b_\d \^ |0i - b_|a_\d - |k_\d \* b_|b_\d \* )/g)];
    assert.ok(negated.length > 0 && negated.every(([, hidden]) => hidden), `${name}: ${run}`);
  }
});

test("a number is hidden from a driver by an or, which it can neither cancel nor fuse", () => {
  for (const [name, [source]] of Object.entries(rehidden)) {
    const [shader] = plan(source, ["i32", 8], ["i32", 40], 7, 8, 5).shaders;
    assert.match(shader, /fn opaque\(a: i32\) -> i32 \{\s*return a \| [^+^-]+;/, name);
  }
});

test("only a clamp with a bound from the arguments goes unhidden", () => {
  const hides = {
    "Math.min(Math.max(i - 3, 0), n - 1)": false,
    "Math.max(0, Math.min(n - 1, i + 3))": false,
    "Math.min(Math.max(i - 3, 0), 50)": true,
    "Math.min(Math.min(i + 3, 50), n - 1)": true,
    "Math.min(Math.max(i - 3, i >> 1), n - 1)": true,
  };
  for (const [index, hidden] of Object.entries(hides)) {
    const [shader] = plan(each(`y[i] = x[${index}]`), floats(100), floats(100), 100).shaders;
    assert.equal(shader.includes("opaque("), hidden, index);
  }
});

test("an array is uploaded just when its old elements matter", () => {
  const uploads = {
    "y[2 * i] = y[2 * i + 1] = x[i]": false,
    "y[i] = 1; y[2 * n - 1 - i] = 2": false,
    "for (let k = 0; k < 2; k++) { y[k * n + i] = 0; y[k * n + i] += x[i]; }": false,
    "if (x[i] > 0) y[i] = 1; else y[i] = 2; y[n + i] = 3": false,
    "for (let k = 0; k < 2; k++) y[(i % 10) * 20 + Math.floor(i / 10) * 2 + k] = k": false,
    "y[2 * i] = x[i]": true,
    "y[i] = 1; y[n + i] += 1": true,
    "y[i] = 1; if (x[i] > 0) y[n + i] = 1": true,
    "y[i] = 1; if (x[i] > 0) continue; y[n + i] = 1": true,
    "for (let k = 0; k < 2; k++) { y[2 * i + k] = 1; if (x[i] > 0) break; }": true,
  };
  for (const [body, reads] of Object.entries(uploads)) {
    const { usage } = plan(each(body), floats(100), floats(200), 100);
    assert.deepEqual([usage[0].writes, usage[1]], [false, { reads, writes: true }], body);
  }
});

test("an index and its own remainder do not cover an array", () => {
  assert.equal(plan(each("y[4 * i + (i % 4)] = (i >> 2) & 1"), floats(1), floats(48), 12).usage[1].reads, true);
});

test("checks stay where nothing shows them to be needless", () => {
  const checked = {
    "y[i] = x[i / 2] === undefined ? 1 : 0": /outside `x`/,
    "y[i] = x[i / 2] ?? 1": /outside `x`/,
    "y[i + 1] = y[i + 1] ?? 1": /outside `y`/,
    "let j = 0, end = 3; while (j !== end) { j++; end = x[i] & 3; } y[i] = j": /limit of 16777216 turns/,
    "for (let j = 0; j < 200; j++) y[i] += new Float32Array(512)[j]": /65535 turns/,
  };
  for (const [body, wording] of Object.entries(checked)) {
    assert.match(JSON.stringify(plan(each(body), floats(9), floats(9), 9).faults), wording);
  }
});

test("the loops that are parallel, and the launches that they take", () => {
  const nests = [
    ["for (let k = 0; k < n; k++) for (let j = 0; j < n; j++) y[i * n + j] += x[i * n + k] * x[k * n + j]", "+-+", 1],
    ["for (let j = 0; j < n; j++) y[j] += x[i * n + j]", "-+", 1],
    ["for (let j = i + 1; j < n; j++) y[i * n + j] = x[j]", "+-", 1],
    ["for (let j = i * 64 + 1; j < Math.min(i * 64 + 64, 4000); j++) y[j] += y[j - 1]", "+-", 1],
    ["for (let j = 1; j < n; j++) y[j] = x[j - 1]; [x, y] = [y, x]", "-+", 64],
  ];
  for (const [body, marks, launches] of nests) {
    const { loops, steps } = plan(each(body), floats(4096), floats(4096), 64);
    assert.equal(loops.map(({ parallel }) => (parallel ? "+" : "-")).join(""), marks, body);
    assert.ok(
      loops.every(({ parallel, reason }) => parallel === !reason),
      body,
    );
    assert.equal(steps.filter(({ kind }) => kind === "dispatch").length, launches, body);
  }
});

test("a sum and its return take two launches, and an index that is shown to be inside is not checked", () => {
  const { steps, faults } = plan(
    "(x) => { let sum = 0; for (const v of x) sum += v; return sum / x.length; }",
    floats(2 ** 24),
  );
  assert.deepEqual([steps.map(({ kind }) => kind), faults], [["clear", "dispatch", "dispatch"], []]);
});

test("a shared integer that its value may not fit is refused with the way to say that it does", () => {
  for (const [type, value, cut] of [
    ["i32", "Math.max(y[i % 3], Math.abs(x[i]))", "| 0"],
    ["u32", "Math.min(y[i % 3], x[i])", ">>> 0"],
    ["u32", "y[i % 3] + (x[i] / 2)", ">>> 0"],
  ]) {
    const call = (text) => [each(`y[i % 3] = ${text}`), ["i32", 100], [type, 3], 100];
    assert.ok(reply(...call(value)).refusal.message.endsWith(`\`Math.max(y[k], v ${cut})\``), value);
    assert.ok(plan(...call(value.replace(/\)$/, ` ${cut})`))).shaders.length > 0);
  }
});

test("a refusal names the line, the cause and the rewrite or the limit", () => {
  const refusals = [
    [
      "(x) => { let best = 0, at = 0;\nfor (let i = 0; i < 9; i++) if (x[i] > best) { best = x[i]; at = i; } return at; }",
      /^line 2: .*`best`.*second loop/,
    ],
    [
      "(x) => { let t = 0;\nfor (let i = 0; i < 9; i++) { x[i] = t; t += 0.1; } }",
      /^line 2: .*`t`.*start \+ i \* step/,
    ],
    ["(x) => {\nfor (let i = 0; i < 9; i++) if (x[i] < 0) return i; return -1; }", /^line 2: .*stop early.*Math\.min/],
    [
      "(x) => { const t = new Float32Array(1);\nfor (let i = 0; i < 9; i++) { t[0] = x[i]; x[i] = t[0]; } }",
      /^line 2: .*`t`.*inside the loop/,
    ],
    [
      "(x) => {\nfor (let t = 1; t < 9; t *= 2)\nfor (let i = 0; i < 9; i++) x[i] = x[i ^ t]; }",
      /^line 3: .*`x`.*second array/,
    ],
    [
      "(x) => {\nfor (let i = 0; i < 9; i++) { const t = new Float32Array(513); x[i] = t[i]; } }",
      /^line 2: .*512.*513/,
    ],
    [
      "(x) => {\nfor (let i = 0; i < 9; i++) for (let k = 0; k < 1e8; k++) x[i] = x[i] * x[i]; }",
      /^line 2: .*100000000.*16777216/,
    ],
    ["(x) => {\nfor (let i = 0; i < 9; i++) x[i] = i[0]; }", /^line 2: `i` is a number, and is used as an array/],
    ["(x, n) => { for (let i = 0; i < n; i++) x[i] = 0; }", /^line 1: `n` is missing/],
    ["function (x) {\nfor (let i = 0; i < 9; i++) {\nx[i] = 0;\n}", /^line 4: .*bracket/],
    [Math.abs, /built-in/],
    ["(x) => { let found = false; for (const v of x) if (v > 1) found = true; return found; }", /boolean.*\+/],
    ["(x) => { const y = new Float32Array(9); for (let i = 0; i < 9; i++) y[i] = x[i]; return y; }", /new array/],
    ["() => { let s = 0; for (let i = 0; i < 5e9; i++) s += i; return s; }", /5000000000.*2147483647/],
    [`(x) => { for (let i = 0; i < 9; i++) ${"if (x[i] > 1) ".repeat(60)} x[i]++; }`, /60 levels/],
    [`(x) => { ${"if (x[0]) return;".repeat(33)} for (let i = 0; i < 9; i++) x[i]++; }`, /32 tests/],
    [`(x) => { for (;;) x[0] = ${"-(".repeat(200)}1${")".repeat(200)}; }`, /^line 1: .*200 levels/],
    [`(x) => {${" ".repeat(65_528)}}`, /65537 bytes.*65536/],
    [
      `(x) => { const f0 = (v) => v + v; ${Array.from({ length: 20 }, (_, k) => `const f${k + 1} = (v) => f${k}(v) + f${k}(v);`).join("")} for (;;) x[0] = f20(1); }`,
      /^line 1: .*20000 operations/,
    ],
  ];
  for (const [source, wording] of refusals)
    assert.match(reply(source, floats(16)).refusal?.message ?? "accepted", wording);
});
