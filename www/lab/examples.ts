import depthScript from "./examples/depth.lab.js";
import depthShader from "./examples/depth.wgsl";
import graphScript from "./examples/graph.lab.js";
import heatFragment from "./examples/heat.frag";
import heatScript from "./examples/heat.lab.js";
import heatShader from "./examples/heat.wgsl";
import packedShader from "./examples/packed.comp";
import packedScript from "./examples/packed.lab.js";
import smallScript from "./examples/small.lab.js";
import { type Files, SCRIPT } from "./protocol.ts";
import type { Words } from "./words/en.ts";

export interface Example {
  id: keyof Words["examples"];
  files: Files;
}

export const BLANK: Example = { id: "blank", files: { [SCRIPT]: "", "shader.wgsl": "", "shader.comp": "" } };

export const EXAMPLES: Example[] = [
  { id: "packed", files: { "packed.comp": packedShader, [SCRIPT]: packedScript } },
  { id: "heat", files: { "heat.wgsl": heatShader, "heat.frag": heatFragment, [SCRIPT]: heatScript } },
  { id: "graph", files: { [SCRIPT]: graphScript } },
  { id: "depth", files: { "depth.wgsl": depthShader, [SCRIPT]: depthScript } },
  { id: "small", files: { [SCRIPT]: smallScript } },
  BLANK,
];
