// Turns the places of the best children in their list into places in the row.

@group(0) @binding(1) var<storage, read> keys: array<Key>;
@group(0) @binding(2) var<storage, read> cells: array<u32>;
@group(0) @binding(3) var<storage, read_write> out_keys: array<Key>;
@group(0) @binding(4) var<storage, read_write> out_indices: array<u32>;

fn write(at: u32) {
  let row = at / params.k;
  let parent = out_indices[at] >> params.fan_bits;
  let index = out_indices[at] + ((cells[row * params.k + parent] - parent) << params.fan_bits);
  out_keys[at] = keys[row * params.length + index];
  out_indices[at] = index;
}
