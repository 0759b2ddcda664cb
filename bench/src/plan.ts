// The targets, and from them everything that a run measures.

import { drawShapes } from "./shapes.ts";
import {
  CONTENDERS,
  type ContenderId,
  type Entry,
  EXAMPLES,
  type ExampleName,
  entryId,
  gather,
  isNative,
  loop,
  onCpu,
  product,
  RELEASE,
  scan,
  sort,
  topK,
  type Work,
  workId,
} from "./work.ts";

export interface Target {
  subject: Entry;
  against: string;
  /** The fastest of these is the one compared. */
  rivals: Entry[];
  /** "speed" is the rival's time over ours, shown as "share" in per cent. "time" is the inverse, so less is better. */
  unit: "speed" | "share" | "time";
  must: number;
  aim: number;
}

/** The seeds that shapes are drawn from. On those of `cublasSeeds`, the browser's peers are left out. */
export interface Seeds {
  seeds: number[];
  cublasSeeds?: number[];
}

const THIN = product(1, 4096, 4096);
const SHAPES = [
  product(4096),
  product(2048),
  product(1024),
  product(512),
  product(2047, 2049, 2051),
  THIN,
  product(128, 128, 65536),
];
const BATCHES = [
  { ...product(512, 512, 64), batch: 96 },
  { ...product(32), batch: 4096 },
];
const PAIRS = [16, 20, 24].map((log2) => sort("pairs", log2));
const PAIRS_BY_16_BITS = { ...sort("pairs", 24), bits: 16 };
const TOP_KS = [topK(1024, 1, 2 ** 24), topK(10, 64, 2 ** 18), topK(10, 8, 30_522)];
const ROUND_TRIP = sort("round-trip", 23, "f32");
export const SCAN = scan(24);
const PATTERNS = ["sorted", "reversed", "equal", "16-distinct"] as const;
export const SCALING_OPS = ["sort", "pairs", "argsort"] as const;
export const SCALING_SIZES = [20, 21, 22, 23, 24];

const ours = (work: Work): Entry => ({ contender: "crossover", work });
const batched = (work: Work): Entry => ({ contender: "crossover-batched", work });
const portable = (work: Work): Entry => ({ contender: "crossover-portable", work });
const cpu = (work: Work): Entry => ({ contender: "cpu-crossover", work });
const unrelaxed = (work: Work): Entry => ({ contender: "cpu-unrelaxed", work });

type Rivals = Pick<Target, "against" | "rivals" | "unit">;
const rivals = (against: string, unit: Target["unit"], ids: ContenderId[]) => (work: Work) => ({
  against,
  unit,
  rivals: ids.map((contender) => ({ contender, work })),
});
const cublas = rivals("cuBLAS", "share", ["cublas"]);
const cub = rivals("CUB", "share", ["cub"]);
const pyTorch = rivals("PyTorch", "share", ["pytorch"]);
const luma = rivals("luma.gl", "speed", ["luma"]);
const browserPeers = rivals("best browser peer", "speed", ["tfjs", "onnx", "jax"]);
const playCanvas = rivals("PlayCanvas's best", "speed", ["playcanvas-portable", "playcanvas-onesweep"]);
const playCanvasPortable = rivals("PlayCanvas's portable", "speed", ["playcanvas-portable"]);
const textbook = rivals("textbook bitonic", "speed", ["textbook"]);
const handWritten = rivals("hand-written WGSL", "share", ["wgsl"]);
const gpuJs = rivals("gpu.js", "speed", ["gpujs"]);
const bare = rivals("bare upload and read-back", "time", ["bare"]);
const bareDevice = rivals("a bare requestDevice", "time", ["bare-device"]);
const builtIn = rivals("the built-in sort's trip", "time", ["crossover"])(ROUND_TRIP);
/** A kernel's `getOutput` has no `out`. */
const builtInAllocating = rivals("the built-in sort's trip, into a new array", "time", ["crossover-allocating"])(
  ROUND_TRIP,
);
const plainForm = rivals("the plain form", "share", ["crossover"])(product(2048));
const randomKeys = rivals("random keys", "share", ["crossover"])(sort("sort", 24));
const randomTopK = rivals("random keys", "share", ["crossover"])(TOP_KS[0]);
const release = rivals(`release ${RELEASE}`, "speed", ["cpu-released"]);
const wasmPeers = rivals("best wasm peer", "speed", ["cpu-tfjs", "cpu-onnx", "cpu-jax"]);

function target(subject: Entry, versus: Rivals | ((work: Work) => Rivals), must: number, aim: number): Target {
  return { subject, ...(typeof versus === "function" ? versus(subject.work) : versus), must, aim };
}

export const againstCublas = (shape: Work) => target(ours(shape), cublas, 0.75, 1);
export const againstPeers = (shape: Work) => target(ours(shape), browserPeers, 1.3, 2);

const TRIP_GOALS: Partial<Record<ExampleName, [must: number, aim: number]>> = { matmul: [1.8, 3], saxpy: [2, 3] };

