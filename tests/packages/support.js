import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import { root } from "../../scripts/shell.js";

/** Builds outside the checkout share its target folder, so that dependencies compile once. */
export const target = process.env.CARGO_TARGET_DIR ?? join(root, "target");
// As in a user's shell: `npm test` would otherwise pass on its own project.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(command|package|lifecycle|config_(local_)?prefix)/.test(name),
);
const env = {
  ...Object.fromEntries(inherited),
  CARGO_TARGET_DIR: target,
  NEXT_TELEMETRY_DISABLED: "1",
  ASTRO_TELEMETRY_DISABLED: "1",
  ASTRO_DISABLE_UPDATE_CHECK: "true",
  // Trunk takes only "true" or "false".
  NO_COLOR: "true",
};

const scratch = mkdtempSync(join(tmpdir(), "gpu-crossover-"));
after(() => rmSync(scratch, { recursive: true, force: true }));

/** Gives what the command printed. */
export async function run(cwd, program, ...args) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1 << 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}

/** Starts a project's server on a free port, until test `t` ends. Gives its origin, once it has printed that. */
export function listening(t, cwd, tool, ...args) {
  const server = spawn("npx", [tool, ...args, "--port", "0"], { cwd, env, detached: true });
  const closed = once(server, "close");
  t.after(async () => {
    // The whole group, as these servers start others.
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await closed;
  });
  return new Promise((resolve, reject) => {
    let printed = "";
    const hear = (chunk) => {
      printed += chunk;
      const origin = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(printed);
      if (origin) resolve(origin[0]);
    };
    for (const stream of [server.stdout, server.stderr]) stream.on("data", hear);
    closed.then(() => reject(new Error(`${tool} ended:\n${printed}`)), reject);
  });
}

/** A folder outside the checkout. */
export function project(name, files = {}) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** A git repository of the sources as they are now, committed or not. */
export async function repository() {
  const folder = project("repository");
  const built = [".git", "target", "node_modules", "dist", "package"];
  cpSync(root, folder, { recursive: true, filter: (path) => !built.includes(basename(path)) });
  await run(folder, "git", "init");
  await run(folder, "git", "add", ".");
  await run(folder, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Sources");
  return folder;
}
