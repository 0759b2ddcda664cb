// A workgroup takes as many whole rows as it has threads for. Each thread counts the keys of its row that are better
// than its own, which is its place in the result. A row is padded to a multiple of STEP with the worst key that there
// is, which comes last and so loses even a tie.

struct Params {
  first_group: u32,
  length: u32,
  k: u32,
  rows: u32,
  order: KeyOrder,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> keys: array<Key>;
@group(0) @binding(2) var<storage, read_write> out_keys: array<Key>;
@group(0) @binding(3) var<storage, read_write> out_indices: array<u32>;

var<workgroup> tile: array<Key, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let steps = (params.length + STEP - 1u) / STEP;
  let stride = steps * STEP;
  let rows_a_group = THREADS / stride;
  let row = (params.first_group + group.x) * rows_a_group + thread / stride;
  let index = thread % stride;
  let bits = keys[min(row, params.rows - 1u) * params.length + min(index, params.length - 1u)];
  let own = ordered(bits);
  tile[thread] = select(Key(0xffffffffu), own, index < params.length);
  workgroupBarrier();
  if index >= params.length || thread >= rows_a_group * stride || row >= params.rows {
    return;
  }

  var rank = 0u;
  for (var step = 0u; step < THREADS / STEP; step++) {
    if step == steps {
      break;
    }
    for (var i = 0u; i < STEP; i++) { // unroll
      let key = tile[thread - index + step * STEP + i];
      rank += u32(select(is_less(key, own), !is_less(own, key), step * STEP + i < index));
    }
  }
  if rank < params.k {
    out_keys[row * params.k + rank] = bits;
    out_indices[row * params.k + rank] = index;
  }
}
