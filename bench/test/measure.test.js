import assert from "node:assert/strict";
import { test } from "node:test";
import { copyOf, LOOP_JOBS, writtenOf } from "../src/page/loops.ts";
import { measure } from "../src/page/measure.ts";
import { Supervisor } from "../src/page/supervisor.ts";
import { FULL, time } from "../src/page/timing.ts";
import { EXAMPLES, loop, product, scan, shrink, sort } from "../src/work.ts";
import { exclusiveSum, multiply } from "./reference.js";

const BRIEF = { batchMs: 0.01, samples: 1 };

test("batches last about 100 ms, whatever stalls first, and the median ignores a slow one", async () => {
  let clock = 0;
  let batches = 0;
  const run = async (calls) => {
    batches++;
    clock += calls * 0.05 + (batches === 1 || batches === 8 ? 500 : 0);
  };
  assert.deepEqual(await time(run, FULL, () => clock), { median: 0.05, min: 0.05, max: 0.3, batch: 2000 });
});

test("one that needs a second a call gets few calls", async () => {
  let clock = 0;
  const run = async (calls) => {
    clock += 1000 * calls;
  };
  assert.equal((await time(run, FULL, () => clock)).median, 1000);
  assert.equal(clock, 5000);
});

/** A product that stops working after that many batches. */
function multiplier(workingBatches) {
  return {
    async product(work) {
      let operands;
      let c = new Float32Array(work.m * work.n);
      let batches = 0;
      return {
        load(...given) {
          operands = given;
        },
        async run() {
          if (batches++ < workingBatches) c = multiply(work, ...operands);
        },
        read: async () => c,
        dispose() {},
      };
    },
  };
}

test("a stale product gets no time, whether it stops before the check or after", async () => {
  assert.ok((await measure(multiplier(Number.POSITIVE_INFINITY), product(4), BRIEF)).median > 0);
  await assert.rejects(measure(multiplier(0), product(4), BRIEF), /wrong result/);
  await assert.rejects(measure(multiplier(1), product(4), BRIEF), /wrong result/);
});

test("a wrong sort is never timed, and is still disposed of", async () => {
  const events = [];
  const idle = {
    sort: async (_, keys) => ({
      run: async () => events.push("run"),
      readKeys: async () => keys,
      dispose: () => events.push("dispose"),
    }),
  };
  await assert.rejects(measure(idle, sort("sort", 8), BRIEF), /wrong result/);
  assert.deepEqual(events, ["run", "dispose"]);
});

test("a sort that goes wrong while it is timed gets no time", async () => {
  let batches = 0;
  const fading = {
    sort: async (_, keys) => ({
      run: async () => batches++,
      readKeys: async () => (batches === 1 ? keys.toSorted() : keys.slice().fill(0)),
      dispose() {},
    }),
  };
  await assert.rejects(measure(fading, sort("sort", 8), BRIEF), /wrong result/);
  assert.ok(batches > 1);
});

/** A scan that writes its output in only those batches. */
function scanner(worksIn) {
  return {
    async scan(input) {
      const out = new Uint32Array(input.length);
      let batches = 0;
      return {
        run: async () => worksIn(batches++) && out.set(exclusiveSum(input)),
        clear: () => out.fill(0),
        read: async () => out.slice(),
        dispose() {},
      };
    },
  };
}

test("a scan gets a time only if it is right both before and while it is timed", async () => {
  const measureScan = (worksIn) => measure(scanner(worksIn), scan(8), BRIEF);
  const [always, onlyBefore, onlyWhile] = [() => true, (batch) => batch === 0, (batch) => batch > 0];
  assert.ok((await measureScan(always)).median > 0);
  await assert.rejects(measureScan(onlyBefore), /wrong result/);
  await assert.rejects(measureScan(onlyWhile), /wrong result/);
  await assert.rejects(measure({ sort() {} }, scan(8), BRIEF), /has no scan/);
});

/** Runs a loop as JavaScript, and lets `spoil` at the last array that it wrote in each check. */
function looper(spoil) {
  return {
    async loop(work, given) {
      let [own, checks] = [copyOf(given), 0];
      return {
        run: async () => LOOP_JOBS[work.name].run(...own),
        reset() {
          own = copyOf(given);
        },
        async read() {
          spoil(writtenOf(work, own).at(-1), checks++);
          return writtenOf(work, own);
        },
        dispose() {},
      };
    },
  };
}

test("a loop gets a time only if it is right both before and after", async () => {
  for (const name of [...EXAMPLES, "sum"]) {
    const measureLoop = (spoil) => measure(looper(spoil), shrink(loop(name)), BRIEF);
    assert.ok((await measureLoop(() => {})).median > 0);
    for (const spoilt of [0, 1]) {
      await assert.rejects(
        measureLoop((array, check) => check === spoilt && array.fill(0, array.length >> 1)),
        /wrong result/,
        name,
      );
    }
  }
});

test("a contender that hangs is stopped, and the next one runs", async () => {
  const workers = [];
  const startWorker = () => {
    const worker = {
      postMessage: ({ contender }) => contender !== "jax" && worker.onmessage({ data: { median: 1 } }),
      terminate: () => Object.assign(worker, { stopped: true }),
    };
    workers.push(worker);
    return worker;
  };
  const supervisor = new Supervisor(startWorker, 0.001);
  const outcomes = [];
  for (const contender of ["jax", "jax", "jax", "tfjs", "tfjs"]) outcomes.push(await supervisor.ask({ contender }));
  const late = { error: "no answer in 0.001 s" };
  assert.deepEqual(outcomes, [late, late, { error: "not run, after 2 time-outs" }, { median: 1 }, { median: 1 }]);
  assert.deepEqual(
    workers.map(({ stopped }) => stopped),
    [true, true, undefined],
  );
});
