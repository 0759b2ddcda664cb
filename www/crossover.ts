// The library. Importing it fetches no wasm.
export type {
  CustomCompareOptions,
  CustomJob,
  CustomReport,
  CustomResult,
  CustomSkipped,
  CustomSweep,
  CustomSweepOptions,
} from "./compare/custom/types.ts";
export type {
  Breakdown,
  CompareOptions,
  Crossover,
  Progress,
  Report,
  Result,
  Skipped,
  Sweep,
  SweepOptions,
} from "./compare/types.ts";
export type { Workload } from "./jobs/types.ts";
export { type Device, openDevice } from "./library/device.ts";
export { CrossoverError, type ErrorCode } from "./library/error.ts";
export { setFilesUrl } from "./library/files.ts";
export { type Plan, type Profile, type Snapshot, type Task, TaskGraph } from "./library/graph.ts";
export type * from "./library/kernel-types.ts";
export type { Loop, LoopArgument } from "./library/loops/types.ts";
export { fromPacked, recommendedStride, toPacked } from "./library/matrix.ts";
export type * from "./library/types.ts";
export { compare, sweep } from "./worker/callers-thread.ts";
