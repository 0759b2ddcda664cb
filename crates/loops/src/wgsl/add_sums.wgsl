struct Params {
  first_group: u32,
  length: u32,
  start: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> sums: array<f32>;
@group(0) @binding(2) var<storage, read_write> exact_sums: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let at = (params.first_group + workgroup.x) * 256u + lane;
  if at < params.length {
    exact_add(params.start + at, sums[at]);
    sums[at] = exact_total(params.start + at);
  }
}
