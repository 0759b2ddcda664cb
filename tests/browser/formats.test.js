// Permalinks and results files: their fixtures, and random input. These run on the source, with no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { marked } from "marked";
import { fixture } from "./support/element.js";
import { importSource } from "./support/source.js";

const {
  BadResults,
  defaults,
  KEYS,
  Language,
  nameOf,
  pack,
  readLink,
  readSaved,
  readSettings,
  toMarkdown,
  unpack,
  writeLink,
  writeSaved,
} = await importSource(
  "element/settings",
  "page/links",
  "results/markdown",
  "results/pack",
  "results/saved",
  "results/unpack",
  "words/language",
);

const RUNS = { seed: 1, numRuns: Number(process.env.FUZZ_CASES ?? 2000) };
const RESULTS = await fixture("results-v1.json");
const LOOP_RESULTS = await fixture("results-v2.json");

function follow(query) {
  const attributes = new Map(readLink(query).attributes);
  return readSettings((name) => attributes.get(name) ?? null);
}
const query = (settings) => new URL(writeLink("http://localhost/", settings)).search;

test("links of version 1 keep their meaning", () => {
  for (const [link, settings] of [
    [
      "?v=1&job=sort&size=1000&seed=7&keys=i32&distribution=few",
      { ...defaults("sort"), size: 1000, seed: 7, keys: "i32", distribution: "few" },
    ],
    [
      "?v=1&job=matmul&size=64&seed=0&m=3&k=5&alpha=-0.5&beta=2&transpose-a=true&padded=true",
      { ...defaults("matmul"), size: 64, seed: 0, m: 3, k: 5, alpha: -0.5, beta: 2, transposeA: true, padded: true },
    ],
  ]) {
    assert.deepEqual(follow(link), { settings, mistakes: [] });
    assert.equal(query(settings), link.replace("v=1", "v=2"));
  }
});

test("any link gives settings within their limits, which link back to themselves", () => {
  const name = fc.constantFrom(...KEYS.map(nameOf), "v", "autorun", "onclick", "__proto__");
  const words = fc.constantFrom(
    "sort",
    "matmul",
    "custom",
    "true",
    "false",
    "",
    "few",
    "u32",
    "1",
    "-0",
    "0x10",
    "Infinity",
  );
  const value = fc.oneof(
    words,
    fc.string({ unit: "binary" }),
    fc.integer({ min: -5, max: 5000 }).map(String),
    fc.double().map(String),
  );
  const property = fc.property(fc.array(fc.tuple(name, value)), (pairs) => {
    const link = `?${new URLSearchParams(pairs)}`;
    assert.ok(readLink(link).attributes.every(([key]) => !["autorun", "onclick", "__proto__"].includes(key)));
    const { settings } = follow(link);
    assert.ok(
      Number.isInteger(settings.size) &&
        settings.size >= 1 &&
        settings.size <= (settings.job === "matmul" ? 4096 : 2 ** 24),
    );
    assert.ok(Number.isInteger(settings.seed) && settings.seed >= 0 && Math.abs(settings.alpha) <= 1e6);
    const again = follow(query(settings));
    assert.deepEqual([again.mistakes, query(again.settings)], [[], query(settings)]);
  });
  fc.assert(property, RUNS);
});

test("a results file of version 1 opens, and is written back the same as version 2", () => {
  const saved = readSaved(RESULTS);
  assert.equal(saved.sweeps[0].crossovers[1].from, 40960.5);
  assert.deepEqual(JSON.parse(writeSaved(saved)), { ...JSON.parse(RESULTS), version: 2 });
});

test("a results file of version 2 opens with its loop, and is written back the same", () => {
  const saved = readSaved(LOOP_RESULTS);
  assert.deepEqual(JSON.parse(writeSaved(saved)), JSON.parse(LOOP_RESULTS));
  assert.throws(() => readSaved(LOOP_RESULTS.replace('"version": 2', '"version": "2"')), { found: '"2"' });
  const markdown = toMarkdown(saved, new Language("en"));
  assert.match(markdown, /\\<i\\>Halve\\<\/i\\> · 1,024 cells · Seed 1/);
  assert.match(markdown, /Greatest error.*Content-Security-Policy forbids.*within 1e-4 /s);
  // The source has a fence of its own in a comment.
  assert.deepEqual(
    marked.lexer(markdown).flatMap(({ type, text }) => (type === "code" ? `${text}\n` : [])),
    [saved.report.source],
  );
});

test("a link carries a loop in its fragment, and never a src", async () => {
  const { source } = JSON.parse(LOOP_RESULTS).report;
  const language = new Language("en");
  const { search, hash } = new URL(writeLink("http://localhost/", defaults("custom"), [["code", await pack(source)]]));
  assert.equal(search, "?v=2&job=custom&size=16384&seed=1");
  const attributes = new Map(readLink(`${search}&src=a.js`, `${hash}&src=a.js`).attributes);
  assert.deepEqual([...attributes.keys()], ["job", "size", "seed", "code"]);
  assert.equal(await unpack(attributes.get("code"), language), source);
  assert.equal(await unpack("09dXeNrb9bSjjQsA", language), "// 半分\n");

  await assert.rejects(unpack(attributes.get("code").slice(0, 40), language), /damaged/);
  await assert.rejects(unpack("<>", language), /damaged/);
  assert.equal((await unpack(await pack("x".repeat(50_000)), language)).length, 50_000);
  await assert.rejects(unpack(await pack("x".repeat(50_001)), language), /limit of 50,000 bytes/);
});

