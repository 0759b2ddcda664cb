// What the kernels share that give TILE_M by TILE_N results to a team, and THREAD_M by THREAD_N of them to each thread.
// All four are powers of two.
//
// A line is a row of op(a) or a column of op(b), and a vector holds four lines at one k. Where those could not be moved
// as one, they are spread a quarter of a tile apart: neighbouring threads then touch neighbouring numbers at any stride.

struct Operand {
  is_a: bool,
  // In a tile, at one k.
  vectors: u32,
  along_k: bool,
  // Whether it is read four numbers at a time.
  is_aligned: bool,
  is_spread: bool,
}

const A = Operand(true, TILE_M / 4u, A_ALONG_K, A_ALIGNED, A_ALONG_K || !A_ALIGNED);
const B = Operand(false, TILE_N / 4u, B_ALONG_K, B_ALIGNED, (B_ALONG_K || !B_ALIGNED) && !OUT_ALIGNED);

const THREADS_DOWN = TILE_M / THREAD_M;
const THREADS_ACROSS = TILE_N / THREAD_N;
const SEATS = THREADS_DOWN * THREADS_ACROSS;

// Tiles are taken in bands of this many rows, so that those that run together share a and b in the cache.
const BAND = 8u;

// The same buffers as a and b.
@group(0) @binding(5) var<storage, read> a_vectors: array<vec4f>;
@group(0) @binding(6) var<storage, read> b_vectors: array<vec4f>;

// The first row and column of the tile.
var<private> corner: vec2u;
var<private> sums: array<array<vec4f, COL_VECTORS>, THREAD_M>;

// Turns to one tile of one part of one product, and returns as `begin` does. The branches save divisions, which cost a
// short k as much as its arithmetic.
fn begin_tile(job: u32) -> vec2u {
  let tiles = vec2u(div_ceil(params.m, TILE_M), div_ceil(params.n, TILE_N));
  var part = vec2u(0u, min(params.part_k, params.k));
  var tile = job;
  if job >= tiles.x * tiles.y {
    part = begin(job / (tiles.x * tiles.y));
    tile = job % (tiles.x * tiles.y);
  }
  let band_top = tile / (BAND * tiles.y) * BAND;
  let in_band = tile - band_top * tiles.y;
  let height = min(BAND, tiles.x - band_top);
  var col = in_band / BAND;
  if height < BAND {
    col = in_band / height;
  }
  corner = vec2u((band_top + in_band - col * height) * TILE_M, col * TILE_N);
  return part;
}

// An operand that is loaded four k at a time comes in blocks of 4 by 4, which are turned in registers.
fn turns(it: Operand) -> bool {
  return it.is_aligned && it.along_k;
}

// The i-th line of a vector, within the tile.
fn line_of(it: Operand, vector: u32, i: u32) -> u32 {
  return select(4u * vector + i, vector + i * it.vectors, it.is_spread);
}

// How far it is, in loads, to go on by so many lines and so much k.
fn distance_to(it: Operand, lines: u32, k: u32) -> u32 {
  let width = select(1u, 4u, it.is_aligned);
  let stride = select(params.b_stride, params.a_stride, it.is_a) / width;
  return select(k * stride + lines / width, lines * stride + k / width, it.along_k);
}

// The address of a vector of the tile. A thread works out one, and finds the others at distances that all threads share.
fn address_of(it: Operand, vector: u32, k: u32) -> u32 {
  let start = select(b_start, a_start, it.is_a) / select(1u, 4u, it.is_aligned);
  return start + distance_to(it, select(corner.y, corner.x, it.is_a) + line_of(it, vector, 0u), k);
}

// Addresses are clamped, not tested. What is read from beyond m or n reaches only results that are never stored.
fn load_number(it: Operand, address: u32) -> f32 {
  if it.is_a {
    return a[min(address, arrayLength(&a) - 1u)];
  }
  return b[min(address, arrayLength(&b) - 1u)];
}

fn load_four(it: Operand, address: u32) -> vec4f {
  if it.is_a {
    return a_vectors[min(address, arrayLength(&a_vectors) - 1u)];
  }
  return b_vectors[min(address, arrayLength(&b_vectors) - 1u)];
}

// The vector that lies so many vectors and so much k past `origin`. Of an operand that turns, one line of its block.
fn load(it: Operand, origin: u32, vectors: u32, k: u32) -> vec4f {
  if turns(it) {
    return load_four(it, origin + distance_to(it, line_of(it, vectors, k % 4u), k));
  }
  let address = distance_to(it, line_of(it, vectors, 0u), k);
  if it.is_aligned {
    return load_four(it, origin + address);
  }
  let step = distance_to(it, line_of(it, 0u, 1u), 0u);
  return vec4f(
    load_number(it, origin + address),
    load_number(it, origin + (address + step)),
    load_number(it, origin + (address + 2u * step)),
    load_number(it, origin + (address + 3u * step)),
  );
}

// Adds the outer product of a column of a and a row of b. Going to and fro, each multiply-add shares a factor with the last.
fn accumulate(a_col: array<vec4f, ROW_VECTORS>, b_row: array<vec4f, COL_VECTORS>) {
  for (var row = 0u; row < THREAD_M; row++) { // unroll
    let factor = a_col[row / 4u][row % 4u];
    for (var col = 0u; col < COL_VECTORS; col++) { // unroll
      let factors = b_row[select(col, COL_VECTORS - 1u - col, row % 2u == 1u)];
      let four = &sums[row][select(col, COL_VECTORS - 1u - col, row % 2u == 1u)];
      for (var i = 0u; i < 4u; i++) { // unroll
        (*four)[i ^ (row % 2u * 3u)] = fma(factor, factors[i ^ (row % 2u * 3u)], (*four)[i ^ (row % 2u * 3u)]);
      }
    }
  }
}

// The row of the result that a thread's `sums[row]` belongs to.
fn row_of(seat_row: u32, row: u32) -> u32 {
  return corner.x + line_of(A, seat_row, 0u) + line_of(A, row / 4u * THREADS_DOWN, row % 4u);
}

fn store_sums(seat: vec2u) {
  let first_col = corner.y + line_of(B, seat.y, 0u);
  for (var row = 0u; row < THREAD_M; row++) { // unroll
    if row_of(seat.x, row) < params.m {
      let first = place_of(row_of(seat.x, row), first_col);
      for (var col = 0u; col < COL_VECTORS; col++) { // unroll
        let further = line_of(B, col * THREADS_ACROSS, 0u);
        store_four(first + further, first_col + further, line_of(B, 0u, 1u), sums[row][col]);
      }
    }
  }
}
