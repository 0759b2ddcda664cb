import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { browserEntries, CPU_TARGETS, nativeEntries, TARGETS } from "../src/plan.ts";
import { chart } from "../src/report/chart.ts";
import { markdown } from "../src/report/markdown.ts";
import { formatRatio, judge } from "../src/report/ratios.ts";
import { summary } from "../src/report/summary.ts";
import { parseRuns } from "../src/results.ts";
import { drawShapes } from "../src/shapes.ts";
import { entryId, shapeTitle, shrink } from "../src/work.ts";

const runs = parseRuns(readFileSync(new URL("invented-v1.json", import.meta.url), "utf8"));

const timed = (median) => ({ median, min: median, max: median, batch: 1 });
const withOutcome = (run, id, outcome) => ({ ...run, outcomes: { ...run.outcomes, [id]: outcome } });

/** Judges the last target for `id`, given its outcome and then its rivals'. A number stands for a time. */
function verdict(id, ...given) {
  const target = TARGETS.findLast(({ subject, against }) => entryId(subject) === id && against !== "luma.gl");
  const outcomes = [target.subject, ...target.rivals].map((entry, i) => [
    entryId(entry),
    typeof given[i] === "number" ? { median: given[i] } : given[i],
  ]);
  return judge(target, Object.fromEntries(outcomes));
}

test("a ratio is against the fastest rival", () => {
  const id = "crossover matmul 512x512x512";
  assert.deepEqual(verdict(id, 2, 9, 3, 8), { ratio: 1.5, rival: "onnx", met: "must" });
  assert.equal(verdict(id, 2, 9, 4, 8).met, "aim");
  assert.equal(verdict(id, 2, 9, 2.5, 8).met, "no");
});

test("less is better in a ratio of times", () => {
  const met = (ms) => verdict("crossover round-trip 2^20 f32", ms, 10).met;
  assert.deepEqual([5, 8, 8.1].map(met), ["aim", "must", "no"]);
});

test("a rival's failure wins us nothing", () => {
  const id = "crossover pairs 2^24 u32";
  assert.equal(verdict(id, 1, 5, { error: "hung" }).met, "unproven");
  assert.equal(verdict(id, 1, 5).met, "unproven");
  assert.equal(verdict(id, 1, 1, { error: "hung" }).met, "no");
  assert.equal(verdict(id, 1, 5, { skipped: "not NVIDIA" }).met, "aim");
  assert.deepEqual(verdict(id, 1), { met: "not measured" });
  assert.deepEqual(verdict(id, { error: "wrong result" }, 5, 5), { met: "failed" });
});

test("ratios round against us", () => {
  assert.deepEqual(
    [formatRatio(0.7999, "share"), formatRatio(1.399, "speed"), formatRatio(1.151, "time"), formatRatio(1.15, "speed")],
    ["79%", "1.39×", "1.16×", "1.15×"],
  );
});

test("a stored run of version 1 gives its tables", () => {
  const lines = markdown(runs).split("\n");
  for (const line of [
    "| Product, 4096³ | cuBLAS | 79% | 88% | 100% | no |",
    "| Product, 4096³ | best browser peer (ONNX Runtime Web) | 1.5× | 1.3× | 2× | must |",
    "| Product, 4096³ | gpu-crossover | 4 | 3.9 to 4.2 | 15 | 34.4 TFLOP/s |",
    "| Product, 512³ | jax-js | failed: a \\| b \\<c\\> |  |  |  |",
    "| Sort, 2^20 keys, u32 | 5.00 | 5.00 | 4.4 | no | 0.0954 |",
    "| Argsort, 2^20 keys, u32 | 12.00 | 12.00 | 13.2 | yes | 0.191 |",
    "| crossover sort 2^20 u32 | 0 | 2 | 0 |",
  ]) {
    assert.ok(lines.includes(line), line);
  }
});

test("rows that are no longer measured are still reported", () => {
  const stored = withOutcome(runs[0], "crossover-batched matmul 512x512x512", timed(0.02));
  assert.match(markdown([stored]), /Product, 512³ \| gpu-crossover, batched \| 0.02 /);
});

