// What a JavaScript programmer would write. Apart from the descriptors, because only a run needs it.
import type { Job } from "./index.ts";
import type { Sides, Workload } from "./types.ts";

/** Only the reader's own keys may be 64-bit. */
export const KEY_ARRAYS = {
  f32: Float32Array,
  u32: Uint32Array,
  i32: Int32Array,
  f64: Float64Array,
  u64: BigUint64Array,
  i64: BigInt64Array,
};
/** A long product lets events in after about this many multiply-adds, so that it can be cancelled. */
const STRETCH = 2 ** 24;

/** A job's inputs, as their bits, and its layout. */
export interface Problem {
  job: Job;
  size: number;
  workload: Workload;
  inputs: Uint32Array<ArrayBuffer>[];
  /** Products only: the sides, and the row strides of a and b. */
  sides?: Sides;
  strides?: number[];
}

export interface Runner {
  /** Does the job `times` times over. */
  run(times: number): Promise<void>;
}

type Baseline = (problem: Problem, output: Uint32Array<ArrayBuffer>, breathe: () => Promise<void>) => Runner;

export const BASELINES: Record<Job, Baseline> = { sort: plainSort, matmul: plainProduct };

function plainSort({ workload, inputs }: Problem, output: Uint32Array<ArrayBuffer>): Runner {
  const keys = new KEY_ARRAYS[workload.keys](output.buffer);
  return {
    async run(times) {
      for (let count = 0; count < times; count++) {
        output.set(inputs[0]);
        keys.sort();
      }
    },
  };
}

function plainProduct(problem: Problem, output: Uint32Array<ArrayBuffer>, breathe: () => Promise<void>): Runner {
  const { sides: { m, n, k } = { m: 0, n: 0, k: 0 }, strides: [aStride, bStride] = [] } = problem;
  const { alpha, beta, transposeA, transposeB } = problem.workload;
  const [out, a, b, c] = [output, ...problem.inputs].map((words) => new Float32Array(words.buffer));
  const [aDown, aAcross] = transposeA ? [1, aStride] : [aStride, 1];
  const [bDown, bAcross] = transposeB ? [1, bStride] : [bStride, 1];
  const multiply = (top: number, bottom: number): void => {
    for (let row = top; row < bottom; row++) {
      for (let col = 0; col < n; col++) {
        let sum = 0;
        for (let i = 0; i < k; i++) sum += a[row * aDown + i * aAcross] * b[i * bDown + col * bAcross];
        const at = row * n + col;
        out[at] = beta === 0 ? alpha * sum : alpha * sum + beta * c[at];
      }
    }
  };
  const band = Math.ceil(STRETCH / (n * k || 1));
  return {
    async run(times) {
      for (let count = 0; count < times; count++) {
        for (let top = 0; top < m; top += band) {
          if (top > 0) await breathe();
          multiply(top, Math.min(m, top + band));
        }
      }
    },
  };
}
