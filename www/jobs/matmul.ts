import { type Expected, type Field, FLAG, whole } from "./fields.ts";
import type { Descriptor } from "./types.ts";

const SIDE: Field = { expected: whole(1, 65_536) };
const OFF: Field = { expected: FLAG, usual: false };
const FACTOR: Expected = { kind: "real", least: -1e6, most: 1e6 };

export const matmul: Descriptor = {
  fields: {
    m: SIDE,
    n: SIDE,
    k: SIDE,
    alpha: { expected: FACTOR, usual: 1, symbol: "α" },
    beta: { expected: FACTOR, usual: 0, symbol: "β" },
    transposeA: OFF,
    transposeB: OFF,
    padded: OFF,
  },
  sizes: { least: 16, usual: 1024, most: 4096 },
  ticks: [16, 32, 64, 128, 256, 512, 1024, 2048, 4096],
  tickStyle: "count",
  rungs: ["gpu-naive", "gpu-tiled", "gpu-resident"],
  usesRelaxedSimd: true,
  longest: (size) => size * size,
  cost: ({ size, m = size, n = size, k = size }) => ({
    elements: m * k + k * n + m * n,
    copies: 10,
    shared: k * n,
    isSlow: m * n * k >= 2 ** 32,
  }),
  own: {
    examples: ["[[1,2],[3,4]]", "[[5,6],[7,8]]"],
    matrices: true,
    mismatch: ([a, b]) => (a.cols === b.rows ? undefined : [a.cols, b.rows]),
    shape: ([a, b]) => ({ size: a.rows, m: a.rows, n: b.cols, k: a.cols }),
    result: ([a, b]) => ({ rows: a.rows, cols: b.cols }),
    fileName: "product",
  },
};
