@group(0) @binding(1) var<storage, read> keys: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> low: array<u32>;
@group(0) @binding(3) var<storage, read_write> high: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = params.first_group * THREADS + id.x;
  if index < key_count() {
    let key = wide_to_ordered(keys[index]);
    low[index] = key.x;
    high[index] = key.y;
  }
}
