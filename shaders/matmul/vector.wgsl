// A matrix times a few VECTORS: a is the matrix when n is 1, and otherwise b. All that counts is reading it once, in order,
// with many loads in flight. A thread takes LINES of its rows or columns, SEATS apart, and STEPS along k at a time.
// LANES threads share each sum, and add their shares in a fixed order.

const LANES = THREADS / SEATS;
const WIDTH = SEATS * LINES;
const MATRIX_ALONG_K = select(B_ALONG_K, A_ALONG_K, A_IS_MATRIX);

// The padding spreads neighbouring lanes over the memory banks.
var<workgroup> shares: array<array<f32, WIDTH + u32(MATRIX_ALONG_K)>, LANES>;
var<private> sums: array<array<f32, VECTORS>, LINES>;

fn number(is_a: bool, line: u32, k: u32) -> f32 {
  if is_a {
    return a[a_index(line, k)];
  }
  return b[b_index(line, k)];
}

// The matrix's loads come first, so that they overlap. A step past the end loads at k again, and adds nothing.
fn add_terms(first: u32, last: u32, k: u32, end: u32, is_whole: bool) {
  var fetched: array<array<f32, LINES>, STEPS>;
  for (var step = 0u; step < STEPS; step++) { // unroll
    let is_real = is_whole || k + step * LANES < end;
    for (var i = 0u; i < LINES; i++) { // unroll
      fetched[step][i] = number(A_IS_MATRIX, min(first + i * SEATS, last), k + select(0u, step * LANES, is_real));
    }
  }
  for (var step = 0u; step < STEPS; step++) { // unroll
    let is_real = is_whole || k + step * LANES < end;
    for (var vector = 0u; vector < VECTORS; vector++) { // unroll
      let factor = number(!A_IS_MATRIX, vector, k + select(0u, step * LANES, is_real));
      for (var i = 0u; i < LINES; i++) { // unroll
        sums[i][vector] = select(sums[i][vector], fma(factor, fetched[step][i], sums[i][vector]), is_real);
      }
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let lines = select(params.n, params.m, A_IS_MATRIX);
  let groups_a_part = div_ceil(lines, WIDTH);
  let job = params.first_group + group.x;
  let part = begin(job / groups_a_part);
  let first = job % groups_a_part * WIDTH;
  // Neighbouring threads take whichever direction is contiguous in the matrix.
  let lane = select(thread / SEATS, thread % LANES, MATRIX_ALONG_K);
  let seat = select(thread % SEATS, thread / LANES, MATRIX_ALONG_K);

  let end = part.x + part.y;
  var k = part.x + lane;
  // A constant bound spares the loop the guard that browsers add against endless ones.
  for (var turn = 0u; turn < 0x10000000u; turn++) {
    if k + (STEPS - 1u) * LANES >= end {
      break;
    }
    add_terms(first + seat, lines - 1u, k, end, true);
    k += STEPS * LANES;
  }
  if k < end {
    add_terms(first + seat, lines - 1u, k, end, false);
  }

  for (var vector = 0u; vector < VECTORS; vector++) { // unroll
    for (var i = 0u; i < LINES; i++) { // unroll
      shares[lane][seat + i * SEATS] = sums[i][vector];
    }
    workgroupBarrier();
    for (var turn = 0u; turn < (LINES + LANES - 1u) / LANES; turn++) {
      let line = turn * THREADS + thread;
      if line < WIDTH && first + line < lines {
        var total = 0.0;
        for (var other = 0u; other < LANES; other++) {
          total += shares[other][line];
        }
        store(place_of(select(vector, first + line, A_IS_MATRIX), select(first + line, vector, A_IS_MATRIX)), total);
      }
    }
    workgroupBarrier();
  }
}
