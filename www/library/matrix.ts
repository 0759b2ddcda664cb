// These are plain TypeScript so that they work at once, with no wasm.
import { CrossoverError } from "./error.ts";
import { refuseStrays } from "./strays.ts";
import type { Matrix, Returned } from "./types.ts";

const FIELDS = ["rows", "cols", "stride", "data", "batch", "batchStride"];
const HEADER = 2;
/** The header is f32, which holds no greater whole number exactly. */
const MAX_PACKED_SIDE = 2 ** 24;

/** Copies a matrix out of the packed form, [rows, cols, ...values]. */
export function fromPacked(packed: Float32Array): Matrix<Returned<Float32Array>>;
export function fromPacked(packed: Float32Array, ...strays: unknown[]): Matrix {
  refuseStrays(undefined, "fromPacked", 1, [packed, ...strays]);
  checkFloats("packed", packed);
  if (packed.length < HEADER) throw invalid("packed.length", packed.length, "at least 2, for rows and cols");
  const [rows, cols] = [count("packed[0], the rows,", packed[0]), count("packed[1], the cols,", packed[1])];
  const length = HEADER + rows * cols;
  if (packed.length !== length) throw invalid("packed.length", packed.length, `${length}, for ${rows} rows of ${cols}`);
  return { rows, cols, data: packed.slice(HEADER) };
}

/** Copies a matrix into the packed form, without its padding. */
export function toPacked(matrix: Matrix): Returned<Float32Array>;
export function toPacked(matrix: Matrix, ...strays: unknown[]): Float32Array {
  refuseStrays(undefined, "toPacked", 1, [matrix, ...strays]);
  if (typeof matrix !== "object" || matrix === null) throw invalid("matrix", matrix, "an object with rows, cols, data");
  checkFields(matrix);
  const rows = count("matrix.rows", matrix.rows, MAX_PACKED_SIDE);
  const cols = count("matrix.cols", matrix.cols, MAX_PACKED_SIDE);
  const { data, stride = cols } = matrix;
  if (count("matrix.stride", stride) < cols) throw invalid("matrix.stride", stride, `at least matrix.cols, ${cols}`);
  checkFloats("matrix.data", data);
  const span = rows && cols ? (rows - 1) * stride + cols : 0;
  if (data.length < span) {
    throw invalid(
      "matrix.data.length",
      data.length,
      `at least ${span}, for ${rows} rows of ${cols} with stride ${stride}`,
    );
  }
  const packed = new Float32Array(HEADER + rows * cols);
  packed.set([rows, cols]);
  for (let row = 0; cols > 0 && row < rows; row++) {
    packed.set(data.subarray(row * stride, row * stride + cols), HEADER + row * cols);
  }
  return packed;
}

/** The row stride, at least `cols`, at which matmul runs fastest: rows then start on whole vectors. */
export function recommendedStride(cols: number): number {
  return Math.ceil(count("cols", cols) / 4) * 4;
}

function checkFields(matrix: Matrix): void {
  if ((matrix.batch ?? 1) !== 1) throw invalid("matrix.batch", matrix.batch, "1, as the packed form holds one matrix");
  for (const key of Object.keys(matrix).filter((key) => !FIELDS.includes(key) && !key.startsWith("_"))) {
    const meant = ["offset", ...FIELDS].find((known) => isNear(key, known));
    const expected = meant === "offset" ? "data that starts there, by subarray()" : meant;
    if (!expected || typeof Reflect.get(matrix, key) === "function") continue;
    throw new CrossoverError("invalid-argument", `matrix.${key} is not a field of a matrix; expected ${expected}`);
  }
}

/** The rule of src/js/matrix.rs. */
function isNear(key: string, known: string): boolean {
  const [one, other] = [key.toLowerCase().replaceAll("_", ""), known.toLowerCase()];
  if (one === other || one === `${other}es`) return true;
  let same = 0;
  while (one[same] === other[same]) same++;
  const endAlike = (skip: number, otherSkip: number) => one.slice(same + skip) === other.slice(same + otherSkip);
  const isSwap = one[same] === other[same + 1] && one[same + 1] === other[same] && endAlike(2, 2);
  return isSwap || (same > 0 && (endAlike(1, 0) || endAlike(0, 1) || (other.length > 4 && endAlike(1, 1))));
}

function count(name: string, value: unknown, limit = Number.MAX_SAFE_INTEGER): number {
  if (typeof value !== "number" || !Number.isInteger(value) || value < 0) {
    throw invalid(name, value, "a whole number, 0 or more");
  }
  if (value > limit) throw new CrossoverError("too-large", `${name} is ${value}, past the limit of ${limit}`);
  return Math.abs(value);
}

function checkFloats(name: string, value: unknown): void {
  if (!ArrayBuffer.isView(value) || typeName(value) !== "Float32Array") throw invalid(name, value, "a Float32Array");
}

function typeName(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function invalid(name: string, value: unknown, expected: string): CrossoverError {
  const plain = typeof value === "string" ? `"${value}"` : value;
  const found = Object(value) === value ? `of type ${typeName(value)}` : String(plain);
  return new CrossoverError("invalid-argument", `${name} is ${found}; expected ${expected}`);
}
