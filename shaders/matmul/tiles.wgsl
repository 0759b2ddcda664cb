// What the kernels share that give a workgroup TILE_M by TILE_N results, and a thread THREAD_M by THREAD_N of them.
//
// Operand 0 is a and operand 1 is b. A line is a row of op(a) or a column of op(b), and a vector holds four lines at one
// k. Where those could not be moved as one, they are spread a quarter of a tile apart: neighbouring threads then touch
// neighbouring numbers, whatever the stride.

const SIDES = vec2u(TILE_M, TILE_N);
const ALONG_K = vec2(A_ALONG_K, B_ALONG_K);
// Whether the operand is read a vector at a time.
const ALIGNED = vec2(A_ALIGNED, B_ALIGNED);
// An operand that is loaded four k at a time is fetched in blocks of 4 by 4, which are turned in registers.
const TURNS = ALIGNED & ALONG_K;
const SPREAD = vec2(A_ALONG_K || !A_ALIGNED, (B_ALONG_K || !B_ALIGNED) && ITEM_WIDTH == 1u);

const THREADS_DOWN = TILE_M / THREAD_M;
const THREADS_ACROSS = TILE_N / THREAD_N;
const SEATS = THREADS_DOWN * THREADS_ACROSS;

// Tiles are taken in bands of this many rows, so that workgroups that run together share a and b in the cache.
const BAND = 8u;

// The same buffers as a and b.
@group(0) @binding(5) var<storage, read> a_vectors: array<vec4f>;
@group(0) @binding(6) var<storage, read> b_vectors: array<vec4f>;

// The first row and column of the tile.
var<private> corner: vec2u;
var<private> sums: array<array<vec4f, COL_VECTORS>, THREAD_M>;

// Turns to one tile of one part of one product, and returns as `begin` does.
fn begin_tile(job: u32) -> vec2u {
  let tiles = vec2u(div_ceil(params.m, TILE_M), div_ceil(params.n, TILE_N));
  let tile = job % (tiles.x * tiles.y);
  let band_top = tile / (BAND * tiles.y) * BAND;
  let height = min(BAND, tiles.x - band_top);
  let in_band = tile - band_top * tiles.y;
  corner = vec2u(band_top + in_band % height, in_band / height) * SIDES;
  return begin(job / (tiles.x * tiles.y));
}

fn line_of(operand: u32, vector: u32, i: u32) -> u32 {
  return corner[operand] + select(4u * vector + i, vector + i * (SIDES[operand] / 4u), SPREAD[operand]);
}

// Addresses are clamped, not tested. What is read from beyond m, n or k reaches no result that is stored.
fn load_number(operand: u32, line: u32, k: u32) -> f32 {
  if operand == 0u {
    return a[min(a_index(line, k), arrayLength(&a) - 1u)];
  }
  return b[min(b_index(line, k), arrayLength(&b) - 1u)];
}

// Four neighbours in memory, of an aligned operand.
fn load_four(operand: u32, line: u32, k: u32) -> vec4f {
  let across = select(vec2u(k, line / 4u), vec2u(line, k / 4u), ALONG_K[operand]);
  if operand == 0u {
    return a_vectors[min(a_start / 4u + across.x * (params.a_stride / 4u) + across.y, arrayLength(&a_vectors) - 1u)];
  }
  return b_vectors[min(b_start / 4u + across.x * (params.b_stride / 4u) + across.y, arrayLength(&b_vectors) - 1u)];
}

fn load_vector(operand: u32, vector: u32, k: u32) -> vec4f {
  if ALIGNED[operand] && !ALONG_K[operand] {
    return load_four(operand, line_of(operand, vector, 0u), k);
  }
  var numbers: vec4f;
  for (var i = 0u; i < 4u; i++) { // unroll
    numbers[i] = load_number(operand, line_of(operand, vector, i), k);
  }
  return numbers;
}

// Adds the outer product of a column of a and a row of b.
fn accumulate(a_col: array<vec4f, ROW_VECTORS>, b_row: array<vec4f, COL_VECTORS>) {
  for (var row = 0u; row < THREAD_M; row++) { // unroll
    for (var col = 0u; col < COL_VECTORS; col++) { // unroll
      sums[row][col] = fma(vec4f(a_col[row / 4u][row % 4u]), b_row[col], sums[row][col]);
    }
  }
}

// The row of the result that a thread's `sums[row]` belongs to.
fn row_of(seat_row: u32, row: u32) -> u32 {
  return line_of(0u, seat_row + row / 4u * THREADS_DOWN, row % 4u);
}

fn store_vector(row: u32, vector: u32, four: vec4f) {
  for (var i = 0u; i < 4u; i++) { // unroll
    if i % ITEM_WIDTH == 0u && line_of(1u, vector, i) < params.n {
      store(row, line_of(1u, vector, i), item_of(four, i));
    }
  }
}

fn store_sums(seat: vec2u) {
  for (var row = 0u; row < THREAD_M; row++) { // unroll
    if row_of(seat.x, row) < params.m {
      for (var col = 0u; col < COL_VECTORS; col++) { // unroll
        store_vector(row_of(seat.x, row), seat.y + col * THREADS_ACROSS, sums[row][col]);
      }
    }
  }
}
