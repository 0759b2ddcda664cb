// Each thread keeps its results in registers, so a few loads from workgroup memory feed many multiply-adds. The workgroup
// walks along k in slices of TILE_K, and fetches the next slice into registers while it works on this one.
//
// With two STAGES the next slice goes into the other half of workgroup memory, and one barrier a slice keeps writers
// from readers. With one stage that takes two barriers.
//
// A small tile has too few results to keep a workgroup busy. Then LANES threads share each result, take turns along k,
// and add up their sums at the end, in a fixed order.

const THREADS = SEATS * LANES;
const VECTORS = SIDES / 4u;
const K_BLOCKS = TILE_K / 4u;

// The padding spreads writes that follow k over the memory banks.
const PITCHES = select(VECTORS, select(VECTORS | vec2u(1u), VECTORS + max(8u / K_BLOCKS, 1u), TURNS), ALONG_K);
const SLICE = TILE_K * (PITCHES.x + PITCHES.y);

// The slices, and at the end the sums on their way out.
var<workgroup> cells: array<vec4f, max(STAGES * SLICE, SHARED_ROWS * THREADS * COL_VECTORS)>;
var<private> fetched: array<array<vec4f, FETCHES>, 2>;

fn slice_start(stage: u32, operand: u32) -> u32 {
  return stage * SLICE + operand * TILE_K * PITCHES.x;
}

fn offset_of(operand: u32, k: u32) -> u32 {
  return select(k, k % 4u * K_BLOCKS + k / 4u, TURNS[operand]) * PITCHES[operand];
}

// Whether a thread has an i-th fetch. For most the compiler can tell.
fn has_fetch(operand: u32, thread: u32, i: u32) -> bool {
  let first = select(i, i / 4u, TURNS[operand]) * THREADS;
  let count = VECTORS[operand] * select(TILE_K, K_BLOCKS, TURNS[operand]);
  return first + THREADS <= count || (first < count && first + thread < count);
}

// The vector and the k of a thread's i-th fetch. Neighbouring threads follow memory.
fn place(operand: u32, thread: u32, i: u32) -> vec2u {
  let first = select(i, i / 4u, TURNS[operand]) * THREADS;
  let run = select(VECTORS[operand], select(TILE_K, K_BLOCKS, TURNS[operand]), ALONG_K[operand]);
  let within = first % run + thread;
  let at = vec2u(within % run, first / run + within / run);
  return select(at, at.yx * vec2u(1u, select(1u, 4u, TURNS[operand])), ALONG_K[operand]);
}

fn fetch_slice(thread: u32, k: u32) {
  for (var operand = 0u; operand < 2u; operand++) { // unroll
    for (var i = 0u; i < FETCHES; i++) { // unroll
      if has_fetch(operand, thread, i) {
        let at = place(operand, thread, i);
        if TURNS[operand] {
          fetched[operand][i] = load_four(operand, line_of(operand, at.x, i % 4u), k + at.y);
        } else {
          fetched[operand][i] = load_vector(operand, at.x, k + at.y);
        }
      }
    }
  }
}

fn share_slice(thread: u32, stage: u32) {
  for (var operand = 0u; operand < 2u; operand++) { // unroll
    for (var i = 0u; i < FETCHES; i++) { // unroll
      if has_fetch(operand, thread, i) {
        let at = place(operand, thread, i);
        var cell = slice_start(stage, operand) + offset_of(operand, at.y) + at.x;
        var vector = fetched[operand][i];
        if TURNS[operand] {
          cell += offset_of(operand, i % 4u);
          for (var line = 0u; line < 4u; line++) { // unroll
            vector[line] = fetched[operand][(i / 4u * 4u + line) % FETCHES][i % 4u];
          }
        }
        cells[cell] = vector;
      }
    }
  }
}

// A thread's first vector of each operand.
fn seat_of(thread: u32) -> vec2u {
  if THREADS_DOWN % 2u == 1u || THREADS_ACROSS % 2u == 1u {
    return vec2u(thread / THREADS_ACROSS % THREADS_DOWN, thread % THREADS_ACROSS);
  }
  // Four neighbouring threads sit in a square, so that pairs of them read the same vectors of both operands.
  let square = vec2u(thread / (2u * THREADS_ACROSS) * 2u % THREADS_DOWN, thread / 4u * 2u % THREADS_ACROSS);
  return square + vec2u(thread / 2u % 2u, thread % 2u);
}

