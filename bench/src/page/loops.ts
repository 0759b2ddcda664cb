// The plain loops that are measured: the page's examples as they stand, and a sum.

import blackScholes from "../../../www/jobs/examples/black-scholes.job.js";
import blur from "../../../www/jobs/examples/blur.job.js";
import histogram from "../../../www/jobs/examples/histogram.job.js";
import mandelbrot from "../../../www/jobs/examples/mandelbrot.job.js";
import matmul from "../../../www/jobs/examples/matmul.job.js";
import nbody from "../../../www/jobs/examples/nbody.job.js";
import saxpy from "../../../www/jobs/examples/saxpy.job.js";
import type { Loop, LoopName } from "../work.ts";
import { type Floats, type Keys, random, wholeNumbers } from "./inputs.ts";

export type LoopArgument = number | Keys;

export interface PlainJob {
  run(...given: LoopArgument[]): void;
  inputs(size: number, random: () => number): LoopArgument[];
  outliers?: number;
}

/** Its result stays on the device, as CUB's does. */
function sum(x: Floats, out: Floats): void {
  let total = 0;
  for (let i = 0; i < x.length; i++) total += x[i];
  out[0] = total;
}

/** Each with the places of the arguments that it writes. */
export const LOOP_JOBS: Record<LoopName, PlainJob & { writes: number[] }> = {
  saxpy: { ...saxpy, writes: [2] },
  matmul: { ...matmul, writes: [2] },
  nbody: { ...nbody, writes: [1] },
  mandelbrot: { ...mandelbrot, writes: [0] },
  "black-scholes": { ...blackScholes, writes: [3, 4] },
  blur: { ...blur, writes: [1] },
  histogram: { ...histogram, writes: [1] },
  sum: { run: sum, inputs: (size) => [wholeNumbers(size, 1), new Float32Array(1)], writes: [1] },
};

export function argumentsOf({ name, size }: Loop): LoopArgument[] {
  let draws = 0;
  return LOOP_JOBS[name].inputs(size, () => (random(1, draws++) >>> 0) / 2 ** 32);
}

export function isArray<T extends object>(argument: number | T): argument is T {
  return typeof argument !== "number";
}

export function copyOf(given: LoopArgument[]): LoopArgument[] {
  return given.map((argument) => (isArray(argument) ? argument.slice() : argument));
}

export function writtenOf<T extends object>({ name }: Loop, given: (number | T)[]): T[] {
  return LOOP_JOBS[name].writes.map((place) => given[place]).filter(isArray);
}
