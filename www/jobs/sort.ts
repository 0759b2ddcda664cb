import { choice } from "./fields.ts";
import type { Descriptor } from "./types.ts";

export const sort: Descriptor = {
  fields: {
    keys: { expected: choice("f32", "u32", "i32"), usual: "f32" },
    distribution: { expected: choice("random", "sorted", "reversed", "few"), usual: "random", isSeeded: true },
  },
  sizes: { least: 2 ** 8, usual: 2 ** 15, most: 2 ** 24 },
  ticks: [1e3, 1e4, 1e5, 1e6, 1e7],
  tickStyle: "compact",
  rungs: ["gpu-bitonic", "gpu-radix"],
  usesRelaxedSimd: false,
  longest: (size) => size,
  cost: ({ size }) => ({ elements: size, copies: 20, shared: size }),
  own: {
    examples: ["3.5\n-1\n2e3\n0.25"],
    matrices: false,
    shape: ([keys]) => ({ size: keys.rows }),
    result: ([keys]) => ({ rows: keys.rows, cols: 1 }),
    fileName: "sorted",
  },
};
