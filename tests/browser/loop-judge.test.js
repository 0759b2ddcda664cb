// The judge of random loops must pass the engine, and catch the faults that compilers have.
import assert from "node:assert/strict";
import { test } from "node:test";
import { copyArguments, numberText, pack } from "../loops/arguments.js";
import { expectationOf } from "../loops/reference/expectation.js";
import { isFault, randomPrograms, shrunk, staysWithin, take, tryAll } from "../loops/trial.js";

const programs = take(randomPrograms(0), 150);

const engineAfter = (rewrite) => async (all) =>
  all.map(({ source, args: given }) => {
    const args = copyArguments(given);
    const returned = new Function(`return ${rewrite(source)}`)()(...args);
    return { after: pack(args), returned: returned === undefined ? undefined : numberText(Number(returned)) };
  });

test("the engine is right", async () => {
  const tried = await tryAll(engineAfter(String), programs);
  assert.deepEqual(new Set(tried.map(({ verdict }) => verdict.kind)), new Set(["right"]));
});

test("a program whose course turns on rounding is left out, after a stray read too", () => {
  const after = (rest) =>
    expectationOf({ source: `(x) => { x[9] % 0.5; return ${rest}; }`, args: [Float32Array.of(1)] });
  assert.equal(after("3 & (Math.sinh(1) * 2 ** 30)"), undefined);
  assert.equal(after("3 & 6").strays, true);
});

const FAULTS = {
  "a shift that keeps the sign": (source) => source.replaceAll(">>>", ">>"),
  "a floor that cuts towards zero": (source) => source.replaceAll("Math.floor", "Math.trunc"),
  "a continue that ends the loop": (source) => source.replaceAll("continue", "break"),
  "a magnitude that is off in the fourth digit": (source) =>
    source.replaceAll("Math.abs", "((x) => x < 0 && x % 1 ? x * -1.001 : Math.abs(x))"),
};

for (const [fault, rewrite] of Object.entries(FAULTS)) {
  test(`${fault} is caught`, async () => {
    assert.ok((await tryAll(engineAfter(rewrite), programs.filter(staysWithin))).some(isFault));
  });
}

test("a failure is cut down to its cause", async () => {
  const runner = engineAfter(FAULTS["a shift that keeps the sign"]);
  const failure = (await tryAll(runner, programs.filter(staysWithin))).findLast(isFault);
  const { source, verdict } = await shrunk(runner, failure);
  assert.equal(verdict.kind, "wrong");
  assert.ok(source.includes(">>>") && source.length < failure.source.length / 2, source);
});
