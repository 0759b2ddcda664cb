// Reads the tables that `count.wgsl` filled for this pass.

@group(0) @binding(2) var<storage, read> tile_offsets: array<u32>;
@group(0) @binding(3) var<storage, read> tree: array<u32>;

// Thread d gets the place in the output where the tile's keys of digit d go.
fn run_start(tile: u32, digit: u32) -> u32 {
  if digit >= DIGITS {
    return 0u;
  }
  let block = tile / tiles_a_block();
  var start = tree[digit];
  if tile > block * tiles_a_block() {
    start += tile_offsets[tile_offsets_row(tile, block) + digit];
  }
  // Unrolled and with no branch, so that the loads overlap.
  var row = block;
  for (var level = 0u; level < TREE_LEVELS; level++) { // unroll
    start += tree[row * DIGITS + digit] * u32(row > 0u);
    row &= row - 1u;
  }
  return start;
}

// The next pass has a count of its own.
fn count_ahead(thread: u32, length: u32) {}
