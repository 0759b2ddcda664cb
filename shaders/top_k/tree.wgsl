// The best k of a row, by a tournament. Keys are mapped so that less is better, and of equal keys the earlier is better.
// Level 0 is the row. Each cell of a higher level holds the least key of a run of cells below, its children. Whatever is
// among the best k of a level has its parent among the best k of the level above, or k cells there would each have a
// better child. So the search reads the row once to build the levels, and then only the children of k cells a level.
// What it reads depends on no key's value.

struct Params {
  first_group: u32,
  length: u32,
  k: u32,
  // A cell has 2^fan_bits children.
  fan_bits: u32,
  order: KeyOrder,
  // The level to build, or to start the search from.
  level: u32,
  // The cells of all levels above one row.
  cells_a_row: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> keys: array<Key>;

fn level_length(level: u32) -> u32 {
  return ((params.length - 1u) >> (level * params.fan_bits)) + 1u;
}

// In `keys` for level 0, and otherwise in `tree`.
fn level_start(row: u32, level: u32) -> u32 {
  var start = row * select(params.cells_a_row, params.length, level == 0u);
  for (var below = 1u; below < level; below++) {
    start += level_length(below);
  }
  return start;
}