test("the chart's marks are at their ratios, and its text stays text", () => {
  const svg = chart(runs);
  const level = Number(svg.match(/class="level" x1="(\d+)"/)[1]);
  const marks = [...svg.matchAll(/class="(?:peer" cx="|cuda" d="M)(\d+)/g)].slice(2);
  assert.deepEqual(
    marks.map(([, x]) => (2 ** ((x - level) / 70)).toFixed(1)),
    ["0.8", "1.5"],
  );
  assert.ok(!svg.includes("<card>"));
});

test("a rehearsal meets no target and mixes with no real run", () => {
  const rehearsal = { ...runs[0], rehearsal: true };
  assert.doesNotMatch(markdown([rehearsal]), /\| (must|aim) \|$/m);
  assert.throws(() => markdown([rehearsal, runs[1]]), /rehearsal/);
  assert.match(markdown([runs[0], runs[0]]), /several runs/);
});

test("a run is found in a log, and other text is refused", () => {
  assert.deepEqual(parseRuns(`[info] a line\n${JSON.stringify(runs[1])}\n`), [runs[1]]);
  assert.throws(() => parseRuns("out of time\n"), /found no run/);
  assert.throws(() => parseRuns('{"version":3}'), /version 3; expected 1 or 2/);
  assert.throws(() => parseRuns('{"version":2,"seeds":[1.5]}'), /a seed is 1.5/);
  assert.throws(() => parseRuns('{"version":1,"outcomes":{"x":{"median":0}}}'), /positive time/);
});

test("the filter picks by id", () => {
  assert.deepEqual(browserEntries("^crossover pairs 2^16").map(entryId), ["crossover pairs 2^16 u32"]);
  assert.equal(browserEntries(/^jax/g).length, 7);
  assert.throws(() => browserEntries("nothing"), /matches no id/);
});

const cpuRun = {
  ...runs[0],
  card: "no GPU",
  processor: "a core",
  outcomes: {
    "cpu-crossover matmul 512x512x512": timed(4),
    "cpu-unrelaxed matmul 512x512x512": timed(8),
    "cpu-released matmul 512x512x512": timed(9),
    "cpu-tfjs matmul 512x512x512": timed(7),
    "cpu-onnx matmul 512x512x512": timed(8),
    "cpu-jax matmul 512x512x512": timed(5),
    "cpu-crossover sort 2^22 equal": timed(2),
    "cpu-released sort 2^22 equal": { skipped: "no history" },
  },
};

test("CPU rows are judged in a table of their own, and have rates in their own units", () => {
  const lines = markdown([cpuRun]).split("\n");
  for (const line of [
    "- WebAssembly on one core of a core: browser Chrome/1",
    "| Product, 512³ | release 7091f14 | 2.25× | 1.6× | 2.2× | aim |",
    "| Product, 512³ | best wasm peer (jax-js) | 1.25× | 1× | 1.4× | must |",
    "| Product, 512³, without relaxed SIMD | release 7091f14 | 1.12× | 1.15× | 1.4× | no |",
    "| Sort, 2^22 keys, equal | release 7091f14 |  | 1× | 1.5× | not measured |",
    "| Product, 512³ | gpu-crossover | 4 | 4 to 4 | 1 | 67.1 GFLOP/s |",
    "| Sort, 2^22 keys, equal | gpu-crossover | 2 | 2 to 2 | 1 | 2100 M keys/s |",
    "| Sort, 2^22 keys, equal | Release 7091f14 | skipped: no history |  |  |  |",
  ]) {
    assert.ok(lines.includes(line), line);
  }
  assert.ok(!lines.includes("## Ratios"));
});

test("a CPU run leaves the GPU's tables and chart as they were", () => {
  const gpuTables = markdown(runs).slice(markdown(runs).indexOf("## Ratios"));
  assert.doesNotMatch(gpuTables, /CPU/);
  assert.ok(markdown([...runs, cpuRun]).includes(gpuTables));
  assert.doesNotMatch(markdown([...runs, cpuRun]), /several runs/);
  assert.match(markdown([cpuRun, cpuRun]), /several runs/);
  assert.equal(chart([cpuRun, runs[0]]), chart([runs[0]]));
});

test("^cpu picks exactly the CPU rows, and none shrinks to nothing", () => {
  const wanted = CPU_TARGETS.flatMap(({ subject, rivals }) => [subject, ...rivals]);
  assert.deepEqual(new Set(browserEntries("^cpu").map(entryId)), new Set(wanted.map(entryId)));
  for (const { work } of wanted) assert.ok(!Object.values(shrink(work)).includes(0));
});

const SCAN_ROW = "crossover-batched scan 2^24 u32";
const scanRuns = [
  withOutcome(runs[0], SCAN_ROW, { ...timed(0.064), usage: { idle: 0, scratch: 4352, created: [0, 0, 0] } }),
  withOutcome(runs[1], "cub scan 2^24 u32", timed(0.048)),
];

test("a scan has a ratio, times, memory and a mark", () => {
  const lines = markdown(scanRuns).split("\n");
  for (const line of [
    "| Exclusive sum, 2^24 u32, batched | CUB | 75% | 70% | 100% | must |",
    "| Exclusive sum, 2^24 u32 | gpu-crossover, batched | 0.064 | 0.064 to 0.064 | 1 | 262 G items/s |",
    "| Exclusive sum, 2^24 u32 | CUB | 0.048 | 0.048 to 0.048 | 1 | 350 G items/s |",
    "| Exclusive sum, 2^24 u32 | 4352 |",
  ]) {
    assert.ok(lines.includes(line), line);
  }
  assert.match(chart(scanRuns), /Exclusive sum.*"cuda"/s);
});

test("a scan that failed, or that lacks one side, is still listed", () => {
  const failed = withOutcome(runs[0], SCAN_ROW, { error: "wrong result" });
  assert.match(markdown([failed]), /Exclusive sum.*\| 100% \| failed \|/);
  for (const run of scanRuns) assert.match(markdown([run]), /Exclusive sum.*\| 100% \| not measured \|/);
});

test("a file with no scan rows gets no word of a scan, and no table for one", () => {
  assert.doesNotMatch(markdown(runs) + chart(runs), /scan|Exclusive sum/i);
  assert.match(markdown(runs), /0\.191 \|\n\nNot measured\.\n\n## Repeated calls/);
});

test("gpu-crossover has one scan row, which a rehearsal shrinks", () => {
  const entries = browserEntries("^crossover.* scan");
  assert.deepEqual(entries.map(entryId), [SCAN_ROW]);
  assert.deepEqual(shrink(entries[0].work), { op: "scan", log2: 14 });
});

test("a seed gives the same 30 shapes every time, within their bounds", () => {
  assert.deepEqual(drawShapes(1).slice(0, 2).map(shapeTitle), ["549×9×23294", "316×227×8968"]);
  assert.notDeepEqual(drawShapes(1), drawShapes(2));
  const shapes = [0, 1, 2, 2 ** 32 - 1].flatMap(drawShapes);
  assert.equal(shapes.length, 120);
  for (const { m, n, k } of shapes) {
    assert.ok(Math.min(m, n, k) >= 2 && Math.max(m, n, k) <= 2 ** 20 && Math.max(m * n, m * k, n * k) <= 2 ** 24);
    assert.ok(2 * m * n * k >= 1e8 && 2 * m * n * k <= 1e11);
  }
});

test("CUDA gets the browser's shapes, and without a list the rows that need no seed", () => {
  const seeds = { seeds: [1], cublasSeeds: [2] };
  const count = (entries, id) => entries.filter(({ contender, work }) => contender === id && work.isDrawn).length;
  const entries = browserEntries("", seeds);
  assert.deepEqual(
    [count(entries, "crossover"), count(entries, "jax"), count(nativeEntries(entries, seeds), "cublas")],
    [60, 30, 60],
  );
  const fixed = readFileSync(new URL("../cuda/main.cu", import.meta.url), "utf8").match(/(?<=^ {4}")cub.*(?=",$)/gm);
  const wanted = nativeEntries(browserEntries(), { seeds: [] }).filter(({ contender }) => contender !== "pytorch");
  assert.deepEqual(fixed, wanted.map(entryId));
});

/** We take 1 ms on every shape. cuBLAS takes 0.4 on the first and 2.5 on the second, and the best peer twice that. */
function drawnRun(peerOfLast) {
  const outcomes = drawShapes(1).flatMap((work, i) => {
    const cublas = [0.4, 2.5][i] ?? 1;
    const times = {
      crossover: timed(1),
      cublas: timed(cublas),
      tfjs: timed(2 * cublas),
      onnx: timed(9),
      jax: i === 29 ? peerOfLast : timed(9),
    };
    return Object.entries(times).map(([contender, outcome]) => [entryId({ contender, work }), outcome]);
  });
  return { ...runs[0], version: 2, seeds: [1], outcomes: Object.fromEntries(outcomes) };
}

test("drawn shapes have a geometric mean and a worst, and the summary names the losses", () => {
  const [run, worst] = [drawnRun({ error: "hung" }), shapeTitle(drawShapes(1)[0])];
  const lines = (markdown([run]) + summary([run])).split("\n");
  for (const line of [
    `| 1 | cuBLAS | 100% | 40%, ${worst} | 29 of 30 | 75% | 100% in the mean | no |`,
    `| 1 | best browser peer | 2× | 0.8×, ${worst} | 29 of 30 | 1.3× | 2× | no |`,
    `- Against cuBLAS, on 30 shapes: 100% in geometric mean. Slower on 1: ${worst} at 40%.`,
    `- Against the best browser peer, on 30 shapes: 2× in geometric mean. Slower on 1: ${worst} at 0.8×. On 1, a rival has no time.`,
  ]) {
    assert.ok(lines.includes(line), line);
  }
});

test("the summary gives each ratio once, against the best of all libraries", () => {
  const times = { crossover: 1, cub: 0.9, luma: 2, "playcanvas-portable": 4, "playcanvas-onesweep": 3 };
  const outcomes = Object.entries(times).map(([id, ms]) => [`${id} pairs 2^20 u32`, timed(ms)]);
  outcomes.push(["crossover cold 2^20 f32", timed(120)], ["bare-device cold 2^20 f32", timed(60)]);
  const rows = summary([{ ...runs[0], outcomes: Object.fromEntries(outcomes) }]).match(/^\| (Sort|Opening).*/gm);
  assert.deepEqual(rows, [
    "| Sort, 2^20 pairs | 1 | 1.05 G keys/s | 90% of CUB | 2× luma.gl |",
    "| Opening and a first sort, 2^20 keys, f32 | 120 | 2× that of a bare requestDevice |",
  ]);
});

test("a loop is held against WGSL, gpu.js and CUB, each with its own goals", () => {
  const times = {
    "crossover loop blur 2048 resident": 1,
    "wgsl loop blur 2048 resident": 0.9,
    "crossover loop saxpy 4194304 round-trip": 10,
    "gpujs loop saxpy 4194304 round-trip": 19,
    "crossover loop blur 2048 round-trip": 10,
    "gpujs loop blur 2048 round-trip": 19,
    "crossover loop sum 16777216 resident": 0.02,
    "cub loop sum 16777216 resident": 0.02,
  };
  const run = { ...runs[0], outcomes: Object.fromEntries(Object.entries(times).map(([id, ms]) => [id, timed(ms)])) };
  const lines = (markdown([run]) + summary([run])).split("\n");
  for (const line of [
    "| Loop: blur, 2048² | hand-written WGSL | 90% | 85% | 100% | must |",
    "| Loop's round trip: saxpy of 2^22 | gpu.js | 1.9× | 2× | 3× | no |",
    "| Loop's round trip: blur, 2048² | gpu.js | 1.9× | 1.3× | 2× | must |",
    "| Loop: sum of 2^24 | CUB | 100% | 70% | 100% | aim |",
    "| Loop: sum of 2^24 | 0.02 |  | 100% of CUB |  |",
    "| Loop's round trip: saxpy of 2^22 | 10 | 1.9× gpu.js |",
  ]) {
    assert.ok(lines.includes(line), line);
  }
  assert.doesNotMatch(markdown(runs) + summary(runs) + chart(runs), /loop|compiled/i);
});
