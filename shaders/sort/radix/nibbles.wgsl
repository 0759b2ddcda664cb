// Finds each key's place in its tile once the tile is ordered by a digit of 4 bits. A thread owns a run of the tile and
// counts its digits in two registers, so no two threads ever meet in an atomic.

const_assert DIGITS == 16u && KEYS_A_THREAD > 8u && KEYS_A_THREAD < 16u;

// How far apart a thread's keys lie.
const STEP = 1u;
// A row of words for each of eight digits, with a column for each thread. The high halves serve the other eight.
const COUNTERS = 8u * THREADS;
// They are written whole, so none needs clearing.
const TABLE_WORDS = 0u;

fn index_in_tile(thread: u32, round: u32) -> u32 {
  return thread * KEYS_A_THREAD + round;
}

fn rank(thread: u32, length: u32, by_arrival: bool) {
  var counts = vec2u();
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    let digit = digit_of(keys[round]);
    let one = u32(index_in_tile(thread, round) < length) << (digit % 8u * 4u);
    places[round] = (select(counts.x, counts.y, digit >= 8u) >> (digit % 8u * 4u)) & 15u;
    counts += select(vec2u(one, 0u), vec2u(0u, one), digit >= 8u);
  }
  for (var row = 0u; row < 8u; row++) { // unroll
    let pair = (counts >> vec2u(row * 4u)) & vec2u(15u);
    put(row * THREADS + thread, pair.x | (pair.y << 16u));
  }
}

fn first_place(digit: u32, thread: u32, low_digits: u32) -> u32 {
  let word = take(0u, digit % 8u * THREADS + thread);
  return select(word & 0xffffu, (word >> 16u) + low_digits, digit >= 8u);
}

// Turns ranks within a thread into places in the tile, by a running sum through the rows. Thread d gets the place where
// digit d starts.
fn ranks_to_places(thread: u32) -> u32 {
  workgroupBarrier();
  var earlier: array<u32, 8>;
  var sum = 0u;
  for (var i = 0u; i < 8u; i++) { // unroll
    earlier[i] = sum;
    sum += take(0u, thread * 8u + i);
  }
  let start = sum_earlier_threads(thread, sum);
  for (var i = 0u; i < 8u; i++) { // unroll
    put(thread * 8u + i, start + earlier[i]);
  }
  if thread == THREADS - 1u {
    put(COUNTERS, start + sum);
  }
  workgroupBarrier();
  let low_digits = take(0u, COUNTERS) & 0xffffu;
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    places[round] += first_place(digit_of(keys[round]), thread, low_digits);
  }
  return first_place(thread % DIGITS, 0u, low_digits);
}
