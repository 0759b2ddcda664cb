// A value goes where its key goes.

@group(0) @binding(3) var<storage, read> values_in: array<u32>;
@group(0) @binding(4) var<storage, read_write> values_out: array<u32>;

fn move_value(index: u32, place: u32) {
  values_out[place] = values_in[index];
}