/** The fixture's file after `change`, saved and opened again, as Markdown. */
function told(change) {
  const saved = readSaved(RESULTS);
  change(saved, saved.sweeps[0]);
  return toMarkdown(readSaved(writeSaved(saved)), new Language("en"));
}

function skip(report, ids, cause, more = {}) {
  report.results = report.results.filter(({ id }) => !ids.includes(id));
  report.skipped = report.skipped.filter(({ id }) => !ids.includes(id));
  report.skipped.push(...ids.map((id) => ({ id, cause, reason: "why", ...more })));
}
const [CPUS, GPUS] = [
  ["cpu", "cpu-all-cores", "javascript"],
  ["gpu-cold", "gpu-round-trip", "gpu-resident"],
];

test("an answer says what it rests on, and why it goes no further", () => {
  assert.doesNotMatch(
    told(() => {}),
    /estimate|Beyond|cut short|failed at|no model|Try a/,
  );
  const carried = told((_, sweep) => {
    skip(sweep.reports.at(-1), CPUS, "slow", { predictedMs: 3500 });
    sweep.crossovers[0].estimatedFrom = 65536;
  });
  assert.match(carried, /From 65,536 keys the CPU was too slow to run, so its time there is an estimate/);
  assert.match(carried, /\| 65,536 keys \| 3\.5 s, estimated/);
  for (const [ids, cause, wording] of [
    [GPUS, "slow", /never wins, up to [\d,]+ keys\. Beyond that, the GPU was too slow/],
    [GPUS, "too-large", /Beyond that, the arrays are past/],
    [CPUS, "slow", /Beyond that, the CPU was too slow/],
    [GPUS, "failed", /GPU, cold · GPU, round trip · GPU, resident: failed at 65,536 keys \(why\)/],
  ]) {
    const markdown = told((_, sweep) => {
      skip(sweep.reports.at(-1), ids, cause);
      sweep.crossovers[0].to = sweep.reports.at(-2).size;
    });
    assert.match(markdown, wording);
  }
});

test("a run with one side skipped says what to try", () => {
  for (const [ids, cause, wording] of [
    [GPUS, "slow", /no verdict\. Try a smaller size, or Find/],
    [GPUS, "too-large", /past the GPU's limit, so there is no verdict/],
    [GPUS, "failed", /Press Run to try again/],
    [CPUS, "slow", /The CPU would take about 4 s a run/],
  ]) {
    assert.match(
      told(({ report }) => skip(report, ids, cause, { predictedMs: 4000 })),
      wording,
    );
  }
});

test("a name that the browser hides or shortens is told as that", () => {
  const naming = (adapter) => told(({ report }) => Object.assign(report.device, { adapter }));
  assert.match(naming("unnamed adapter"), /Adapter: not named by the browser/);
  assert.match(naming("apple"), /Adapter: apple \(the browser gives no model\)/);
});

test("a range is in the unit of its median", () => {
  const markdown = told(({ report }, sweep) => {
    for (const { results } of [report, sweep.reports[0]])
      Object.assign(results[0], { minMs: 0.588, medianMs: 1.24, maxMs: 1.94 });
  });
  assert.match(markdown, /CPU, one core \| 1\.24 ms \(0\.588–1\.94 ms, 5 samples\)/);
  assert.match(markdown, /256 keys \| 1\.24 ms \(0\.588–1\.94 ms\)/);
});

test("a report of 64-bit keys is saved, opened and told", () => {
  for (const keys of ["f64", "i64", "u64"]) {
    const markdown = told(({ report }) =>
      Object.assign(report, { ownData: true, workload: { ...report.workload, keys } }),
    );
    assert.match(markdown, new RegExp(`65,536 keys · ${keys} · Your data`));
  }
});

for (const [version, results] of [
  [1, RESULTS],
  [2, LOOP_RESULTS],
]) {
  test(`a damaged results file of version ${version} is refused by field, or opens and stays text`, () => {
    const places = (value, path = []) =>
      typeof value === "object"
        ? Object.keys(value).flatMap((key) => [[...path, key], ...places(value[key], [...path, key])])
        : [];
    const damage = fc.oneof(
      fc.jsonValue(),
      fc.constantFrom(undefined, 0, 1e-300, 1e20, "constructor", "<script>\n| [a](b) `"),
    );
    const property = fc.property(
      fc.constantFrom(...places(JSON.parse(results))),
      damage,
      fc.constantFrom("en", "ja"),
      (path, value, code) => {
        const file = JSON.parse(results);
        path.slice(0, -1).reduce((part, key) => part[key], file)[path.at(-1)] = value;
        let saved;
        try {
          saved = readSaved(JSON.stringify(file));
        } catch (problem) {
          assert.ok(problem instanceof BadResults && problem.path.startsWith(path[0]), problem);
          return;
        }
        const blocks = marked.lexer(toMarkdown(saved, new Language(code)));
        const prose = blocks.map(({ type, raw }) => (type === "code" ? "" : raw)).join("");
        assert.doesNotMatch(prose.replaceAll(/\\./g, ""), /[<>[\]`]|undefined|NaN/);
      },
    );
    fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 2 });
    for (const text of ["", "null", "[]", results.slice(0, 500)]) assert.throws(() => readSaved(text), BadResults);
  });
}
