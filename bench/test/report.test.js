import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { browserEntries, CPU_TARGETS, TARGETS } from "../src/plan.ts";
import { chart } from "../src/report/chart.ts";
import { markdown } from "../src/report/markdown.ts";
import { formatRatio, judge } from "../src/report/ratios.ts";
import { parseRuns } from "../src/results.ts";
import { entryId, shrink } from "../src/work.ts";

const runs = parseRuns(readFileSync(new URL("invented-v1.json", import.meta.url), "utf8"));

/** Judges the last target for `id`, given its outcome and then its rivals'. A number stands for a time. */
function verdict(id, ...given) {
  const target = TARGETS.findLast(({ subject }) => entryId(subject) === id);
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
  assert.equal(verdict(id, 2, 9, 2.7, 8).met, "no");
});

test("less is better in a ratio of times", () => {
  const met = (ms) => verdict("crossover round-trip 2^20 f32", ms, 10).met;
  assert.deepEqual([7, 11.5, 11.6].map(met), ["aim", "must", "no"]);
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
    "| Product, 4096³ | cuBLAS | 79% | 80% | 95% | no |",
    "| Product, 4096³ | best browser peer (ONNX Runtime Web) | 1.5× | 1.4× | 2× | must |",
    "| Product, 4096³ | gpu-crossover | 4 | 3.9 to 4.2 | 15 | 34.4 TFLOP/s |",
    "| Product, 512³ | jax-js | failed: a \\| b \\<c\\> |  |  |  |",
    "| Sort, 2^20 keys, u32 | 5.00 | 5.00 | 4.4 | no | 0.0954 |",
    "| Argsort, 2^20 keys, u32 | 12.00 | 12.00 | 13.2 | yes | 0.191 |",
    "| crossover sort 2^20 u32 | 0 | 2 | 0 |",
  ]) {
    assert.ok(lines.includes(line), line);
  }
});

test("the chart's bars are in proportion to speed, and its text stays text", () => {
  const svg = chart(runs);
  const bars = [...svg.matchAll(/<rect class="(ours|peer|cuda)".*? width="(\d+)"/g)].map((bar) => bar.slice(1).join());
  assert.deepEqual(bars, ["cuda,180", "ours,144", "peer,96", "peer,58", "peer,29"]);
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
  assert.throws(() => parseRuns('{"version":2}'), /version 2; expected 1/);
  assert.throws(() => parseRuns('{"version":1,"outcomes":{"x":{"median":0}}}'), /positive time/);
});

test("the filter picks by id", () => {
  assert.deepEqual(browserEntries("^crossover pairs 2^16").map(entryId), ["crossover pairs 2^16 u32"]);
  assert.equal(browserEntries(/^jax/g).length, 7);
  assert.throws(() => browserEntries("nothing"), /matches no id/);
});

const timed = (median) => ({ median, min: median, max: median, batch: 1 });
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
const withOutcome = (run, id, outcome) => ({ ...run, outcomes: { ...run.outcomes, [id]: outcome } });
const scanRuns = [
  withOutcome(runs[0], SCAN_ROW, { ...timed(0.064), usage: { idle: 0, scratch: 4352, created: [0, 0, 0] } }),
  withOutcome(runs[1], "cub scan 2^24 u32", timed(0.048)),
];

test("a scan has a ratio, times, memory and bars", () => {
  const lines = markdown(scanRuns).split("\n");
  for (const line of [
    "| Exclusive sum, 2^24 u32, batched | CUB | 75% | 70% | 100% | must |",
    "| Exclusive sum, 2^24 u32 | gpu-crossover, batched | 0.064 | 0.064 to 0.064 | 1 | 262 G items/s |",
    "| Exclusive sum, 2^24 u32 | CUB | 0.048 | 0.048 to 0.048 | 1 | 350 G items/s |",
    "| Exclusive sum, 2^24 u32 | 4352 |",
  ]) {
    assert.ok(lines.includes(line), line);
  }
  assert.match(chart(scanRuns), /sorts and a scan on.*Exclusive sum.*"cuda".*width="180".*"ours".*width="135"/s);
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

test("the browser has one scan row, which a rehearsal shrinks", () => {
  const entries = browserEntries("scan");
  assert.deepEqual(entries.map(entryId), [SCAN_ROW]);
  assert.deepEqual(shrink(entries[0].work), { op: "scan", log2: 14 });
});
