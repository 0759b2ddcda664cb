// Builds an earlier commit of the library, once, for the CPU rows to race.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export type Release = { dist: string } | { missing: string };

/** Keeps the build in a folder under `store`. */
export function buildRelease(repository: string, commit: string, store: string): Release {
  const dist = join(store, commit);
  if (existsSync(dist)) return { dist };
  if (spawnSync("git", ["cat-file", "-e", `${commit}^{commit}`], { cwd: repository }).status !== 0) {
    return { missing: `git has no commit ${commit} here; give a build of it with --released` };
  }

  // Outside the repository, or Cargo would add the flags of today's .cargo/config.toml to the release's own.
  const source = mkdtempSync(join(tmpdir(), "gpu-crossover-release-"));
  const env = { ...process.env, CARGO_TARGET_DIR: join(source, "target") };
  const run = (cwd: string, program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd, env, stdio: ["ignore", 2, 2] });
  try {
    run(repository, "git", "archive", "--output", join(source, "source.tar"), commit);
    run(source, "tar", "-xf", "source.tar");
    run(source, process.execPath, "scripts/build.js");
    // Renamed into place, so that an interrupted copy is never taken for a build.
    cpSync(join(source, "dist"), `${dist}.partial`, { recursive: true });
    renameSync(`${dist}.partial`, dist);
    return { dist };
  } catch (error) {
    return { missing: `commit ${commit} did not build: ${(error as Error).message}` };
  } finally {
    rmSync(source, { recursive: true, force: true });
  }
}
