// `compare` and `sweep` of a custom job, as the library exports them.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";

const SAXPY = `{
  name: "saxpy",
  run(a, x, y) {
    for (let i = 0; i < x.length; i++) y[i] += a * x[i];
  },
  inputs: (n, random) => [2, new Float32Array(n).map(random), new Float32Array(n).map(random)],
}`;

/** Runs `body(tools)` in a new page that reports `cores`. `tools` has the library and `saxpy`. */
async function inPage(session, t, cores, body) {
  const page = await session.open(t);
  return page.evaluate(`(async () => {
    Object.defineProperty(navigator, "hardwareConcurrency", { value: ${cores} });
    const tools = { ...(await import("/dist/crossover.js")), saxpy: ${SAXPY} };
    return (${body})(tools);
  })()`);
}

const verdicts = ({ results }) => Object.fromEntries(results.map(({ id, correct }) => [id, correct]));
const GPU = ["gpu-cold", "gpu-round-trip", "gpu-resident"];
const all = (ids, correct) => Object.fromEntries(ids.map((id) => [id, correct]));

describe("with WebGPU", () => {
  const session = useBrowser();

  test("a loop that works in place is raced by five contenders, and its inputs stay as they were", async (t) => {
    const { report, before, after, partial } = await inPage(session, t, 2, async ({ compare, saxpy }) => {
      const seen = {};
      let kept;
      const inputs = (n, random) => {
        const made = saxpy.inputs(n, random);
        if (n === 1000) [kept, seen.before] = [made[2], [...made[2]]];
        return made;
      };
      const onProgress = ({ partial }) => Object.assign(seen, { partial });
      const report = await compare({ job: { ...saxpy, inputs, unit: "pairs" }, size: 1000, seed: 7, onProgress });
      return { ...seen, report, after: [...kept] };
    });
    assert.deepEqual(verdicts(report), all(["javascript", "cpu-all-cores", ...GPU], true));
    const { job, name, unit, tolerance, outliers, size, seed } = report;
    assert.deepEqual(
      [job, name, unit, tolerance, outliers, size, seed],
      ["custom", "saxpy", "pairs", 1e-4, 0, 1000, 7],
    );
    for (const { medianMs, rate } of report.results) assert.ok(medianMs > 0 && rate === 1e6 / medianMs);
    assert.match(report.shaders["gpu-resident"][0].wgsl, /@compute/);
    assert.ok(report.breakdown.uploadMs > 0 && report.breakdown.readBackMs > 0);
    assert.equal(partial.name, "saxpy");
    assert.deepEqual(after, before);
  });

  test("a GPU that runs no kernels is wrong, unless the job allows as many outliers", async (t) => {
    const [strict, lenient] = await inPage(session, t, 1, async ({ sweep }) => {
      GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};
      const job = {
        name: "a quarter",
        run(x) {
          for (let i = 0; i < x.length; i++) x[i] *= 2;
        },
        inputs: (n) => [new Float32Array(n).fill(1, 0, n / 4)],
      };
      const race = async (job) => (await sweep({ job, maxSize: 16 })).reports[0];
      return [await race(job), await race({ ...job, outliers: 0.25 })];
    });
    assert.deepEqual(verdicts(strict), { javascript: true, ...all(GPU, false) });
    assert.deepEqual(verdicts(lenient), all(["javascript", ...GPU], true));
    const { error, outliers, speedup } = strict.results.at(-1);
    assert.deepEqual([error, outliers, speedup], [0.5, 0.25, undefined]);
  });

  test("an index that only the data puts out of range ends the race with its line", async (t) => {
    const refusal = await inPage(session, t, 1, ({ sweep }) => {
      const run = (x, at, out) => {
        for (let i = 0; i < out.length; i++) out[i] = x[at[i]];
      };
      const inputs = (n) => [new Float32Array(n), new Uint32Array(n).fill(n), new Float32Array(n)];
      return sweep({ job: { name: "stray", run, inputs }, maxSize: 16 }).catch(
        ({ code, message }) => `${code}: ${message}`,
      );
    });
    assert.match(refusal, /^invalid-argument: line 2: .*index/);
  });

  test("a sweep keeps to the job's sizes", async (t) => {
    const { job, name, reports, crossovers } = await inPage(session, t, 1, ({ sweep, saxpy }) =>
      sweep({ job: { ...saxpy, sizes: [10, 12] } }),
    );
    assert.deepEqual([job, name, crossovers.length], ["custom", "saxpy", 3]);
    assert.deepEqual([reports[0].size, reports.at(-1).size], [10, 12]);
    assert.ok(reports.every((report) => report.name === "saxpy" && report.results.every(({ correct }) => correct)));
  });
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");

  test("the seed decides the inputs", async (t) => {
    const [first, again, other] = await inPage(session, t, 1, async ({ compare, saxpy }) => {
      const drawn = [];
      const inputs = (_, random) => {
        drawn.push([random(), random()]);
        throw new Error();
      };
      for (const seed of [1, undefined, 2]) await compare({ job: { ...saxpy, inputs }, size: 1, seed }).catch(() => {});
      return drawn;
    });
    assert.deepEqual(first, again);
    assert.notDeepEqual(first, other);
    assert.ok([...first, ...other].every((number) => number >= 0 && number < 1));
  });

  test("a bad job is refused by name", async (t) => {
    const refusals = await inPage(session, t, 1, async ({ compare, saxpy }) => {
      const x = new Float32Array(8);
      const runningSum = (_, x) => {
        for (let i = 1; i < x.length; i++) x[i] += x[i - 1];
      };
      const changes = [
        [{ name: "" }],
        [{ run: "x => x" }],
        [{ sizes: [8, 4] }],
        [{ tolerance: Number.NaN }],
        [{ tolerence: 1 }],
        [{ inputs: () => x }],
        [{ inputs: () => [2, x, new Float64Array(8)] }],
        [{ inputs: () => [2, x, x.subarray(4)] }],
        [{ inputs: (n) => n.missing() }],
        [{ run: runningSum }],
        [{}, { size: -1 }],
        [{}, { keys: "u32" }],
        [{ inputs: (n) => [2, new Float32Array(n * n), new Float32Array(n * n)] }, { size: 1e6 }],
      ];
      const refusals = [];
      for (const [change, options] of changes) {
        const refusal = await compare({ job: { ...saxpy, ...change }, size: 8, ...options }).catch((error) => error);
        refusals.push(`${refusal.code}: ${refusal.message}`);
      }
      return refusals;
    });
    [
      /^invalid-argument: job's name is ""; expected a text of 1 to 100/,
      /^invalid-argument: job's run is "x => x"; expected a function/,
      /^invalid-argument: job's sizes is \[8, 4\]; expected the least and the greatest/,
      /^invalid-argument: job's tolerance is NaN; expected a number from 0/,
      /^invalid-argument: job has the field "tolerence"; expected name, run/,
      /^invalid-argument: inputs\(8\) is of type Float32Array; expected an array/,
      /^invalid-argument: inputs\(8\)\[2\] is of type Float64Array; expected a number/,
      /^invalid-argument: inputs\(8\)\[1\] and \[2\] overlap/,
      /^invalid-argument: inputs\(8\) threw TypeError: .*missing/,
      /^compile: line 2: /,
      /^invalid-argument: size is -1/,
      /^invalid-argument: .*keys/,
      /^too-large: at size 1000000, .*67108864/,
    ].forEach((expected, at) => void assert.match(refusals[at], expected));
  });
});
