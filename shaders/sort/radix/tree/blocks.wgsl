// The keys are cut into tiles, and the tiles are grouped in blocks. Two tables, of one number for each digit a row,
// tell a tile where its keys go:
// - `tile_offsets`: a row for each tile but the first of its block, counting the keys in the block's earlier tiles.
// - `tree`: row 0 counts all keys with a smaller digit. The other rows are a Fenwick tree over the blocks, so the
//   keys in all earlier blocks are the sum of a few rows. Building it with atomics saves a dispatch that scans.

fn tiles_a_block() -> u32 {
  return (tile_count() + params.most_blocks - 1u) / params.most_blocks;
}

fn tile_offsets_row(tile: u32, block: u32) -> u32 {
  return (tile - block - 1u) * DIGITS;
}
