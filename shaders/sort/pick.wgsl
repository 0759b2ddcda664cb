// Copies an item of one or two words for each key: the one in its own place, or the one that its index names.

struct Params {
  first_group: u32,
  length: u32,
  words: u32,
  by_index: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> items: array<u32>;
@group(0) @binding(2) var<storage, read> indices: array<u32>;
@group(0) @binding(3) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = params.first_group * THREADS + id.x;
  if place >= key_count() {
    return;
  }
  var source = place;
  if params.by_index != 0u {
    source = indices[place];
  }
  for (var word = 0u; word < params.words; word++) {
    out[place * params.words + word] = items[source * params.words + word];
  }
}
