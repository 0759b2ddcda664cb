import assert from "node:assert/strict";
import { test } from "node:test";
import { untimed } from "../src/page/contender.ts";
import { interleave } from "../src/page/interleave.ts";
import { takeTurns } from "../src/page/turns.ts";
import { sort } from "../src/work.ts";

const METHOD = { batchMs: 0.01, samples: 3 };
const entries = (...contenders) => contenders.map((contender) => ({ contender, work: sort("sort", 8) }));

/** Plays scripted samples. An object in place of a time is that turn's answer. */
async function play(scripts) {
  const turns = { begin: "", sample: "", end: "" };
  const taken = {};
  let busy = false;
  const outcomes = await interleave(entries(...Object.keys(scripts)), METHOD, async ({ contender, step }) => {
    assert.ok(!busy, "two contenders ran at once");
    busy = true;
    await new Promise(setImmediate);
    busy = false;
    turns[step] += contender;
    taken[contender] = (taken[contender] ?? 0) + (step === "sample");
    const times = scripts[contender].slice(0, taken[contender]);
    return typeof times.at(-1) === "object" ? times.at(-1) : { batch: 5, times };
  });
  return { turns, outcomes };
}

test("contenders take turns, one at a time and each first in turn, and their samples are merged", async () => {
  const { turns, outcomes } = await play({ a: [10, 9, 100], b: [2, 3, 1], c: [4, 4, 4.00001] });
  assert.deepEqual(turns, { begin: "abc", sample: "bcacababc", end: "bca" });
  assert.deepEqual(outcomes, [
    { median: 10, min: 9, max: 100, batch: 5 },
    { median: 2, min: 1, max: 3, batch: 5 },
    { median: 4, min: 4, max: 4, batch: 5 },
  ]);
});

test("one that fails or is skipped drops out with no time, and the rest go on", async () => {
  const { turns, outcomes } = await play({ a: [1, { error: "hung" }], b: [{ skipped: "no build" }], c: [1, 2, 3] });
  assert.deepEqual(turns, { begin: "abc", sample: "bcacac", end: "c" });
  assert.deepEqual(outcomes, [{ error: "hung" }, { skipped: "no build" }, { median: 2, min: 1, max: 3, batch: 5 }]);
});

/** Interleaves a sort whose result is right for that many reads. */
async function race(goodReads) {
  const events = [];
  let reads = 0;
  const take = takeTurns({
    async sort(_, keys) {
      events.push("open");
      return {
        run: () => new Promise((resolve) => setTimeout(resolve, 1)),
        async readKeys() {
          events.push("check");
          return reads++ < goodReads ? keys.toSorted() : keys;
        },
        dispose: () => events.push("dispose"),
      };
    },
  });
  const [outcome] = await interleave(entries("a"), METHOD, (turn) => take(turn).catch(untimed));
  return { events, outcome };
}

test("inputs are made once, and checked before the first round and after the last", async () => {
  const { events, outcome } = await race(2);
  assert.deepEqual(events, ["open", "check", "check", "dispose"]);
  assert.ok(outcome.median > 0);
});

test("a result that is wrong at either check gets no time, and is still disposed of", async () => {
  for (const goodReads of [0, 1]) {
    const { events, outcome } = await race(goodReads);
    assert.match(outcome.error, /wrong result/);
    assert.equal(events.at(-1), "dispose");
  }
});
