// Each thread keeps its results in registers, so a few loads from workgroup memory feed many multiply-adds. The workgroup
// walks along k in slices of TILE_K, and fetches the next slice into registers while it works on this one.
//
// With two STAGES the next slice goes into the other half of workgroup memory, and one barrier a slice keeps writers
// from readers. With one stage that takes two barriers.
//
// A small tile has too few results to keep a workgroup busy. Then LANES threads share each result, take turns along k,
// and add up their sums at the end, in a fixed order.

const THREADS = SEATS * LANES;
const K_BLOCKS = TILE_K / 4u;
const ANY_TURNS = (A_ALIGNED && A_ALONG_K) || (B_ALIGNED && B_ALONG_K);

// A level holds the vectors of a, and then those of b, at one k. The padding spreads writes over the memory banks.
const LEVEL = A.vectors + B.vectors + select(1u, max(8u / K_BLOCKS, 1u), ANY_TURNS);
// Each index is clamped apart, so with four of them most are constant and cost nothing.
var<workgroup> slices: array<array<array<array<vec4f, LEVEL>, LANES>, STEPS>, STAGES>;

alias Fetched = array<vec4f, FETCHES>;

// The order of k within a slice is free. This one puts the blocks that neighbouring threads turn on neighbouring levels.
fn level_of(k: u32) -> u32 {
  return select(k, k % 4u * K_BLOCKS + k / 4u, ANY_TURNS);
}

// A piece is what a thread fetches in one go: a vector, or a block that turns.
fn pieces(it: Operand) -> u32 {
  return it.vectors * select(TILE_K, K_BLOCKS, turns(it));
}

// The vector and the k of a piece. Neighbouring pieces follow memory.
fn place(it: Operand, piece: u32) -> vec2u {
  if turns(it) {
    return vec2u(piece / K_BLOCKS, piece % K_BLOCKS * 4u);
  }
  return select(vec2u(piece % it.vectors, piece / it.vectors), vec2u(piece / TILE_K, piece % TILE_K), it.along_k);
}

// How far a thread's i-th vector is from its first.
fn onward(it: Operand, i: u32) -> vec2u {
  return select(place(it, i * THREADS), place(it, i / 4u * THREADS) + vec2u(0u, i % 4u), turns(it));
}

fn fetch(it: Operand, origin: u32) -> Fetched {
  var fetched: Fetched;
  for (var i = 0u; i < FETCHES; i++) { // unroll
    if i * THREADS < it.vectors * TILE_K {
      let at = onward(it, i);
      fetched[i] = load(it, origin, at.x, at.y);
    }
  }
  return fetched;
}

// Only the first `depth` values of k are real. Both operands are zeroed past that, because 0 * NaN is NaN.
fn share(it: Operand, fetched: Fetched, thread: u32, stage: u32, depth: u32) {
  let first = place(it, thread % pieces(it));
  for (var i = 0u; i < FETCHES; i++) { // unroll
    if i * THREADS < it.vectors * TILE_K && (THREADS <= pieces(it) || thread < pieces(it)) {
      var vector = fetched[i];
      if turns(it) {
        for (var line = 0u; line < 4u; line++) { // unroll
          vector[line] = fetched[(i / 4u * 4u + line) % FETCHES][i % 4u];
        }
      }
      let at = first + onward(it, i);
      let level = level_of(at.y);
      let is_real = depth == TILE_K || at.y < depth;
      slices[stage][level / LANES][level % LANES][at.x + select(A.vectors, 0u, it.is_a)] = select(vec4f(), vector, is_real);
    }
  }
}

// A thread's first vector of a, and of b.
fn seat_of(thread: u32) -> vec2u {
  if THREADS_DOWN == 1u || THREADS_ACROSS == 1u {
    return vec2u(thread / THREADS_ACROSS % THREADS_DOWN, thread % THREADS_ACROSS);
  }
  // Four neighbouring threads sit in a square, so that pairs of them read the same vectors of both operands.
  let square = vec2u(thread / (2u * THREADS_ACROSS) * 2u % THREADS_DOWN, thread / 4u * 2u % THREADS_ACROSS);
  return square + vec2u(thread / 2u % 2u, thread % 2u);
}

