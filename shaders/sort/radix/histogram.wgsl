// Counts the digits of a tile in workgroup memory.

// Where digits are few, each has several counters, so that fewer threads meet in one.
const_assert COPIES * DIGITS == THREADS;
var<workgroup> counts: array<atomic<u32>, THREADS>;

fn count_tile(first: u32, thread: u32) {
  if first + TILE <= key_count() {
    load_keys(first + thread, THREADS, true);
    convert_input();
    for (var i = 0u; i < KEYS_A_THREAD; i++) { // unroll
      atomicAdd(&counts[digit_of(keys[i]) * COPIES + thread % COPIES], 1u);
    }
  } else {
    load_keys(first + thread, THREADS, false);
    convert_input();
    for (var i = 0u; i < KEYS_A_THREAD; i++) { // unroll
      atomicAdd(&counts[digit_of(keys[i]) * COPIES + thread % COPIES], u32(first + i * THREADS + thread < key_count()));
    }
  }
}