export const TARGETS: Target[] = [
  { ...againstCublas(SHAPES[0]), must: 0.88 },
  ...SHAPES.slice(1).map(againstCublas),
  ...SHAPES.map(againstPeers),
  ...BATCHES.map((work) => target(ours(work), cublas, 0.7, 1)),
  ...(["TN", "NT", "TT"] as const).map((form) => target(ours({ ...product(2048), form }), plainForm, 0.85, 1)),
  target(portable(product(4096)), browserPeers, 1.4, 1.8),
  target(ours(sort("sort", 24, "u32")), cub, 1, 1.2),
  target(ours(sort("sort", 24, "f32")), cub, 0.75, 1),
  target(ours(sort("sort", 24, "u64")), cub, 0.7, 1),
  ...PAIRS.map((work) => target(ours(work), cub, 0.78, 1)),
  target(ours(PAIRS_BY_16_BITS), cub, 0.7, 1),
  ...[...PAIRS, PAIRS_BY_16_BITS].map((work) => target(ours(work), playCanvas, work.bits ? 1 : 1.5, 2)),
  ...[...PAIRS, PAIRS_BY_16_BITS].map((work) => target(ours(work), luma, 1, 2)),
  target(portable(sort("pairs", 24)), playCanvasPortable, 3, 4.5),
  ...PATTERNS.map((keys) => target(ours(sort("sort", 24, keys)), randomKeys, 0.7, 1)),
  target(ours(sort("bitonic", 23)), textbook, 2, 4),
  ...TOP_KS.map((work) => target(ours(work), pyTorch, 1, 3)),
  ...(["sorted", "equal"] as const).map((keys) => target(ours({ ...TOP_KS[0], keys }), randomTopK, 0.7, 1)),
  target(batched(SCAN), cub, 0.7, 1),
  target(batched(SCAN), luma, 1, 2),
  target(ours(gather(22)), luma, 1, 2),
  ...[20, 23].map((log2) => target(ours(sort("round-trip", log2, "f32")), bare(sort("copy", log2, "f32")), 0.8, 0.5)),
  // These move as many bytes each way as the sort does, so their ratios are also of the time a byte.
  target({ contender: "crossover-kernel", work: { ...ROUND_TRIP, op: "copy" } }, builtInAllocating, 1.1, 1),
  target({ contender: "crossover-graph", work: ROUND_TRIP }, builtIn, 1.1, 1),
  target(ours(sort("cold", 20, "f32")), bareDevice, 2.1, 1.5),
  ...EXAMPLES.map((name) => target(ours(loop(name)), handWritten, 0.85, 1)),
  ...EXAMPLES.map((name) => target(ours(loop(name, "round-trip")), gpuJs, ...(TRIP_GOALS[name] ?? [1.3, 2]))),
  target(ours(loop("sum")), cub, 0.7, 1),
];

const CPU_SHAPES = [product(512), product(1024)];
const CPU_SORTS = [20, 22, 24].flatMap((log2) => [sort("sort", log2, "u32"), sort("sort", log2, "f32")]);
/** Work that tuning for large random inputs could slow down. */
const NO_SLOWER = [
  ...[product(16), product(64), product(256), product(1, 1024, 1024)],
  ...[8, 12, 16, 18].map((log2) => sort("sort", log2, "f32")),
  ...[16, 22].flatMap((log2) => PATTERNS.map((keys) => sort("sort", log2, keys))),
  ...[16, 22].map((log2) => sort("pairs", log2)),
];

export const CPU_TARGETS: Target[] = [
  ...CPU_SHAPES.map((shape) => target(cpu(shape), release, 1.6, 2.2)),
  ...CPU_SHAPES.map((shape) => target(cpu(shape), wasmPeers, 1, 1.4)),
  ...CPU_SHAPES.map((shape) => target(unrelaxed(shape), release, 1.15, 1.4)),
  ...CPU_SORTS.map((work) => target(cpu(work), release, 1.5, 2.2)),
  ...NO_SLOWER.map((work) => target(cpu(work), release, 1, 1.5)),
];

/** No longer measured, but stored runs hold them. */
export const RETIRED: Entry[] = [product(512), product(1024), THIN].map(batched);

function targetsOf({ seeds, cublasSeeds = [] }: Seeds): Target[] {
  const drawn = [
    ...seeds.flatMap(drawShapes).map(againstPeers),
    ...[...seeds, ...cublasSeeds].flatMap(drawShapes).map(againstCublas),
  ];
  return [...TARGETS, ...CPU_TARGETS, ...drawn];
}

/** Each once, by contender. OneSweep is the browser's last, since its spin-wait is the likeliest to hang a GPU. */
export function entriesOf(seeds: Seeds): Entry[] {
  const wanted = [
    ...targetsOf(seeds).flatMap(({ subject, rivals }) => [subject, ...rivals]),
    ...SCALING_OPS.flatMap((op) => SCALING_SIZES.map((log2) => ours(sort(op, log2)))),
  ];
  const distinct = [...new Map(wanted.map((entry) => [entryId(entry), entry])).values()];
  return Object.keys(CONTENDERS).flatMap((contender) => distinct.filter((entry) => entry.contender === contender));
}

/** The entries of each piece of work, in the order of their first mention. */
export function byWork(entries: Entry[]): Entry[][] {
  const ids = new Set(entries.map(({ work }) => workId(work)));
  return [...ids].map((id) => entries.filter(({ work }) => workId(work) === id));
}

export function browserEntries(only: RegExp | string = "", seeds: Seeds = { seeds: [] }): Entry[] {
  // In a string, the caret of "2^24" is meant as text: it could not anchor there.
  const pattern = typeof only === "string" ? new RegExp(only.replaceAll("2^", "2\\^")) : only;
  const all = entriesOf(seeds).filter(({ contender }) => !isNative(contender));
  const chosen = all.filter((entry) => entryId(entry).search(pattern) >= 0);
  if (chosen.length === 0) throw new Error(`only: ${pattern} matches no id; ids look like "${entryId(all[0])}"`);
  return chosen;
}

/** What must run on CUDA for the work of these entries. */
export function nativeEntries(chosen: Entry[], seeds: Seeds): Entry[] {
  const works = new Set(chosen.filter(({ contender }) => !onCpu(contender)).map(({ work }) => workId(work)));
  return entriesOf(seeds).filter(({ contender, work }) => isNative(contender) && works.has(workId(work)));
}
