// Running other programs from the project's root. Uses Node alone, since it runs before `npm ci`.
import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const cargoBin = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin");

const windows = process.platform === "win32";
const searchPath = [join(root, "node_modules", ".bin"), cargoBin, process.env.PATH].join(delimiter);

const options = () => ({ cwd: root, shell: windows, env: { ...process.env, PATH: searchPath } });

/**
 * Shows a command and runs it.
 * @param {string} program
 * @param {string[]} args
 * @returns {boolean} whether it succeeded
 */
export function attempt(program, ...args) {
  console.log(`\n$ ${program} ${args.join(" ")}`);
  const { status, error } = spawnSync(program, args, { ...options(), stdio: "inherit" });
  if (error) console.error(error.message);
  return status === 0;
}

/**
 * Runs a command, and ends this process if it fails.
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, ...args) {
  if (!attempt(program, ...args)) fail(`\`${program} ${args.join(" ")}\` failed.`);
}

/**
 * Runs a command while this process goes on, and collects what it prints.
 * @param {string} program
 * @param {string[]} args
 * @returns {Promise<{ succeeded: boolean, printed: string }>}
 */
export function collect(program, ...args) {
  const child = spawn(program, args, { ...options(), stdio: ["ignore", "pipe", "pipe"] });
  let printed = "";
  const hear = (/** @type {string} */ text) => {
    printed += text;
  };
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", hear);
  child.on("error", ({ message }) => hear(message));
  return new Promise((resolve) => child.on("close", (status) => resolve({ succeeded: status === 0, printed })));
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string} what the command printed, or "" if it is missing or failed
 */
export function output(program, ...args) {
  const { status, stdout } = spawnSync(program, args, options());
  return status === 0 ? stdout.toString().trim() : "";
}

/**
 * @param {string} program
 * @returns {string | undefined} its full path
 */
export function which(program) {
  const file = windows ? `${program}.exe` : program;
  return searchPath
    .split(delimiter)
    .map((folder) => join(folder, file))
    .find(existsSync);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}
