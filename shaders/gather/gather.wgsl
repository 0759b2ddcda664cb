// out[i] = data[indices[i]], as bits, and zero where the index is past the end. A thread does a few elements a workgroup
// apart, so that its scattered loads are in flight together.

struct Params {
  first_group: u32,
  data_length: u32,
  count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> data: array<Item>;
@group(0) @binding(2) var<storage, read> indices: array<u32>;
@group(0) @binding(3) var<storage, read_write> out: array<Item>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = (params.first_group + group.x) * THREADS * EACH + thread;
  var found: array<Item, EACH>;
  for (var i = 0u; i < EACH; i++) { // unroll
    let index = indices[min(first + i * THREADS, params.count - 1u)];
    let is_within = index < params.data_length;
    found[i] = select(Item(), data[select(0u, index, is_within)], is_within);
  }
  for (var i = 0u; i < EACH; i++) { // unroll
    if first + i * THREADS < params.count {
      out[first + i * THREADS] = found[i];
    }
  }
}
