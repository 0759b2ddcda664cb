// A shared host's speed drifts by a third within a minute, so the CPU contenders of one work take turns.

import type { Outcome, Untimed } from "../results.ts";
import type { ContenderId, Entry } from "../work.ts";
import { type Method, summarise } from "./timing.ts";

/** "begin" checks the result and warms up, "sample" times one batch, and "end" checks again and frees the job. */
export interface Turn extends Entry {
  step: "begin" | "sample" | "end";
  batchMs: number;
}

/** What a contender has gathered since it began. */
export interface Tally {
  batch: number;
  times: number[];
}

/** Gives the entries' outcomes, in their order. Only one contender works at a time, and one that fails drops out. */
export async function interleave(
  entries: Entry[],
  { batchMs, samples }: Method,
  ask: (turn: Turn) => Promise<Tally | Untimed>,
): Promise<Outcome[]> {
  const latest = new Map<ContenderId, Tally | Untimed>();
  const steps: Turn["step"][] = ["begin", ...Array<"sample">(samples).fill("sample"), "end"];
  for (const [round, step] of steps.entries()) {
    // Each round starts one place on, so that none is always first or last.
    const first = round % entries.length;
    for (const entry of [...entries.slice(first), ...entries.slice(0, first)]) {
      const state = latest.get(entry.contender);
      if (!state || "times" in state) latest.set(entry.contender, await ask({ ...entry, step, batchMs }));
    }
  }
  // A map keeps the order of the first round, which is the entries' own.
  return [...latest.values()].map((state) => ("times" in state ? summarise(state.times, state.batch) : state));
}
