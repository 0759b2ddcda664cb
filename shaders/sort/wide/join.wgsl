@group(0) @binding(1) var<storage, read> low: array<u32>;
@group(0) @binding(2) var<storage, read> high: array<u32>;
@group(0) @binding(3) var<storage, read_write> keys: array<vec2u>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = params.first_group * THREADS + id.x;
  if index < key_count() {
    keys[index] = wide_from_ordered(vec2u(low[index], high[index]));
  }
}
