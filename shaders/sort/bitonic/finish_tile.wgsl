// A workgroup does the last steps of a stage, those that stay within its tile.

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = (params.first_group + group.x) * TILE;
  if first >= key_count() {
    return;
  }
  // Reading the tile in order gives each thread the highest window, so that one needs no workgroup memory.
  const TOP = TILE_BITS - WINDOW;
  for (var slot = 0u; slot < HELD; slot++) { // unroll
    held[slot] = load_item(first + index_of(thread, slot, TOP, false));
  }
  merge_held();
  put_held(thread, TOP, false);
  merge_bits(thread, TOP, false);
  store_tile(first, thread);
}
