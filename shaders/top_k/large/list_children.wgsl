// The children of each row's k best cells, in the row's order. One past the row's end comes last and is the worst key
// that there is, so it loses even a tie.

@group(0) @binding(1) var<storage, read> keys: array<Key>;
@group(0) @binding(2) var<storage, read> cells: array<u32>;
@group(0) @binding(3) var<storage, read_write> children: array<Key>;

fn write(at: u32) {
  let parent = at >> params.fan_bits;
  let index = at + ((cells[parent] - parent) << params.fan_bits);
  let key = ordered(keys[parent / params.k * params.length + min(index, params.length - 1u)]);
  children[at] = select(Key(0xffffffffu), key, index < params.length);
}
