// Values follow their keys: into the same places in workgroup memory, then out to the same destinations.

const HAS_VALUES = true;

@group(0) @binding(5) var<storage, read> values_in: array<Input>;
@group(0) @binding(6) var<storage, read_write> values_out: array<Output>;

var<private> values: array<u32, KEYS_A_THREAD>;

fn load_values(tile: u32, thread: u32, tile_is_full: bool) {
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    values[round] = tile * TILE + index_in_tile(thread, round);
  }
  if params.values_are_indices == 0u {
    for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
      values[round] = value_of(values_in[select(min(values[round], key_count() - 1u), values[round], tile_is_full)]);
    }
  }
}

fn scatter_values(thread: u32, length: u32) {
  workgroupBarrier();
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    put(places[round], values[round]);
  }
  workgroupBarrier();
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    if round * THREADS + thread < length {
      values_out[destinations[round]] = output_of(keys[round], take(round, thread));
    }
  }
}

fn copy_values(first: u32) {
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    values_out[first + round * STEP] = output_of(keys[round], values[round]);
  }
}