fn multiply_at(stage: u32, step: u32, lane: u32, seat: vec2u) {
  var b_row: array<vec4f, COL_VECTORS>;
  for (var col = 0u; col < COL_VECTORS; col++) { // unroll
    b_row[col] = slices[stage][step][lane][A.vectors + seat.y + col * THREADS_ACROSS];
  }
  var a_col: array<vec4f, ROW_VECTORS>;
  for (var row = 0u; row < ROW_VECTORS; row++) { // unroll
    a_col[row] = slices[stage][step][lane][seat.x + row * THREADS_DOWN];
  }
  accumulate(a_col, b_row);
}

// The sums pass through the memory of the slices, SHARED_ROWS of each thread's rows at a time.
fn add_lanes_and_store(thread: u32, lane: u32, seat: vec2u) {
  const CELLS = SHARED_ROWS * THREADS_DOWN * B.vectors;
  for (var round = 0u; round < SHARINGS; round++) { // unroll
    workgroupBarrier();
    for (var row = 0u; row < SHARED_ROWS; row++) { // unroll
      for (var col = 0u; col < COL_VECTORS; col++) { // unroll
        let cell = (row * THREADS_DOWN + seat.x) * B.vectors + seat.y + col * THREADS_ACROSS;
        slices[0][cell / LEVEL][lane][cell % LEVEL] = sums[round * SHARED_ROWS + row][col];
      }
    }
    workgroupBarrier();
    for (var turn = 0u; turn < (CELLS + THREADS - 1u) / THREADS; turn++) {
      let cell = turn * THREADS + thread;
      let row = row_of(cell / B.vectors % THREADS_DOWN, round * SHARED_ROWS + cell / B.vectors / THREADS_DOWN);
      if cell < CELLS && row < params.m {
        var total = vec4f();
        for (var other = 0u; other < LANES; other++) {
          total += slices[0][cell / LEVEL][other][cell % LEVEL];
        }
        let col = corner.y + line_of(B, cell % B.vectors, 0u);
        store_four(place_of(row, col), col, line_of(B, 0u, 1u), total);
      }
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let part = begin_tile(params.first_group + group.x);
  let seat = seat_of(thread);
  let lane = thread / SEATS % LANES;
  let a_first = place(A, thread % pieces(A));
  let b_first = place(B, thread % pieces(B));
  var origins = vec2u(address_of(A, a_first.x, part.x + a_first.y), address_of(B, b_first.x, part.x + b_first.y));

  // The last slice, the only one that can be partial, goes first. That leaves no test for the loop to make.
  let last = (part.y - 1u) / TILE_K;
  var a_next = fetch(A, origins.x + distance_to(A, 0u, last * TILE_K));
  var b_next = fetch(B, origins.y + distance_to(B, 0u, last * TILE_K));
  share(A, a_next, thread, 0u, part.y - last * TILE_K);
  share(B, b_next, thread, 0u, part.y - last * TILE_K);
  workgroupBarrier();

  // A constant bound spares the loop the guard that browsers add against endless ones.
  for (var slice = 0u; slice < 0x10000000u; slice++) {
    // The branch also keeps compilers from sinking these loads to where they are used.
    if slice < last {
      a_next = fetch(A, origins.x);
      b_next = fetch(B, origins.y);
    }
    for (var step = 0u; step < STEPS; step++) { // unroll
      multiply_at(slice % STAGES, step, lane, seat);
    }
    if slice >= last {
      break;
    }
    if STAGES == 1u {
      workgroupBarrier();
    }
    share(A, a_next, thread, (slice + 1u) % STAGES, TILE_K);
    share(B, b_next, thread, (slice + 1u) % STAGES, TILE_K);
    origins += vec2u(distance_to(A, 0u, TILE_K), distance_to(B, 0u, TILE_K));
    workgroupBarrier();
  }

  if LANES == 1u {
    store_sums(seat);
  } else {
    add_lanes_and_store(thread, lane, seat);
  }
}
