import type { Target } from "../plan.ts";
import { isTimed, type Run } from "../results.ts";
import { type ContenderId, entryId } from "../work.ts";

export interface Judgement {
  ratio?: number;
  /** The fastest rival. */
  rival?: ContenderId;
  /** "unproven" is ahead of the rivals that were timed, while another failed or was not run. */
  met: "aim" | "must" | "no" | "unproven" | "failed" | "not measured";
}

export function judge(
  { subject, rivals, unit, must, aim }: Omit<Target, "against">,
  outcomes: Run["outcomes"],
): Judgement {
  const own = outcomes[entryId(subject)];
  if (!isTimed(own)) return { met: own && "error" in own ? "failed" : "not measured" };

  let best: { rival: ContenderId; median: number } | undefined;
  let complete = true;
  for (const entry of rivals) {
    const outcome = outcomes[entryId(entry)];
    if (!isTimed(outcome)) complete &&= outcome !== undefined && "skipped" in outcome;
    else if (!best || outcome.median < best.median) best = { rival: entry.contender, median: outcome.median };
  }
  if (!best) return { met: "not measured" };

  const ratio = unit === "time" ? own.median / best.median : best.median / own.median;
  const reaches = (goal: number) => (unit === "time" ? ratio <= goal : ratio >= goal);
  const level = reaches(aim) ? "aim" : "must";
  return { ratio, rival: best.rival, met: !reaches(must) ? "no" : complete ? level : "unproven" };
}

/** Rounds against us, so that a near miss never reads as the goal. */
export function formatRatio(ratio: number, unit: Target["unit"]): string {
  const exact = Number((100 * ratio).toFixed(6));
  const percent = unit === "time" ? Math.ceil(exact) : Math.floor(exact);
  return unit === "share" ? `${percent}%` : `${percent / 100}×`;
}
