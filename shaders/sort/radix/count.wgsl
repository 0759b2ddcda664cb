// A workgroup counts the digits in one block of tiles, and enters the counts in the tables. Workgroups meet only in
// atomic additions whose results nobody reads before the next dispatch, so their order does not matter.

@group(0) @binding(2) var<storage, read_write> tile_offsets: array<u32>;
@group(0) @binding(3) var<storage, read_write> tree: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> next_tree: array<u32>;

var<workgroup> counts: array<atomic<u32>, DIGITS>;

fn count_tile(first: u32, thread: u32) {
  if first + TILE <= params.length {
    load_keys(first + thread, THREADS, true);
    convert_input();
    for (var i = 0u; i < KEYS_A_THREAD; i++) { // unroll
      atomicAdd(&counts[digit_of(keys[i])], 1u);
    }
  } else {
    load_keys(first + thread, THREADS, false);
    convert_input();
    for (var i = 0u; i < KEYS_A_THREAD; i++) { // unroll
      atomicAdd(&counts[digit_of(keys[i])], u32(first + i * THREADS + thread < params.length));
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // Last block first: the keys that the previous pass wrote last may still be in the cache.
  let block = params.blocks - 1u - (params.first_group + group.x);
  let block_start = block * params.tiles_a_block * TILE;
  let tiles = min(params.tiles_a_block, (params.length - block_start + TILE - 1u) / TILE);

  var count = 0u;
  for (var tile = 0u; tile < tiles; tile++) {
    if tile > 0u && thread < DIGITS {
      tile_offsets[tile_offsets_row(block, tile) + thread] = count;
    }
    count_tile(block_start + tile * TILE, thread);
    workgroupBarrier();
    count = atomicLoad(&counts[thread % DIGITS]);
    workgroupBarrier();
  }

  let smaller = sum_smaller_digits(thread, count);
  if thread < DIGITS {
    atomicAdd(&tree[thread], smaller);
    for (var row = block + 1u; row < params.blocks; row += row & (0u - row)) {
      atomicAdd(&tree[row * DIGITS + thread], count);
    }
    next_tree[block * DIGITS + thread] = 0u;
  }
}
