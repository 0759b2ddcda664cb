// A workgroup counts the digits in one block of tiles, and enters the counts in the tables. Workgroups meet only in
// atomic additions whose results nobody reads before the next dispatch, so their order does not matter.

@group(0) @binding(2) var<storage, read_write> tile_offsets: array<u32>;
@group(0) @binding(3) var<storage, read_write> tree: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> next_tree: array<u32>;
// For each block, the bits in which keys differ. The pass of a word's lowest digit notes them, so that a later pass need
// not read the keys to count a digit that they all share.
@group(0) @binding(5) var<storage, read_write> block_differences: array<u32>;

var<workgroup> all_differences: atomic<u32>;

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

  let first_key = ordered_key(0u);
  var differences = 0u;
  if params.shift > 0u {
    differences = block_differences[min(thread, blocks - 1u)];
  }
  var known_differences = 0u;
  var count = 0u;
  for (var tile = first_tile; tile < end_tile; tile++) {
    if tile > first_tile && thread < DIGITS {
      tile_offsets[tile_offsets_row(tile, block) + thread] = count;
    }
    // The first tile is always read, so that it does not wait for the notes.
    if tile == first_tile || params.shift == 0u || digit_of(known_differences) != 0u {
      count_tile(tile * TILE, thread);
      differences |= differences_from(first_key);
    } else if thread == 0u {
      atomicAdd(&counts[digit_of(first_key) * COPIES], min(TILE, key_count() - tile * TILE));
    }
    if (differences & ~known_differences) != 0u {
      atomicOr(&all_differences, differences);
    }
    workgroupBarrier();
    known_differences = atomicLoad(&all_differences);
    count = 0u;
    for (var copy = 0u; copy < COPIES; copy++) { // unroll
      count += atomicLoad(&counts[thread % DIGITS * COPIES + copy]);
    }
    workgroupBarrier();
  }

  if params.shift == 0u && thread == 0u {
    block_differences[block] = known_differences;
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
