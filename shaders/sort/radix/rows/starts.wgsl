// Every workgroup adds up the whole of this pass's table, and adds its own keys to the next.

@group(0) @binding(2) var<storage, read> rows: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> next_rows: array<atomic<u32>>;

// For each digit, the keys in all tiles, and then those in earlier tiles.
var<workgroup> sums: array<atomic<u32>, 2u * DIGITS>;

// Thread d gets the place in the output where the tile's keys of digit d go. Every thread must call this.
fn run_start(tile: u32, thread: u32) -> u32 {
  // Thirty-two threads share a row. Each sees so few rows that its halves of words cannot overflow.
  const_assert MOST_TILES / TEAMS * TILE <= 0xffffu;
  let tiles = tile_count();
  var all = vec4u();
  var earlier = vec4u();
  for (var first = thread / 32u; first < tiles; first += 4u * TEAMS) {
    for (var i = 0u; i < 4u; i++) { // unroll
      let row = first + i * TEAMS;
      let counts = rows[min(row, tiles - 1u) * 32u + thread % 32u];
      all += counts * u32(row < tiles);
      earlier += counts * u32(row < tile);
    }
  }
  for (var i = 0u; i < 8u; i++) { // unroll
    let digit = i * 32u + thread % 32u;
    atomicAdd(&sums[digit], (all[i / 2u] >> (i % 2u * 16u)) & 0xffffu);
    atomicAdd(&sums[DIGITS + digit], (earlier[i / 2u] >> (i % 2u * 16u)) & 0xffffu);
  }
  workgroupBarrier();
  return sum_earlier_threads(thread, atomicLoad(&sums[thread])) + atomicLoad(&sums[DIGITS + thread]);
}

fn count_ahead(thread: u32, length: u32) {
  let next_digit_mask = (params.digit_mask >> 8u) & (DIGITS - 1u);
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    if next_digit_mask != 0u && round * THREADS + thread < length {
      let digit = (keys[round] >> (params.shift + 8u)) & next_digit_mask;
      atomicAdd(&next_rows[destinations[round] / TILE * ROW_WORDS + word_in_row(digit)], 1u << shift_in_word(digit));
    }
  }
}
