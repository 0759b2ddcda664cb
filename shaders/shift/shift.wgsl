// Copies words between any two offsets, for a buffer that was not made to take part in copies.

struct Params {
  first_group: u32,
  source_start: u32,
  destination_start: u32,
  count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> destination: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let at = (params.first_group + group.x) * THREADS + thread;
  if at < params.count {
    destination[params.destination_start + at] = source[params.source_start + at];
  }
}
