// What the page reads in a loop's module without running it. These run on the source, with no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./support/source.js";

const { inspect, termsFrom, termsIn } = await importSource("element/loop/inspect", "element/loop/terms");

const SCALE = "function scale(x, factor) { for (let i = 0; i < x.length; i++) x[i] *= factor; }";
const load = async (text) => (await import(`data:text/javascript,${encodeURIComponent(text)}`)).default;
const shapes = (job) =>
  job.inputs(4, () => 0.5).map((each) => (each.length ? `${each.constructor.name} ${each.length}` : each));

test("a pasted function, in any usual form, is given an export that runs it", async () => {
  const nameless = SCALE.replace(" scale", "");
  const arrow = "(x, factor) => { for (let i = 0; i < x.length; i++) x[i] *= factor; }";
  for (const text of [
    SCALE,
    nameless,
    arrow,
    `const scale = ${arrow};`,
    `export ${SCALE}`,
    `export default ${nameless}`,
  ]) {
    const { kind, mended } = inspect(text);
    assert.deepEqual([kind, inspect(mended)], ["bare", undefined], text);
    const job = await load(mended);
    const inputs = job.inputs(2, () => 0.5);
    job.run(...inputs);
    assert.deepEqual([...inputs[0]], [0.25, 0.25], text);
  }
});

test("the guessed inputs are long enough for the indices", async () => {
  const guess = async (text) => shapes(await load(inspect(text).mended));
  assert.deepEqual(await guess("function f(a, n) { for (let i = 0; i < n; i++) a[i * n + i] = 1; }"), [
    "Float32Array 16",
    4,
  ]);
  assert.deepEqual(await guess("function f(p, at, n) { for (let i = 0; i < n; i++) p[3 * i] = p[at[i]]; }"), [
    "Float32Array 12",
    "Int32Array 12",
    4,
  ]);
});

test("what keeps a module from running is found, with its line", () => {
  for (const [text, kind, line] of [
    [`${SCALE}\nlet = = 1`, "syntax", 2],
    [`\n\nimport x from "./x.js";`, "imports", 3],
    ["// nothing", "empty", undefined],
    [`${SCALE}\nexport default { run: matmul, inputs: () => [] };`, "renamed", 2],
    [`${SCALE}\nexport default { run: scale,\ninputs: (n) => [n] };`, "miscounted", 3],
    [`function f() { ${"(".repeat(20_000)}`, "syntax", 1],
    [`${SCALE}\nconst job = {}; export { job as default };`, undefined, undefined],
  ]) {
    const finding = inspect(text);
    assert.deepEqual([finding?.kind, finding?.line], [kind, line], text.slice(0, 200));
  }
});

test("sizes are read from the text, and impossible ones give way to the defaults", () => {
  assert.deepEqual(termsIn('export default { name: "A", "unit": "rows", sizes: [1 << 4, 2 * 2 ** 10] }'), {
    name: "A",
    unit: "rows",
    sizes: { least: 16, usual: 256, most: 2048 },
  });
  assert.equal(termsIn("export default {"), undefined);
  for (const sizes of [[0, 8], [8, 4], [1, Infinity], [1.5, 8], "12", undefined]) {
    assert.deepEqual(termsFrom({ sizes }).sizes, { least: 16, usual: 2 ** 14, most: 2 ** 24 });
  }
});
