// The commands of a test run, several of which go on at once. Each is timed, and its output is shown whole as it ends.
import { collect } from "./shell.js";

/** @type {{ stage: string, command: string, start: number, end: number, succeeded: boolean }[]} */
const finished = [];

/** @param {number} ms */
const minutes = (ms) => `${Math.floor(ms / 60_000)}:${`${Math.floor(ms / 1000) % 60}`.padStart(2, "0")}`.padStart(5);

/**
 * @param {string} stage
 * @param {string} command words with single spaces between them
 * @returns {Promise<boolean>} whether it succeeded
 */
export async function step(stage, command) {
  const start = performance.now();
  console.log(`${minutes(start)}  started: ${command}`);
  const [program, ...args] = command.split(" ");
  const { succeeded, printed } = await collect(program, ...args);
  const end = performance.now();
  console.log(`${minutes(end)}  ${succeeded ? "passed" : "FAILED"}: ${command}\n${printed}`);
  finished.push({ stage, command, start, end, succeeded });
  return succeeded;
}

/**
 * Starts the commands in order, and goes on after one that fails.
 * @param {string} stage
 * @param {string[]} commands
 * @param {number} [atOnce]
 */
export async function steps(stage, commands, atOnce = 1) {
  const waiting = commands.values();
  const work = async () => {
    for (const command of waiting) await step(stage, command);
  };
  await Promise.all(Array.from({ length: atOnce }, work));
}

/** Prints how long each stage and each command took, and sets the exit code. */
export function summarise() {
  for (const name of new Set(finished.map(({ stage }) => stage))) {
    const own = finished.filter(({ stage }) => stage === name);
    const [from, to] = [Math.min(...own.map(({ start }) => start)), Math.max(...own.map(({ end }) => end))];
    console.log(`${minutes(to - from)}  ${name}, from ${minutes(from).trim()}`);
    for (const { command, start, end, succeeded } of own) {
      console.log(`       ${minutes(end - start)}  ${succeeded ? "" : "FAILED: "}${command}`);
    }
  }
  const failures = finished.filter(({ succeeded }) => !succeeded).length;
  console.log(`${minutes(performance.now())}  in all\n`);
  console.log(`Commands: ${finished.length - failures} passed, ${failures} failed`);
  if (failures > 0) process.exitCode = 1;
}
