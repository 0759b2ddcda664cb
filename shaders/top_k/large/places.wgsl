// What the small steps around the sorts of a large k have in common. Each has a thread for every number that it writes.

struct Params {
  first_group: u32,
  length: u32,
  k: u32,
  fan_bits: u32,
  order: KeyOrder,
  count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let at = (params.first_group + group.x) * THREADS + thread;
  if at < params.count {
    write(at);
  }
}
