// One window of a stage, for items too far apart to share a tile. No two threads touch the same item.

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread_in_group: u32) {
  let thread = (params.first_group + group.x) * THREADS + thread_in_group;
  let opens_stage = params.opens_stage != 0u;
  for (var slot = 0u; slot < HELD; slot++) { // unroll
    held[slot] = load_item(source_of(thread, slot, params.low_bit, opens_stage));
  }
  merge_held();
  for (var slot = 0u; slot < HELD; slot++) { // unroll
    store_item(index_of(thread, slot, params.low_bit, opens_stage), held[slot]);
  }
}
