// The loop compiler against the JavaScript engine. `npm run test:loops` tries many more random programs.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { generateChoices } from "../loops/generator/choices.js";
import { inShares } from "../loops/in-shares.js";
import { onGpu } from "../loops/on-gpu.js";
import { withExpectation } from "../loops/reference/tolerant.js";
import { isFault, minified, randomPrograms, report, staysWithin, take, tally, tryAll } from "../loops/trial.js";
import { ACCEPTED, REFUSED, TRAPS } from "../loops/written/index.js";
import { useBrowser } from "./support/browser.js";

/** Of the random programs that give no cause for a refusal. */
const LEAST_SHARE_ACCEPTED = 0.9;

const assertNone = (failures) => assert.ok(failures.length === 0, failures.map(report).join("\n\n"));

function testResults({ openRunner, forms, random }) {
  test("loops as people and their tools write them are accepted, and right", async (t) => {
    const tried = await tryAll(await openRunner(t), forms(ACCEPTED));
    assertNone(tried.filter(({ verdict }) => verdict.kind !== "right"));
  });

  test("dependent, aliased and overflowing loops are right or refused", async (t) => {
    assertNone((await tryAll(await openRunner(t), forms(TRAPS))).filter(isFault));
  });

  test("random programs are right or refused, and few are refused without cause", async (t) => {
    const tried = await tryAll(await openRunner(t), random());
    assertNone(tried.filter(isFault));
    const { right = 0, refused = 0 } = tally(tried).plain;
    assert.ok(right / (right + refused) >= LEAST_SHARE_ACCEPTED, `${right} were right, and ${refused} refused`);
  });
}

describe("a loop that is split for the CPU's cores", () => {
  testResults({
    openRunner: () => inShares,
    forms: (programs) => programs.flatMap((program) => [program, minified(program)]),
    random: () => take(randomPrograms(1000, staysWithin), 150),
  });

  test("programs whose data choose their arrays are right or refused, and many are right", async () => {
    const programs = Array.from({ length: 1000 }, (_, seed) => generateChoices(seed));
    const tried = await tryAll(inShares, programs.map(withExpectation));
    assertNone(tried.filter(isFault));
    assert.ok(tried.filter(({ verdict }) => verdict.kind === "right").length > programs.length / 3);
  });
});

describe("a loop on the GPU", () => {
  const session = useBrowser();
  const openRunner = async (t) => onGpu(await session.open(t));
  // A shader is slow to compile, so only the random programs are minified too.
  testResults({ openRunner, forms: (programs) => programs, random: () => take(randomPrograms(0), 20) });

  test("a refusal gives the line and the reason", async (t) => {
    const outcomes = await (await openRunner(t))(REFUSED);
    for (const [at, { name, wording }] of REFUSED.entries()) {
      const { code, message } = outcomes[at].error ?? {};
      assert.match(`${code}: ${message}`, wording, `${name} gave ${code}: ${message}`);
    }
  });
});
