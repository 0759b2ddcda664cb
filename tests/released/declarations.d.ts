// The public declarations of 0.1.0, in one file, with two changes of form:
// - Methods are properties, because tsc lets a method narrow its parameters.
// - The library's objects are named as `Today.…`, because a program passes back today's. Each is checked by itself.
import type * as Today from "../../www/crossover.ts";

/** The one break since: an exhaustive `switch` over `Skipped.cause` misses these. */
type CauseAddedSince = "failed" | "unneeded";

export declare function compare(options: CompareOptions): Promise<Report>;
export declare function sweep(options: SweepOptions): Promise<Sweep>;
export type Job = "sort" | "matmul";
export type Mode = "cold" | "round-trip" | "resident";
export interface Workload {
  keys: "f32" | "u32" | "i32";
  distribution: "random" | "sorted" | "reversed" | "few";
  alpha: number;
  beta: number;
  transposeA: boolean;
  transposeB: boolean;
  padded: boolean;
}
export interface Sides {
  m: number;
  n: number;
  k: number;
}
interface Common extends Partial<Workload> {
  job: Job;
  seed?: number;
  profile?: TuningProfile;
  signal?: AbortSignal;
}
export interface CompareOptions extends Common, Partial<Sides> {
  size: number;
  onProgress?: (progress: Progress<Report>) => void;
}
export interface SweepOptions extends Common {
  maxSize?: number;
  onProgress?: (progress: Progress<Sweep>) => void;
}
export interface Progress<T> {
  fraction: number;
  next: string;
  size: number;
  partial: T;
}
export interface Report {
  version: number;
  job: Job;
  size: number;
  seed: number;
  device: DeviceInfo;
  results: Result[];
  skipped: Skipped[];
  workload: Workload;
  sides?: Sides;
  ownData: boolean;
  workers: number;
  breakdown?: Breakdown;
  waitFloorMs?: number;
  shaders: Record<string, Shader[]>;
}
export interface Result {
  id: string;
  on: "cpu" | "gpu";
  mode?: Mode;
  medianMs: number;
  minMs: number;
  maxMs: number;
  runs: number;
  correct: boolean;
  rate: number;
  speedup?: number;
}
export interface Skipped {
  id: string;
  reason: string;
  cause: "slow" | "no-gpu" | "too-large" | "no-workers" | CauseAddedSince;
  predictedMs?: number;
}
export interface Breakdown {
  compileMs: number;
  uploadMs: number;
  kernelMs: number;
  readBackMs: number;
  timestamps: boolean;
}
export interface Shader {
  name: string;
  wgsl: string;
}
export interface Sweep {
  version: number;
  job: Job;
  device: DeviceInfo;
  reports: Report[];
  crossovers: Crossover[];
}
export interface Crossover {
  mode: Mode;
  outcome: "from" | "range" | "always" | "level" | "never";
  from: number;
  to: number;
  until?: number;
}
export interface DeviceArray<T extends Numbers = Numbers> {
  readonly length: number;
  readonly gpuBuffer: GPUBuffer | undefined;
  write: (data: T) => void;
  read: () => Promise<T>;
  destroy: () => void;
}
export interface Device {
  readonly info: DeviceInfo;
  readonly profile: TuningProfile;
  readonly gpuDevice: GPUDevice | undefined;
  sort: <K extends Data>(keys: K, options?: SortOptions & { out?: K }) => Promise<K>;
  sortPairs: <K extends Data, V extends Data>(
    keys: K,
    values: V,
    options?: SortOptions & { out?: { keys: K; values: V } },
  ) => Promise<{ keys: K; values: V }>;
  // tsc equates two conditional types only if they are spelt alike, so `Indices` is checked by itself.
  argsort: <K extends Data>(keys: K, options?: SortOptions & { out?: Today.Indices<K> }) => Promise<Today.Indices<K>>;
  matmul: <D extends Floats>(a: Matrix<D>, b: Matrix<D>, options?: MatmulOptions<D>) => Promise<Matrix<D>>;
  upload: <T extends Numbers>(data: T) => Today.DeviceArray<T>;
  kernel: (bundle: Bundle) => Promise<Today.Kernel>;
  plan: (snapshot: Today.Snapshot) => Promise<Today.Plan>;
  batch: <R>(calls: () => R) => R;
  finish: () => Promise<void>;
  tune: () => Promise<TuningProfile>;
  destroy: () => void;
}
export declare function openDevice(options?: DeviceOptions): Promise<Today.Device>;
export type ErrorCode =
  | "unsupported"
  | "invalid-argument"
  | "too-large"
  | "compile"
  | "out-of-memory"
  | "device-lost"
  | "destroyed"
  | "load-failed"
  | "internal";
