// What the summary and the chart show: each piece of work once, against CUDA and against the best library in a browser.

import { TARGETS } from "../plan.ts";
import type { Run } from "../results.ts";
import { type ContenderId, type Entry, entryId, isNative } from "../work.ts";
import { type Judgement, judge } from "./ratios.ts";

const LIBRARIES: ContenderId[] = ["tfjs", "onnx", "jax", "luma", "playcanvas-portable", "playcanvas-onesweep"];

export interface Headline {
  subject: Entry;
  native: Judgement;
  browser: Judgement;
}

export function headlines(outcomes: Run["outcomes"]): Headline[] {
  const subjects = new Map(TARGETS.map(({ subject }) => [entryId(subject), subject]));
  return [...subjects].flatMap(([id, subject]) => {
    if (subject.contender === "crossover-portable" || !(id in outcomes)) return [];
    const all = TARGETS.filter((target) => entryId(target.subject) === id).flatMap(({ rivals }) => rivals);
    const groups = [
      all.filter(({ contender }) => isNative(contender)),
      all.filter(({ contender }) => LIBRARIES.includes(contender)),
    ];
    const [native, browser] = groups.map((rivals) =>
      judge({ subject, rivals, unit: "speed", must: 0, aim: 0 }, outcomes),
    );
    return groups.flat().length > 0 ? [{ subject, native, browser }] : [];
  });
}
