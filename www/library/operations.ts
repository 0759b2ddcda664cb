// The types of each operation's call and task. Their code is in src/ops/, which also tells the device their names.
import type { Data, Floats, Indices, MatmulOptions, Matrix, Numbers, SortOptions } from "./types.ts";

export interface Operations {
  /** Floats order as in Float32Array.sort: -0 before +0, every NaN last. Bits are kept. */
  sort<K extends Data>(keys: K, options?: SortOptions & { out?: K }): Promise<K>;
  /** Stable, descending too. */
  sortPairs<K extends Data, V extends Data>(
    keys: K,
    values: V,
    options?: SortOptions & { out?: { keys: K; values: V } },
  ): Promise<{ keys: K; values: V }>;
  /** Stable, descending too. */
  argsort<K extends Data>(keys: K, options?: SortOptions & { out?: Indices<K> }): Promise<Indices<K>>;
  /** alpha * op(a) * op(b) + beta * c, by BLAS's rules. Padding between the rows of `out` is left as it was. */
  matmul<D extends Floats>(a: Matrix<D>, b: Matrix<D>, options?: MatmulOptions<D>): Promise<Matrix<D>>;
  /** Running sums. Integers wrap. Floats give the same bits from run to run. `out` may be `data`. */
  scan<D extends Data>(data: D, options?: { exclusive?: boolean; out?: D }): Promise<D>;
  /** result[i] = data[indices[i]], with its bits kept, and zero where the index is past the end. */
  gather<K extends Data>(data: K, indices: Indices<K>, options?: { out?: K }): Promise<K>;
}

export type OperationTask =
  | ({ op: "matmul"; a: Matrix; b: Matrix; out: Matrix } & MatmulOptions<Float32Array>)
  | { op: "gather"; data: Numbers; indices: Uint32Array; out: Numbers }
  | { op: "scan"; data: Numbers; out: Numbers; exclusive?: boolean }
  | ({ op: "sort"; keys: Numbers; out: Numbers } & SortOptions)
  | ({ op: "sortPairs"; keys: Numbers; values: Numbers; out: { keys: Numbers; values: Numbers } } & SortOptions)
  | ({ op: "argsort"; keys: Numbers; out: Uint32Array } & SortOptions);