export interface CrossoverError extends Error {
  name: string;
  code: ErrorCode;
}
export declare const CrossoverError: new (code: ErrorCode, message: string, options?: ErrorOptions) => CrossoverError;
export type Task =
  | ({ op: "matmul"; a: Matrix; b: Matrix; out: Matrix } & MatmulOptions<Float32Array>)
  | ({ op: "sort"; keys: Numbers; out: Numbers } & SortOptions)
  | { op: "kernel"; bundle: Bundle; dispatch: Workgroups; bindings: Record<string, number | number[] | Numbers> };
export interface Snapshot {
  readonly name: string;
}
export interface Plan {
  execute: () => Promise<Profile>;
  upload: (...arrays: Numbers[]) => void;
  download: (...arrays: Numbers[]) => Promise<void>;
  destroy: () => void;
}
export interface Profile {
  totalMs: number;
  compileMs: number;
  copyInMs: number;
  copyOutMs: number;
  kernelMs: number | null;
  bytesIn: number;
  bytesOut: number;
  tasks: { name: string; kernelMs: number | null }[];
}
export interface TaskGraph {
  transferToDevice: (when: "first" | "every" | "demand", ...arrays: Numbers[]) => this;
  task: (name: string, task: Task) => this;
  transferToHost: (when: "every" | "demand", ...arrays: Numbers[]) => this;
  snapshot: () => Today.Snapshot;
}
export declare const TaskGraph: new (name: string) => TaskGraph;
export interface Bundle {
  wgsl?: string;
  glsl?: string;
  webgl?: string;
  output: { name: string; length?: number };
  feedback?: string;
}
export type Binding = number | number[] | Data | Today.Kernel;
export type Workgroups = [x: number, y?: number, z?: number];
export interface Translation {
  wgsl: string;
  spirv: Uint32Array;
}
export interface Kernel {
  readonly target: "wgsl" | "glsl" | "webgl";
  setBundle: (bundle: Bundle) => this;
  setDispatch: (workgroups: Workgroups) => this;
  setMaxIteration: (iterations: number) => this;
  setBinding: ((name: string, value: Binding) => this) & ((bindings: Record<string, Binding>) => this);
  execute: (iterations?: number) => Promise<this>;
  getOutput: () => Promise<Numbers>;
  getTranslation: () => Translation;
  destroy: () => void;
}
export declare function fromPacked(packed: Float32Array): Matrix;
export declare function toPacked(matrix: Matrix): Float32Array;
export declare function recommendedStride(cols: number): number;
export type Numbers = Float32Array | Uint32Array | Int32Array;
export type Data = Numbers | Today.DeviceArray;
export type Floats = Float32Array | Today.DeviceArray<Float32Array>;
export type Indices<K> = K extends Numbers ? Uint32Array : Today.DeviceArray<Uint32Array>;
export interface DeviceOptions {
  backend?: "auto" | "webgpu" | "cpu";
  portable?: boolean;
  profile?: TuningProfile;
  requiredFeatures?: string[];
  requiredLimits?: Record<string, number>;
}
export interface DeviceInfo {
  backend: "webgpu" | "cpu";
  adapter: string;
  software: boolean;
  maxElements: number;
  reason?: string;
  portableReason?: string;
}
export interface TuningProfile {
  version: number;
  adapter: string;
  sort: string;
  matmul: string;
  units: number;
}
export interface SortOptions {
  descending?: boolean;
  algorithm?: "auto" | "radix" | "bitonic";
}
export interface Matrix<D extends Floats = Float32Array> {
  rows: number;
  cols: number;
  stride?: number;
  data: D;
}
export interface MatmulOptions<D extends Floats> {
  alpha?: number;
  beta?: number;
  c?: Matrix<D>;
  transposeA?: boolean;
  transposeB?: boolean;
  out?: Matrix<D>;
}
export interface CrossoverElement extends HTMLElement {
  readonly settings: Settings;
  run: () => Promise<Report>;
  sweep: () => Promise<Sweep>;
  cancel: () => void;
  connectedCallback: () => void;
  disconnectedCallback: () => void;
  attributeChangedCallback: (name: string, before?: string | null) => void;
}
export interface CrossoverElementClass {
  readonly observedAttributes: string[];
  new (): CrossoverElement;
}
export interface Settings extends Workload, Partial<Sides> {
  job: Job;
  size: number;
  seed: number;
}
