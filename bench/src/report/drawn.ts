// The drawn shapes, taken together.

import { againstCublas, againstPeers, type Target } from "../plan.ts";
import type { Run } from "../results.ts";
import { drawShapes } from "../shapes.ts";
import { entryId, type Product } from "../work.ts";
import { type Judgement, judge } from "./ratios.ts";

export type Standing = Judgement & { shape: Product; ratio: number };

export interface Field {
  /** The first shape's, for what all have in common. */
  target: Target;
  /** The shapes that have a ratio, the worst first. */
  standings: Standing[];
  geometricMean: number;
  /** The shapes on which gpu-crossover failed. */
  failed: Product[];
}

function field(shapes: Product[], against: typeof againstCublas, outcomes: Run["outcomes"]): Field[] {
  const raced = shapes.filter((shape) => against(shape).rivals.some((rival) => entryId(rival) in outcomes));
  const judged = raced.map((shape) => ({ shape, ...judge(against(shape), outcomes) }));
  const standings = judged.filter((it): it is Standing => it.ratio !== undefined).sort((a, b) => a.ratio - b.ratio);
  if (standings.length === 0) return [];
  const geometricMean = Math.exp(standings.reduce((sum, { ratio }) => sum + Math.log(ratio), 0) / standings.length);
  const failed = judged.filter(({ met }) => met === "failed").map(({ shape }) => shape);
  return [{ target: against(shapes[0]), standings, geometricMean, failed }];
}

/** Against cuBLAS and against the browser's peers, where there is a ratio. */
export function drawnFields(seeds: number[], outcomes: Run["outcomes"]): Field[] {
  return [againstCublas, againstPeers].flatMap((against) => field(seeds.flatMap(drawShapes), against, outcomes));
}

/** Every shape must meet the must. The aim is for the mean against cuBLAS, and for every shape against the peers. */
export function judgeField({ target, standings, geometricMean, failed }: Field): Judgement["met"] {
  const worst = standings[0].ratio;
  if (failed.length > 0) return "failed";
  if (worst < target.must) return "no";
  if (standings.some(({ met }) => met === "unproven")) return "unproven";
  return (target.unit === "share" ? geometricMean : worst) >= target.aim ? "aim" : "must";
}
