// Merges a few sorted runs in one dispatch. A thread finds its key's final place by counting, with a binary search in
// each other run, the keys that come before it. Ties go to the earlier run, so every key gets a place of its own.

const RUN = 1u << RUN_BITS;

struct Params {
  first_group: u32,
  length: u32,
  mask: u32,
  unused: u32,
  order: KeyOrder,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> keys_in: array<u32>;
@group(0) @binding(2) var<storage, read_write> keys_out: array<u32>;

fn precedes(other: u32, index: u32, key: u32) -> bool {
  let other_key = keys_in[min(other, key_count() - 1u)] & params.mask;
  return (other < key_count()) & ((other_key < key) | ((other_key == key) & (other < index)));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = (params.first_group + group.x) * THREADS + thread;
  if index >= key_count() {
    return;
  }
  let key = keys_in[index];
  var place = 0u;
  // Several searches advance together, so that their loads overlap.
  for (var first_run = 0u; first_run * RUN < key_count(); first_run += SEARCHES) {
    var cursors: array<u32, SEARCHES>;
    for (var i = 0u; i < SEARCHES; i++) { // unroll
      cursors[i] = (first_run + i) * RUN;
    }
    for (var level = 0u; level <= RUN_BITS; level++) {
      let step = max(RUN >> (level + 1u), 1u);
      for (var i = 0u; i < SEARCHES; i++) { // unroll
        cursors[i] += select(0u, step, precedes(cursors[i] + step - 1u, index, key & params.mask));
      }
    }
    for (var i = 0u; i < SEARCHES; i++) { // unroll
      place += cursors[i] - (first_run + i) * RUN;
    }
  }
  keys_out[place] = from_ordered(key);
  move_value(index, place);
}
