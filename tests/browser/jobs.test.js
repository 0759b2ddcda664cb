// A job is its descriptor, its baseline and its words. These run on the source, with no browser.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { importSource } from "./support/source.js";

const { JOBS, Language, ladderWords } = await importSource("jobs/index", "words/ladder/index", "words/language");

/** In library/ and lab/, "sort" is an operation. */
const EXEMPT = /^(jobs|library|lab)\b/;
/** A loop is another kind of job, with reports of another type, which code must tell from these. */
const NAME = `(${Object.keys(JOBS).join("|")})`;
/** Any string that is a job's name, however it is then compared, and any member but the call `array.sort()`. */
const NAMES_A_JOB = new RegExp(`["'\`]${NAME}["'\`]|\\.${NAME}\\b(?!\\()`);

test("no file outside the descriptors names a built-in job", () => {
  const www = join(root, "www");
  const files = readdirSync(www, { recursive: true }).filter((file) => file.endsWith(".ts") && !EXEMPT.test(file));
  assert.ok(files.length > 0);
  const found = files.flatMap((file) =>
    readFileSync(join(www, file), "utf8")
      .split("\n")
      .flatMap((line, index) => (NAMES_A_JOB.test(line) ? `${file}:${index + 1}: ${line.trim()}` : [])),
  );
  assert.deepEqual(found, []);
});

test("each language has words for every job's rungs and inputs", () => {
  for (const { code, words } of [new Language("en"), new Language("ja")]) {
    for (const [job, { rungs, own }] of Object.entries(JOBS)) {
      const where = `${job} in ${code}`;
      assert.deepEqual(Object.keys(ladderWords({ code }).rungs[job]), rungs, where);
      for (const id of rungs) assert.ok(words.contenders[id], `${id} of ${where}`);
      assert.equal(words.jobs[job].inputs.length, own.examples.length, where);
    }
  }
});
