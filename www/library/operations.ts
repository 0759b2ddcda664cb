// The types of each operation's call and task. Their code is in src/ops/, which also tells the device their names.
import type {
  Data,
  Floats,
  Indices,
  Keys,
  MatmulOptions,
  Matrix,
  Numbers,
  Returned,
  SortOptions,
  Wide,
} from "./types.ts";

interface TopKOptions {
  rows?: number;
  smallest?: boolean;
}

export interface Operations {
  /** Floats order as in Float32Array.sort: -0 before +0, every NaN last. Bits are kept. */
  sort<K extends Keys>(keys: K, options?: SortOptions & { out?: K }): Promise<Returned<K>>;
  /** Stable, descending too. */
  sortPairs<K extends Keys, V extends Data>(
    keys: K,
    values: V,
    options?: SortOptions & { out?: { keys: K; values: V } },
  ): Promise<{ keys: Returned<K>; values: Returned<V> }>;
  /** Stable, descending too. */
  argsort<K extends Keys>(keys: K, options?: SortOptions & { out?: Indices<K> }): Promise<Returned<Indices<K>>>;
  /** alpha * op(a) * op(b) + beta * c, by BLAS's rules. Padding between the rows of `out` is left as it was. */
  matmul<D extends Floats>(a: Matrix<D>, b: Matrix<D>, options?: MatmulOptions<D>): Promise<Matrix<Returned<D>>>;
  /** Running sums. Integers wrap. Floats give the same bits from run to run. `out` may be `data`. */
  scan<D extends Data>(data: D, options?: { exclusive?: boolean; out?: D }): Promise<Returned<D>>;
  /** result[i] = data[indices[i]], with its bits kept, and zero where the index is past the end. */
  gather<K extends Keys>(data: K, indices: Indices<K>, options?: { out?: K }): Promise<Returned<K>>;
  /**
   * Of each of `rows` equal rows, 1 by default: the first k of a stable descending sort, or with `smallest` an ascending
   * one, and their places within the row. k is at most the row's length.
   */
  topK<K extends Keys>(
    keys: K,
    k: number,
    options?: TopKOptions & { out?: { keys: K; indices: Indices<K> } },
  ): Promise<{ keys: Returned<K>; indices: Returned<Indices<K>> }>;
}

type SortTaskOptions = Omit<SortOptions, "count"> & { count?: Uint32Array };

export type OperationTask =
  | ({ op: "matmul"; a: Matrix; b: Matrix; out: Matrix } & MatmulOptions<Float32Array>)
  | { op: "gather"; data: Numbers | Wide; indices: Uint32Array; out: Numbers | Wide }
  | ({ op: "topK"; keys: Numbers | Wide; k: number; out: { keys: Numbers | Wide; indices: Uint32Array } } & TopKOptions)
  | { op: "scan"; data: Numbers; out: Numbers; exclusive?: boolean }
  | ({ op: "sort"; keys: Numbers | Wide; out: Numbers | Wide } & SortTaskOptions)
  | ({
      op: "sortPairs";
      keys: Numbers | Wide;
      values: Numbers;
      out: { keys: Numbers | Wide; values: Numbers };
    } & SortTaskOptions)
  | ({ op: "argsort"; keys: Numbers | Wide; out: Uint32Array } & SortTaskOptions);
