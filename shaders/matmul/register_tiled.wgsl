// A workgroup computes TILE_M by TILE_N results, and each thread keeps THREAD_M by THREAD_N of them in registers, so
// a few loads from workgroup memory feed many multiply-adds. It walks along k in slices of TILE_K, and fetches the next
// slice into registers while it works on this one.
//
// With two STAGES the next slice goes into the other half of workgroup memory, and one barrier a slice keeps writers
// from readers. With one stage that takes two barriers.

const THREADS_DOWN = TILE_M / THREAD_M;
const THREADS_ACROSS = TILE_N / THREAD_N;
const THREADS = THREADS_DOWN * THREADS_ACROSS;

const K_BLOCKS = TILE_K / 4u;
const A_BLOCKS = TILE_M / 4u * K_BLOCKS;
const BLOCKS = A_BLOCKS + TILE_N / 4u * K_BLOCKS;

// Tiles are taken in bands of this many rows, so that workgroups that run together share a and b in the cache.
const BAND = 8u;

// Indexed [stage][k % 4][k / 4][vector]. That order and the padding spread a transposing write over the memory banks.
const PADDING = max(8u / K_BLOCKS, 1u);
var<workgroup> a_slice: array<array<array<array<vec4f, TILE_M / 4u + PADDING>, K_BLOCKS>, 4>, STAGES>;
var<workgroup> b_slice: array<array<array<array<vec4f, TILE_N / 4u + PADDING>, K_BLOCKS>, 4>, STAGES>;

var<private> fetched: array<mat4x4f, FETCHES>;
var<private> sums: array<array<vec4f, COL_VECTORS>, THREAD_M>;

// Where a block lies in its slice: x along m or n, y along k. Neighbouring threads follow memory.
fn place(block: u32, side: u32, along_k: bool) -> vec2u {
  if along_k {
    return vec2u(block / K_BLOCKS % (side / 4u), block % K_BLOCKS);
  }
  return vec2u(block % (side / 4u), block / (side / 4u) % K_BLOCKS);
}

// Whether the thread's block in this round comes before `limit`. For most rounds the compiler can tell.
fn comes_before(round: u32, thread: u32, limit: u32) -> bool {
  return (round + 1u) * THREADS <= limit || (round * THREADS < limit && round * THREADS + thread < limit);
}

fn fetch_slice(thread: u32, corner: vec2u, k: u32) {
  for (var round = 0u; round < FETCHES; round++) { // unroll
    if comes_before(round, thread, A_BLOCKS) {
      let at = 4u * place(round * THREADS + thread, TILE_M, A_ALONG_K);
      fetched[round] = fetch_a(corner.y + at.x, k + at.y);
    } else if comes_before(round, thread, BLOCKS) {
      let at = 4u * place(round * THREADS + thread - A_BLOCKS, TILE_N, B_ALONG_K);
      fetched[round] = fetch_b(corner.x + at.x, k + at.y);
    }
  }
}

// Only the first `depth` values of k are real.
fn share_slice(thread: u32, stage: u32, is_partial: bool, depth: u32) {
  for (var round = 0u; round < FETCHES; round++) { // unroll
    if comes_before(round, thread, A_BLOCKS) {
      let at = place(round * THREADS + thread, TILE_M, A_ALONG_K);
      let block = by_k(fetched[round], A_ALONG_K, select(4, i32(depth - 4u * at.y), is_partial));
      for (var i = 0u; i < 4u; i++) { // unroll
        a_slice[stage][i][at.y][at.x] = block[i];
      }
    } else if comes_before(round, thread, BLOCKS) {
      let at = place(round * THREADS + thread - A_BLOCKS, TILE_N, B_ALONG_K);
      let block = by_k(fetched[round], B_ALONG_K, select(4, i32(depth - 4u * at.y), is_partial));
      for (var i = 0u; i < 4u; i++) { // unroll
        b_slice[stage][i][at.y][at.x] = block[i];
      }
    }
  }
}

// Adds the outer product of a column of a and a row of b.
fn multiply_at(stage: u32, k: u32, seat: vec2u) {
  var b_row: array<vec4f, COL_VECTORS>;
  for (var col = 0u; col < COL_VECTORS; col++) { // unroll
    b_row[col] = b_slice[stage][k % 4u][k / 4u][seat.x + col * THREADS_ACROSS];
  }
  for (var rows = 0u; rows < ROW_VECTORS; rows++) { // unroll
    let a_col = a_slice[stage][k % 4u][k / 4u][seat.y + rows * THREADS_DOWN];
    for (var i = 0u; i < 4u; i++) { // unroll
      for (var col = 0u; col < COL_VECTORS; col++) { // unroll
        sums[4u * rows + i][col] = fma(vec4f(a_col[i]), b_row[col], sums[4u * rows + i][col]);
      }
    }
  }
}

fn tile_corner(tile: u32, tiles: vec2u) -> vec2u {
  let band_top = tile / (BAND * tiles.x) * BAND;
  let height = min(BAND, tiles.y - band_top);
  let in_band = tile - band_top * tiles.x;
  return vec2u(in_band / height * TILE_N, (band_top + in_band % height) * TILE_M);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let tiles = vec2u(div_ceil(params.n, TILE_N), div_ceil(params.m, TILE_M));
  let job = params.first_group + group.x;
  let part = job / (tiles.x * tiles.y);
  let corner = tile_corner(job % (tiles.x * tiles.y), tiles);
  // Four neighbouring threads sit in a square, so that pairs of them read the same words of both slices.
  let square = vec2u(thread / 4u % (THREADS_ACROSS / 2u), thread / (2u * THREADS_ACROSS) % (THREADS_DOWN / 2u));
  let seat = 2u * square + vec2u(thread % 2u, thread / 2u % 2u);

  let first_k = part * params.part_k;
  let depth = min(params.part_k, params.k - first_k);
  let slices = div_ceil(depth, TILE_K);

  // The last slice, the only one that can be partial, goes first. That leaves no test for the loop to make.
  let last_slice = (slices - 1u) * TILE_K;
  fetch_slice(thread, corner, first_k + last_slice);
  share_slice(thread, 0u, true, depth - last_slice);
  workgroupBarrier();

  // A constant bound spares the loop the guard that browsers add against endless ones.
  for (var slice = 0u; slice < 0x10000000u; slice++) {
    // The branch also keeps compilers from sinking these loads to where they are used.
    let has_next = slice + 1u < slices;
    if has_next {
      fetch_slice(thread, corner, first_k + slice * TILE_K);
    }
    for (var k = 0u; k < TILE_K; k++) { // unroll
      multiply_at(slice % STAGES, k, seat);
    }
    if !has_next {
      break;
    }
    if STAGES == 1u {
      workgroupBarrier();
    }
    share_slice(thread, (slice + 1u) % STAGES, false, TILE_K);
    workgroupBarrier();
  }

  for (var i = 0u; i < THREAD_M; i++) { // unroll
    let row = corner.y + 4u * (seat.y + i / 4u * THREADS_DOWN) + i % 4u;
    if row < params.m {
      for (var col = 0u; col < COL_VECTORS; col++) { // unroll
        store_four(part * params.m + row, corner.x + 4u * (seat.x + col * THREADS_ACROSS), sums[i][col]);
      }
    }
  }
}
