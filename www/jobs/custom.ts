import type { Outline } from "./types.ts";

/** A reader's own loop. Its sizes are those of a module that gives none. */
export const custom: Outline = {
  fields: {},
  sizes: { least: 16, usual: 2 ** 14, most: 2 ** 24 },
  ticks: [10, 30, 100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6, 3e6, 1e7, 3e7],
  tickStyle: "compact",
  rungs: [],
  usesRelaxedSimd: false,
  // A loop has no version in Rust.
  cpus: ["javascript", "cpu-all-cores"],
  hasSource: true,
  showsError: true,
  frameHeight: 1000,
  // Only a run can tell.
  longest: () => 0,
  cost: () => ({ elements: 0, copies: 0, shared: 0 }),
};

/** The attributes that name a loop. The first that is present counts. */
export const LOOP_ATTRIBUTES = ["example", "code", "src"];
