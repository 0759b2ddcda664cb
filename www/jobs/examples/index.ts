// The examples as text, which is all that the page does with them.
import blackScholes from "./black-scholes.job.js" with { type: "text" };
import blur from "./blur.job.js" with { type: "text" };
import histogram from "./histogram.job.js" with { type: "text" };
import mandelbrot from "./mandelbrot.job.js" with { type: "text" };
import matmul from "./matmul.job.js" with { type: "text" };
import nbody from "./nbody.job.js" with { type: "text" };
import runningSum from "./running-sum.job.js" with { type: "text" };
import saxpy from "./saxpy.job.js" with { type: "text" };

/** In the order that the element offers them. */
export const EXAMPLES = {
  saxpy,
  matmul,
  nbody,
  mandelbrot,
  "black-scholes": blackScholes,
  blur,
  histogram,
  "running-sum": runningSum,
  blank: "",
};

export type ExampleName = keyof typeof EXAMPLES;
export const USUAL_EXAMPLE: ExampleName = "matmul";
