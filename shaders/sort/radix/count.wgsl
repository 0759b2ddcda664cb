// A workgroup counts the digits in one block of tiles, and enters the counts in the tables. Workgroups meet only in
// atomic additions whose results nobody reads before the next dispatch, so their order does not matter.

@group(0) @binding(2) var<storage, read_write> tile_offsets: array<u32>;
@group(0) @binding(3) var<storage, read_write> tree: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> next_tree: array<u32>;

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

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let blocks = min(tile_count(), params.most_blocks);
  if params.first_group + group.x >= blocks {
    return;
  }
  // Last block first: the keys that the previous pass wrote last may still be in the cache.
  let block = blocks - 1u - (params.first_group + group.x);
  let first_tile = block * tiles_a_block();
  let end_tile = min(first_tile + tiles_a_block(), tile_count());

  var count = 0u;
  for (var tile = first_tile; tile < end_tile; tile++) {
    if tile > first_tile && thread < DIGITS {
      tile_offsets[tile_offsets_row(tile, block) + thread] = count;
    }
    count_tile(tile * TILE, thread);
    workgroupBarrier();
    count = 0u;
    for (var copy = 0u; copy < COPIES; copy++) { // unroll
      count += atomicLoad(&counts[thread % DIGITS * COPIES + copy]);
    }
    workgroupBarrier();
  }

  let smaller = sum_earlier_threads(thread, count);
  if thread < DIGITS {
    atomicAdd(&tree[thread], smaller);
    for (var row = block + 1u; row < blocks; row += row & (0u - row)) {
      atomicAdd(&tree[row * DIGITS + thread], count);
    }
    next_tree[block * DIGITS + thread] = 0u;
  }
}
