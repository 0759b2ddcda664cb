// A workgroup sorts one tile of the input. For a short array this is the whole sort.

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = (params.first_group + group.x) * TILE;
  if first >= key_count() {
    return;
  }
  // A short array takes only the first few threads' items, and only the stages that it needs.
  let stages = clamp(32u - countLeadingZeros(key_count() - 1u), WINDOW, TILE_BITS);
  for (var slot = 0u; slot < HELD; slot++) { // unroll
    held[slot] = load_input(first + index_of(thread, slot, stages - WINDOW, false));
  }
  sort_held();
  put_held(thread, 0u, false);
  for (var stage = WINDOW + 1u; stage <= stages; stage++) {
    merge_bits(thread, stage, true);
  }
  store_tile(first, thread);
}
