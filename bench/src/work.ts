// What is measured. A measurement's id is its contender and its work, such as "tfjs matmul 512x512x512".

/** The commit whose CPU backend the CPU rows are measured against. */
export const RELEASE = "7091f14";

export const CONTENDERS = {
  crossover: "gpu-crossover",
  "crossover-batched": "gpu-crossover, batched",
  "crossover-portable": "gpu-crossover, portable",
  "crossover-allocating": "gpu-crossover, into a new array",
  "crossover-kernel": "gpu-crossover, custom kernel",
  "crossover-graph": "gpu-crossover, as a graph",
  bare: "Bare upload and read-back",
  "bare-device": "Bare requestDevice",
  textbook: "Textbook bitonic",
  wgsl: "Hand-written WGSL",
  gpujs: "gpu.js",
  tfjs: "TensorFlow.js",
  onnx: "ONNX Runtime Web",
  jax: "jax-js",
  luma: "luma.gl",
  "playcanvas-portable": "PlayCanvas, portable",
  "playcanvas-onesweep": "PlayCanvas, OneSweep",
  cublas: "cuBLAS",
  cub: "CUB",
  pytorch: "PyTorch",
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

/** These run on CUDA, outside the browser. */
export function isNative(id: ContenderId): boolean {
  return id === "cublas" || id === "cub" || id === "pytorch";
}

export interface Product {
  op: "matmul";
  m: number;
  n: number;
  k: number;
  /** Which of the two operands are stored transposed, in BLAS's letters. */
  form: "NN" | "TN" | "NT" | "TT";
  /** That many products, of packed matrices. */
  batch?: number;
  /** From a seed. */
  isDrawn?: boolean;
}

/** "u32", "u64" and "f32" are random. The others are u32. */
export type KeyKind = "u32" | "u64" | "f32" | "sorted" | "reversed" | "equal" | "16-distinct";

export interface Sort {
  /**
   * "round-trip" sorts from host to host, and "copy" makes the same trip with no sort. "cold" opens a device, and then
   * makes a round trip.
   */
  op: "sort" | "pairs" | "argsort" | "bitonic" | "round-trip" | "copy" | "cold";
  log2: number;
  keys: KeyKind;
  /** Only so many of the lowest bits count. */
  bits?: number;
}

/** On random u32: an exclusive running sum, which wraps, or a gather by as many random indices. */
export interface Pass {
  op: "scan" | "gather";
  log2: number;
}

/** The greatest k of each row. */
export interface TopK {
  op: "top-k";
  k: number;
  rows: number;
  length: number;
  keys: Exclude<KeyKind, "u64">;
}

/** The page's examples and a sum, each with its size in a run and in a rehearsal. */
const LOOPS = {
  saxpy: { title: "saxpy of 2^22", size: 2 ** 22, tiny: 4096 },
  matmul: { title: "product, 1024³", size: 1024, tiny: 32 },
  nbody: { title: "16,384 bodies", size: 16_384, tiny: 128 },
  mandelbrot: { title: "Mandelbrot, 2048²", size: 2048, tiny: 64 },
  "black-scholes": { title: "Black-Scholes of 2^22", size: 2 ** 22, tiny: 4096 },
  blur: { title: "blur, 2048²", size: 2048, tiny: 32 },
  histogram: { title: "histogram of 2^22", size: 2 ** 22, tiny: 4096 },
  sum: { title: "sum of 2^24", size: 2 ** 24, tiny: 16_384 },
};

export type LoopName = keyof typeof LOOPS;
export type ExampleName = Exclude<LoopName, "sum">;
export const EXAMPLES = Object.keys(LOOPS).filter((name): name is ExampleName => name !== "sum");

/** A plain JavaScript function. */
export interface Loop {
  op: "loop";
  name: LoopName;
  size: number;
  mode: "resident" | "round-trip";
}

export type Work = Product | Sort | Pass | TopK | Loop;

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

export function scan(log2: number): Pass {
  return { op: "scan", log2 };
}

export function gather(log2: number): Pass {
  return { op: "gather", log2 };
}

export function topK(k: number, rows: number, length: number, keys: TopK["keys"] = "f32"): TopK {
  return { op: "top-k", k, rows, length, keys };
}

export function loop(name: LoopName, mode: Loop["mode"] = "resident"): Loop {
  return { op: "loop", name, size: LOOPS[name].size, mode };
}

export function workId(work: Work): string {
  switch (work.op) {
    case "matmul": {
      const { m, n, k, form, batch } = work;
      return `matmul ${m}x${n}x${k}${form === "NN" ? "" : ` ${form}`}${batch ? ` batch ${batch}` : ""}`;
    }
    case "top-k":
      return `top-k ${work.k} of ${work.rows}x${work.length} ${work.keys}`;
    case "scan":
    case "gather":
      return `${work.op} 2^${work.log2} u32`;
    case "loop":
      return `loop ${work.name} ${work.size} ${work.mode}`;
    default:
      return `${work.op} 2^${work.log2} ${work.keys}${work.bits ? ` bits ${work.bits}` : ""}`;
  }
}

export function entryId({ contender, work }: Entry): string {
  return `${contender} ${workId(work)}`;
}

export function shapeTitle({ m, n, k }: Product): string {
  return m === n && n === k ? `${m}³` : `${m}×${n}×${k}`;
}

const SORT_TITLES = {
  sort: "Sort",
  argsort: "Argsort",
  bitonic: "Bitonic",
  "round-trip": "Sort round trip",
  copy: "Round trip",
  cold: "Opening and a first sort",
};

export function workTitle(work: Work): string {
  switch (work.op) {
    case "matmul": {
      const transposed = { NN: "", TN: ", AᵀB", NT: ", ABᵀ", TT: ", AᵀBᵀ" }[work.form];
      return `${work.batch ? `${work.batch} products` : "Product"}, ${shapeTitle(work)}${transposed}`;
    }
    case "top-k": {
      const { k, rows, length, keys } = work;
      const size = Number.isInteger(Math.log2(length)) ? `2^${Math.log2(length)}` : length;
      return `Top ${k} of ${size}${rows > 1 ? ` in each of ${rows} rows` : ""}, ${keys}`;
    }
    case "scan":
      return `Exclusive sum, 2^${work.log2} u32`;
    case "gather":
      return `Gather, 2^${work.log2} u32`;
    case "loop":
      return `Loop${work.mode === "resident" ? "" : "'s round trip"}: ${LOOPS[work.name].title}`;
    case "pairs":
      return `Sort, 2^${work.log2} pairs${work.bits ? ` by ${work.bits} bits` : ""}`;
    default:
      return `${SORT_TITLES[work.op]}, 2^${work.log2} keys, ${work.keys.replace("-", " ")}`;
  }
}

/** With the way in which gpu-crossover does the work, unless that is the plain one. */
export function subjectTitle({ contender, work }: Entry): string {
  return workTitle(work) + CONTENDERS[contender].slice(CONTENDERS.crossover.length);
}

/** TFLOP/s or G keys/s on a GPU, and GFLOP/s or M keys/s on the CPU. A pass counts items, and a cold start or a loop has no rate. */
export function formatRate({ contender, work }: Entry, ms: number): string {
  if (work.op === "cold" || work.op === "loop") return "";
  const counted = work.op === "scan" || work.op === "gather" ? "items" : "keys";
  const [count, gpuUnit, cpuUnit] =
    work.op === "matmul"
      ? [(2 * work.m * work.n * work.k * (work.batch ?? 1)) / 1e9, "TFLOP/s", "GFLOP/s"]
      : [(work.op === "top-k" ? work.rows * work.length : 2 ** work.log2) / 1e6, `G ${counted}/s`, `M ${counted}/s`];
  const [rate, unit] = onCpu(contender) ? [(1000 * count) / ms, cpuUnit] : [count / ms, gpuUnit];
  const digits = rate.toPrecision(3);
  // From 1000 up, toPrecision writes an exponent.
  return `${rate < 100 ? digits : Number(digits)} ${unit}`;
}

/** A miniature for rehearsals, in which odd sides stay odd. */
export function shrink(work: Work): Work {
  const side = (full: number) => Math.max(1, Math.round(full / 64) + (full % 2));
  if (work.op === "loop") return { ...work, size: LOOPS[work.name].tiny };
  if (work.op === "top-k") return { ...work, rows: Math.min(work.rows, 3), length: Math.ceil(work.length ** 0.6) };
  if (work.op !== "matmul") return { ...work, log2: work.log2 - Math.min(10, work.log2 - 9) };
  return { ...work, m: side(work.m), n: side(work.n), k: side(work.k), ...(work.batch && { batch: 3 }) };
}
