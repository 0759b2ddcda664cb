import depthScript from "./examples/depth.lab.js";
import depthShader from "./examples/depth.wgsl";
import graphScript from "./examples/graph.lab.js";
import heatFragment from "./examples/heat.frag";
import heatScript from "./examples/heat.lab.js";
import heatShader from "./examples/heat.wgsl";
import packedShader from "./examples/packed.comp";
import packedScript from "./examples/packed.lab.js";
import smallScript from "./examples/small.lab.js";

export const SCRIPT = "main.js";

export interface Example {
  id: string;
  title: string;
  summary: string;
  /** By name. Edits land here, and last until the page is closed. */
  files: Record<string, string>;
}

export const EXAMPLES: Example[] = [
  {
    id: "packed",
    title: "GLSL product",
    summary: "A GLSL compute shader, translated in your browser, multiplies two packed matrices.",
    files: { "packed.comp": packedShader, [SCRIPT]: packedScript },
  },
  {
    id: "heat",
    title: "Heat diffusion",
    summary: "Each iteration's output is the next one's input. Without WebGPU, the fragment shader runs through WebGL.",
    files: { "heat.wgsl": heatShader, "heat.frag": heatFragment, [SCRIPT]: heatScript },
  },
  {
    id: "graph",
    title: "Task graph",
    summary: "A 512×512 product, planned once and run five times. Only the first run compiles, and sends the inputs.",
    files: { [SCRIPT]: graphScript },
  },
  {
    id: "depth",
    title: "Depth sort",
    summary: "Each frame, a kernel computes depths and an argsort orders them, with no trip through the host between.",
    files: { "depth.wgsl": depthShader, [SCRIPT]: depthScript },
  },
  {
    id: "small",
    title: "Ten small tasks",
    summary:
      "Small work costs less than waiting for it. Ten calls wait ten times, and a plan of the same ten waits once.",
    files: { [SCRIPT]: smallScript },
  },
];
