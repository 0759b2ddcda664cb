// The targets, and from them everything that a run measures.

import {
  CONTENDERS,
  type ContenderId,
  type Entry,
  entryId,
  product,
  RELEASE,
  scan,
  sort,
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
  /** Listed only where one of its rows was run, so that files older than the target keep their report. */
  optional?: boolean;
}

const ODD = product(2047, 2049, 2051);
const THIN = product(1, 4096, 4096);
const DEEP = product(128, 128, 65536);
export const SHAPES = [product(512), product(1024), product(2048), product(4096), ODD, THIN, DEEP];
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
const browserPeers = rivals("best browser peer", "speed", ["tfjs", "onnx", "jax"]);
const playCanvas = rivals("PlayCanvas's best", "speed", ["playcanvas-portable", "playcanvas-onesweep"]);
const playCanvasPortable = rivals("PlayCanvas's portable", "speed", ["playcanvas-portable"]);
const textbook = rivals("textbook bitonic", "speed", ["textbook"]);
const bare = rivals("bare upload and read-back", "time", ["bare"]);
const plainForm = rivals("the plain form", "share", ["crossover"])(product(2048));
const randomKeys = rivals("random keys", "share", ["crossover"])(sort("sort", 24));
const release = rivals(`release ${RELEASE}`, "speed", ["cpu-released"]);
const wasmPeers = rivals("best wasm peer", "speed", ["cpu-tfjs", "cpu-onnx", "cpu-jax"]);

function target(subject: Entry, versus: Rivals | ((work: Work) => Rivals), must: number, aim: number): Target {
  return { subject, ...(typeof versus === "function" ? versus(subject.work) : versus), must, aim };
}

export const TARGETS: Target[] = [
  target(ours(product(4096)), cublas, 0.8, 0.95),
  target(ours(product(2048)), cublas, 0.8, 0.95),
  target(ours(ODD), cublas, 0.7, 0.9),
  target(ours(DEEP), cublas, 0.4, 0.8),
  ...SHAPES.map((shape) => target(ours(shape), browserPeers, 1.4, 2)),
  ...[product(512), product(1024), THIN].map((shape) => target(batched(shape), browserPeers, 1.4, 2)),
  ...(["TN", "NT", "TT"] as const).map((form) => target(ours({ ...product(2048), form }), plainForm, 0.85, 1)),
  target(portable(product(4096)), browserPeers, 1.4, 1.8),
  target(ours(sort("sort", 24, "u32")), cub, 0.75, 1),
  target(ours(sort("sort", 24, "f32")), cub, 0.75, 1),
  target(ours(sort("pairs", 24)), playCanvas, 1.4, 2),
  target(ours(sort("pairs", 16)), playCanvas, 1.1, 2),
  target(ours(sort("pairs", 20)), playCanvas, 1.1, 2),
  target(portable(sort("pairs", 24)), playCanvasPortable, 3, 4.5),
  ...PATTERNS.map((keys) => target(ours(sort("sort", 24, keys)), randomKeys, 0.7, 1)),
  target(ours(sort("bitonic", 23)), textbook, 2, 4),
  ...[20, 23].map((log2) => target(ours(sort("round-trip", log2, "f32")), bare(sort("copy", log2, "f32")), 1.15, 0.7)),
  { ...target(batched(SCAN), cub, 0.7, 1), optional: true },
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

/** Keep in step with cuda/main.cu. */
const CUDA_ENTRIES: Entry[] = [
  ...SHAPES.map((work): Entry => ({ contender: "cublas", work })),
  ...[sort("sort", 24), sort("sort", 24, "f32"), sort("pairs", 16), sort("pairs", 20), sort("pairs", 24)].map(
    (work): Entry => ({ contender: "cub", work }),
  ),
  { contender: "cub", work: SCAN },
];

const wanted = [
  ...[...TARGETS, ...CPU_TARGETS].flatMap(({ subject, rivals }) => [subject, ...rivals]),
  ...SCALING_OPS.flatMap((op) => SCALING_SIZES.map((log2) => ours(sort(op, log2)))),
  ...CUDA_ENTRIES,
];

/** Each once, by contender. OneSweep is the browser's last, since its spin-wait is the likeliest to hang a GPU. */
export const ENTRIES: Entry[] = Object.keys(CONTENDERS).flatMap((contender) => [
  ...new Map(wanted.filter((entry) => entry.contender === contender).map((entry) => [entryId(entry), entry])).values(),
]);

/** The entries of each piece of work, in the order of their first mention. */
export function byWork(entries: Entry[]): Entry[][] {
  const ids = new Set(entries.map(({ work }) => workId(work)));
  return [...ids].map((id) => entries.filter(({ work }) => workId(work) === id));
}

export function browserEntries(only: RegExp | string = ""): Entry[] {
  // In a string, the caret of "2^24" is meant as text: it could not anchor there.
  const pattern = typeof only === "string" ? new RegExp(only.replaceAll("2^", "2\\^")) : only;
  const all = ENTRIES.filter(({ contender }) => contender !== "cublas" && contender !== "cub");
  const chosen = all.filter((entry) => entryId(entry).search(pattern) >= 0);
  if (chosen.length === 0) throw new Error(`only: ${pattern} matches no id; ids look like "${entryId(all[0])}"`);
  return chosen;
}
