declare global {
  // For projects whose TypeScript has no WebGPU types. Where it has, these merge with them.
  interface GPUDevice {}
  interface GPUBuffer {}
  interface GPUCommandEncoder {}
}

export type Numbers = Float32Array | Uint32Array | Int32Array;
/** These can be uploaded, read, gathered, and be the keys of a sort or of topK. */
export type Wide = Float64Array | BigInt64Array | BigUint64Array;
export type Data = Numbers | DeviceArray;
export type Keys = Numbers | Wide | DeviceArray<Numbers | Wide>;
export type Floats = Float32Array | DeviceArray<Float32Array>;
export type Indices<K> = K extends Numbers | Wide ? Uint32Array : DeviceArray<Uint32Array>;

/**
 * A result. A typed array is then over an ArrayBuffer, as `queue.writeBuffer` asks. `slice` says so in a way that
 * TypeScript before 5.7 reads too.
 */
export type Returned<T> = (T extends Numbers | Wide ? ReturnType<T["slice"]> : unknown) & T;

/** An array that lives on a device. One that is dropped without `destroy` is freed when it is collected. */
export interface DeviceArray<T extends Numbers | Wide = Numbers> {
  readonly length: number;
  /** Where a view starts in `gpuBuffer`. */
  readonly byteOffset: number;
  /**
   * The buffer that the array keeps for life, which for a view is the whole array's; undefined on the CPU backend. It
   * also serves as vertex, index, indirect and uniform data. Once it has been exposed, only `destroy` frees it.
   */
  readonly gpuBuffer: GPUBuffer | undefined;
  /** A view, as a typed array's is, at any offset. Every call takes one. */
  subarray(begin?: number, end?: number): DeviceArray<T>;
  /** Replaces the contents, after all earlier calls and before all later ones. */
  write(data: T): void;
  /** Rejects with the failure of any work that the contents depend on. */
  read(): Promise<Returned<T>>;
  /** Destroying a view leaves the array; destroying the array ends its views. */
  destroy(): void;
}

export interface DeviceOptions {
  /** "auto", the default, is WebGPU where there is an adapter, else the CPU. "webgpu" never falls back. */
  backend?: "auto" | "webgpu" | "cpu";
  /** Use no optional feature and only WebGPU's default limits. */
  portable?: boolean;
  /** What `tune` returned, on this device or another. */
  profile?: TuningProfile;
  /** Work on the caller's device, within its limits. `destroy` leaves it alive. */
  gpuDevice?: GPUDevice;
  /** What a renderer on the same device needs, as `requestDevice` takes them. */
  requiredFeatures?: string[];
  requiredLimits?: Record<string, number>;
}

export interface DeviceInfo {
  backend: "webgpu" | "cpu";
  adapter: string;
  /** The adapter is emulated on the CPU, so its timings say nothing about a GPU. */
  software: boolean;
  /** The longest array that this device takes. A 64-bit number counts as two. */
  maxElements: number;
  /** Why WebGPU is not in use, where "auto" fell back. */
  reason?: string;
  /** Why the portable kernels are in use, once faster ones have failed their self-check, which is at first use. */
  portableReason?: string;
}

/** Plain data, which can be stored as JSON. */
export interface TuningProfile {
  version: number;
  /** Where it was measured. */
  adapter: string;
  /** The radix sort's policy. */
  sort: string;
  /** The product's largest tile. */
  matmul: string;
  /** About how many workgroups the GPU runs side by side. */
  units: number;
}

export interface SortOptions {
  /** Greater keys first, so NaN leads. Equal keys still keep their input order. */
  descending?: boolean;
  /** Every algorithm gives the same result. */
  algorithm?: "auto" | "radix" | "bitonic";
  /** For u32 keys: order by the lowest `bits` bits alone, 1 to 32, stably. The other bits travel along. */
  bits?: number;
  /** Sort only the first count[0] keys, or all where that is more, with no read-back. The rest of `out` stays as it was. */
  count?: DeviceArray<Uint32Array>;
}

/** Row-major, as stored. `stride` counts elements and defaults to `cols`; the last row needs no padding. */
export interface Matrix<D extends Floats = Float32Array> {
  rows: number;
  cols: number;
  stride?: number;
  /** This many matrices, a product for each. An input with none serves every product. */
  batch?: number;
  /** Elements from one matrix to the next, `rows * stride` by default. They may interleave, and an input's overlap. */
  batchStride?: number;
  data: D;
}

export interface MatmulOptions<D extends Floats> {
  /** 1 by default. With 0, neither `a` nor `b` is read. */
  alpha?: number;
  /** 0 by default, and then `c` is not read. Any other value needs `c`. */
  beta?: number;
  c?: Matrix<D>;
  transposeA?: boolean;
  transposeB?: boolean;
  /** May be `c`. */
  out?: Matrix<D>;
}
