import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { buildRelease } from "../src/cli/release.ts";

/** A repository of one commit, in which `script` is the build. */
function repositoryWith(context, script) {
  const root = mkdtempSync(join(tmpdir(), "bench-test-"));
  context.after(() => rmSync(root, { recursive: true }));
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((s) => ["-c", s]);
  const git = (...args) => execFileSync("git", [...settings, ...args], { cwd: root, encoding: "utf8" }).trim();
  mkdirSync(join(root, "scripts"));
  writeFileSync(join(root, "scripts/build.js"), script);
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "--message=release");
  return { root, commit: git("rev-parse", "--short", "HEAD"), store: join(root, "released") };
}

test("the release is built from its commit, not from the working tree, and kept", (context) => {
  const script = 'const fs = require("fs"); fs.mkdirSync("dist"); fs.writeFileSync("dist/crossover.js", "old");';
  const { root, commit, store } = repositoryWith(context, script);
  writeFileSync(join(root, "scripts/build.js"), "process.exit(1)");
  const { dist } = buildRelease(root, commit, store);
  assert.equal(readFileSync(join(dist, "crossover.js"), "utf8"), "old");
  rmSync(join(root, ".git"), { recursive: true });
  assert.deepEqual(buildRelease(root, commit, store), { dist });
});

test("a release that cannot be built gives the reason, and nothing is kept", (context) => {
  const { root, commit, store } = repositoryWith(context, "process.exit(1)");
  assert.match(buildRelease(root, "0123abc", store).missing, /no commit 0123abc.*--released/);
  assert.match(buildRelease(root, commit, store).missing, /did not build/);
  assert.ok(!existsSync(store));
});