fn multiply_at(stage: u32, seat: vec2u, lane: u32, step: u32) {
  var first = seat;
  for (var operand = 0u; operand < 2u; operand++) { // unroll
    first[operand] += slice_start(stage, operand) + offset_of(operand, lane) + offset_of(operand, step * LANES);
  }
  var b_row: array<vec4f, COL_VECTORS>;
  for (var col = 0u; col < COL_VECTORS; col++) { // unroll
    b_row[col] = cells[first.y + col * THREADS_ACROSS];
  }
  var a_col: array<vec4f, ROW_VECTORS>;
  for (var row = 0u; row < ROW_VECTORS; row++) { // unroll
    a_col[row] = cells[first.x + row * THREADS_DOWN];
  }
  accumulate(a_col, b_row);
}

// Adds up the lanes of the rows in `cells`, which are each thread's from `first_row`, and stores them in memory's order.
fn store_shared(thread: u32, first_row: u32) {
  const WIDTH = TILE_N / ITEM_WIDTH;
  const ROWS = SHARED_ROWS * THREADS_DOWN;
  for (var round = 0u; round < (ROWS * WIDTH + THREADS - 1u) / THREADS; round++) {
    let item = round * THREADS + thread;
    let row = row_of(item / WIDTH % THREADS_DOWN, first_row + item / WIDTH / THREADS_DOWN);
    let col = item % WIDTH * ITEM_WIDTH;
    if item < ROWS * WIDTH && row < params.m && corner.y + col < params.n {
      let cell = item / WIDTH * VECTORS.y + select(col / 4u, col % VECTORS.y, SPREAD.y);
      var sum = vec4f();
      for (var lane = 0u; lane < LANES; lane++) {
        if ITEM_WIDTH == 4u {
          sum += cells[cell + lane * ROWS * VECTORS.y];
        } else {
          sum.x += cells[cell + lane * ROWS * VECTORS.y][select(col % 4u, col / VECTORS.y, SPREAD.y)];
        }
      }
      store(row, corner.y + col, item_of(sum, 0u));
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let part = begin_tile(params.first_group + group.x);
  let seat = seat_of(thread);
  let lane = thread / SEATS % LANES;
  let whole_slices = part.y / TILE_K;

  fetch_slice(thread, part.x);
  share_slice(thread, 0u);
  workgroupBarrier();

  // A constant bound spares the loop the guard that browsers add against endless ones.
  for (var slice = 0u; slice < 0x10000000u; slice++) {
    if slice == whole_slices {
      break;
    }
    // The branch also keeps compilers from sinking these loads to where they are used.
    let next = (slice + 1u) * TILE_K;
    if next < part.y {
      fetch_slice(thread, part.x + next);
    }
    for (var step = 0u; step < STEPS; step++) { // unroll
      multiply_at(slice % STAGES, seat, lane, step);
    }
    if next >= part.y {
      break;
    }
    if STAGES == 1u {
      workgroupBarrier();
    }
    share_slice(thread, (slice + 1u) % STAGES);
    workgroupBarrier();
  }
  let steps_left = (part.y % TILE_K + LANES - 1u - lane) / LANES;
  for (var step = 0u; step < 0x10000000u; step++) {
    if step == steps_left {
      break;
    }
    multiply_at(whole_slices % STAGES, seat, lane, step % STEPS);
  }

  if SHARED_ROWS == 0u {
    store_sums(seat);
    return;
  }
  for (var round = 0u; round < SHARINGS; round++) { // unroll
    workgroupBarrier();
    for (var row = 0u; row < SHARED_ROWS; row++) { // unroll
      for (var col = 0u; col < COL_VECTORS; col++) { // unroll
        let cell = ((lane * SHARED_ROWS + row) * THREADS_DOWN + seat.x) * VECTORS.y + seat.y + col * THREADS_ACROSS;
        cells[cell] = sums[round * SHARED_ROWS + row][col];
      }
    }
    workgroupBarrier();
    store_shared(thread, round * SHARED_ROWS);
  }
}
