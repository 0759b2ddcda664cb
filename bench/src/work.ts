// What is measured. A measurement's id is its contender and its work, such as "tfjs matmul 512x512x512".

/** The commit whose CPU backend the CPU rows are measured against. */
export const RELEASE = "7091f14";

export const CONTENDERS = {
  crossover: "gpu-crossover",
  "crossover-batched": "gpu-crossover, batched",
  "crossover-portable": "gpu-crossover, portable",
  bare: "Bare upload and read-back",
  textbook: "Textbook bitonic",
  tfjs: "TensorFlow.js",
  onnx: "ONNX Runtime Web",
  jax: "jax-js",
  "playcanvas-portable": "PlayCanvas, portable",
  "playcanvas-onesweep": "PlayCanvas, OneSweep",
  cublas: "cuBLAS",
  cub: "CUB",
  "cpu-crossover": "gpu-crossover",
  "cpu-unrelaxed": "gpu-crossover, without relaxed SIMD",
  "cpu-released": `Release ${RELEASE}`,
  "cpu-tfjs": "TensorFlow.js",
  "cpu-onnx": "ONNX Runtime Web",
  "cpu-jax": "jax-js",
} as const;

export type ContenderId = keyof typeof CONTENDERS;

/** Takes the id of a contender or of a measurement. */
export function onCpu(id: string): boolean {
  return id.startsWith("cpu-");
}

export interface Product {
  op: "matmul";
  m: number;
  n: number;
  k: number;
  /** Which of the two operands are stored transposed, in BLAS's letters. */
  form: "NN" | "TN" | "NT" | "TT";
}

/** "u32" and "f32" are random. The others are u32. */
export type KeyKind = "u32" | "f32" | "sorted" | "reversed" | "equal" | "16-distinct";

export interface Sort {
  /** "round-trip" sorts from host to host, and "copy" makes the same trip with no kernel. */
  op: "sort" | "pairs" | "argsort" | "bitonic" | "round-trip" | "copy";
  log2: number;
  keys: KeyKind;
}

/** An exclusive running sum of random u32, which wraps. */
export interface Scan {
  op: "scan";
  log2: number;
}

export type Work = Product | Sort | Scan;

export interface Entry {
  contender: ContenderId;
  work: Work;
}

export function product(m: number, n = m, k = m, form: Product["form"] = "NN"): Product {
  return { op: "matmul", m, n, k, form };
}

export function sort(op: Sort["op"], log2: number, keys: KeyKind = "u32"): Sort {
  return { op, log2, keys };
}

export function scan(log2: number): Scan {
  return { op: "scan", log2 };
}

export function workId(work: Work): string {
  if (work.op === "scan") return `scan 2^${work.log2} u32`;
  if (work.op !== "matmul") return `${work.op} 2^${work.log2} ${work.keys}`;
  return `matmul ${work.m}x${work.n}x${work.k}${work.form === "NN" ? "" : ` ${work.form}`}`;
}

export function entryId({ contender, work }: Entry): string {
  return `${contender} ${workId(work)}`;
}

export function workTitle(work: Work): string {
  if (work.op === "matmul") {
    const { m, n, k, form } = work;
    const transposed = { NN: "", TN: ", AᵀB", NT: ", ABᵀ", TT: ", AᵀBᵀ" }[form];
    return `Product, ${m === n && n === k ? `${m}³` : `${m}×${n}×${k}`}${transposed}`;
  }
  const names = { argsort: "Argsort", bitonic: "Bitonic", "round-trip": "Sort round trip", copy: "Round trip" };
  const size = `2^${work.log2}`;
  if (work.op === "scan") return `Exclusive sum, ${size} u32`;
  if (work.op === "pairs") return `Sort, ${size} pairs`;
  return `${work.op === "sort" ? "Sort" : names[work.op]}, ${size} keys, ${work.keys.replace("-", " ")}`;
}

/** TFLOP/s or G keys/s on a GPU, and GFLOP/s or M keys/s on the CPU. A scan counts items. */
export function formatRate({ contender, work }: Entry, ms: number): string {
  const counted = work.op === "scan" ? "items" : "keys";
  const [count, gpuUnit, cpuUnit] =
    work.op === "matmul"
      ? [(2 * work.m * work.n * work.k) / 1e9, "TFLOP/s", "GFLOP/s"]
      : [2 ** work.log2 / 1e6, `G ${counted}/s`, `M ${counted}/s`];
  const [rate, unit] = onCpu(contender) ? [(1000 * count) / ms, cpuUnit] : [count / ms, gpuUnit];
  const digits = rate.toPrecision(3);
  // From 1000 up, toPrecision writes an exponent.
  return `${rate < 100 ? digits : Number(digits)} ${unit}`;
}

/** A miniature for rehearsals, in which odd sides stay odd. */
export function shrink(work: Work): Work {
  if (work.op !== "matmul") return { ...work, log2: work.log2 - Math.min(10, work.log2 - 9) };
  const side = (full: number) => Math.max(1, Math.round(full / 64) + (full % 2));
  return { ...work, m: side(work.m), n: side(work.n), k: side(work.k) };
}
