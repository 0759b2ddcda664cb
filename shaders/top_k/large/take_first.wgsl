// The first k of each sorted row.

@group(0) @binding(1) var<storage, read> keys: array<Key>;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> out_keys: array<Key>;
@group(0) @binding(4) var<storage, read_write> out_indices: array<u32>;

fn write(at: u32) {
  let start = at / params.k * params.length;
  let index = order[start + at % params.k];
  out_keys[at] = keys[index];
  out_indices[at] = index - start;
}
