// This project's other ways from a typed array to a typed array. Each call is awaited.

import type { Contender } from "../page/contender.ts";
import { blankLike, type Floats } from "../page/inputs.ts";
import { type Device, type Library, loadBuild } from "./crossover-api.ts";

type Trip = () => Promise<Floats>;

const THREADS = 256;
const COPY = `@group(0) @binding(0) var<storage> before: array<f32>;
@group(0) @binding(1) var<storage, read_write> after: array<f32>;
@compute @workgroup_size(${THREADS}) fn main(@builtin(global_invocation_id) id: vec3u) {
  after[id.x] = before[id.x];
}`;

const TRIPS = {
  "crossover-allocating": async (device, keys) => () => device.sort(keys),

  async "crossover-kernel"(device, keys) {
    const kernel = await device.kernel({ wgsl: COPY, output: { name: "after", length: keys.length } });
    kernel.setDispatch([keys.length / THREADS]);
    return async () => {
      const [, output] = await Promise.all([kernel.setBinding("before", keys).execute(), kernel.getOutput()]);
      return output as Floats;
    };
  },

  async "crossover-graph"(device, keys, { TaskGraph }) {
    const out = blankLike(keys);
    const graph = new TaskGraph("trip")
      .transferToDevice("every", keys)
      .task("sort", { op: "sort", keys, out })
      .transferToHost("every", out);
    const plan = await device.plan(graph.snapshot());
    return () => plan.execute().then(() => out);
  },
} satisfies Record<string, (device: Device, keys: Floats, library: Library) => Promise<Trip>>;

export async function open(way: keyof typeof TRIPS, options: object): Promise<Contender> {
  const library = await loadBuild("dist");
  return {
    async sort(_work, keys) {
      const device = await library.openDevice({ ...options, backend: "webgpu" });
      const trip = await TRIPS[way](device, keys as Floats, library);
      let result = new Float32Array();
      return {
        async run(calls) {
          for (let call = 0; call < calls; call++) result = await trip();
        },
        readKeys: async () => result.slice(),
        dispose: () => device.destroy(),
      };
    },
  };
}
