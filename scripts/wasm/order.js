// gzip looks back 32 KB, so a module packs better when functions with the same runs of instructions stand together.
import { ofKind } from "./text.js";

const RUN_LINES = 3;
/** About what gzip's window holds. */
const WINDOW_LINES = 16_000;

/**
 * Each next function is the one that has the most in common with those just before it. Rare runs count for more.
 * @param {string[]} fields
 */
export function orderForGzip(fields) {
  /** @type {Map<string, { holders: { score: number }[], inWindow: number }>} */
  const everyRun = new Map();
  const functions = ofKind(fields, "func").map((text) => {
    const lines = text.split(/[\s)]*\n[\s)]*/);
    const keys = new Set(lines.map((_, start) => lines.slice(start, start + RUN_LINES).join()));
    const runs = [...keys].map((key) => {
      const run = everyRun.get(key) ?? { holders: [], inWindow: 0 };
      everyRun.set(key, run);
      return run;
    });
    const entry = { text, lines: lines.length, runs, score: 0 };
    for (const { holders } of runs) holders.push(entry);
    return entry;
  });

  let linesInWindow = 0;
  /** @type {(entry: (typeof functions)[number], change: 1 | -1) => void} */
  const slide = ({ lines, runs }, change) => {
    linesInWindow += change * lines;
    for (const run of runs) {
      const wasIn = run.inWindow > 0;
      run.inWindow += change;
      if (wasIn !== run.inWindow > 0) for (const holder of run.holders) holder.score += change / run.holders.length;
    }
  };

  const ordered = [];
  for (let oldest = 0; functions.length > 0; ) {
    const next = functions.reduce((best, each) => (each.score / each.lines > best.score / best.lines ? each : best));
    ordered.push(...functions.splice(functions.indexOf(next), 1));
    slide(next, 1);
    while (linesInWindow > WINDOW_LINES) slide(ordered[oldest++], -1);
  }
  return [...fields.filter((field) => !field.startsWith("(func ")), ...ordered.map(({ text }) => text)];
}
