// Each thread keeps its results in registers and reads its own rows and columns straight from global memory, four k at a
// time. There is no workgroup memory and no barrier: the cache does the sharing. That suits a short k, and GPUs whose
// workgroup memory is no faster than their cache.

// Four values of k, of one vector.
fn load_block(operand: u32, vector: u32, k: u32) -> mat4x4f {
  var block: mat4x4f;
  for (var i = 0u; i < 4u; i++) { // unroll
    if TURNS[operand] {
      block[i] = load_four(operand, line_of(operand, vector, i), k);
    } else {
      block[i] = load_vector(operand, vector, k + i);
    }
  }
  if TURNS[operand] {
    return transpose(block);
  }
  return block;
}

@compute @workgroup_size(SEATS * TILES_A_GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let part = begin_tile((params.first_group + group.x) * TILES_A_GROUP + thread / SEATS % TILES_A_GROUP);
  if part.x >= params.k {
    return;
  }
  let seat = vec2u(thread / THREADS_ACROSS % THREADS_DOWN, thread % THREADS_ACROSS);
  let end = part.x + part.y;
  var a_cols: array<array<vec4f, ROW_VECTORS>, 4>;
  var b_rows: array<array<vec4f, COL_VECTORS>, 4>;

  var k = part.x;
  for (; k + 4u <= end; k += 4u) {
    for (var row = 0u; row < ROW_VECTORS; row++) { // unroll
      let block = load_block(0u, seat.x + row * THREADS_DOWN, k);
      for (var i = 0u; i < 4u; i++) { // unroll
        a_cols[i][row] = block[i];
      }
    }
    for (var col = 0u; col < COL_VECTORS; col++) { // unroll
      let block = load_block(1u, seat.y + col * THREADS_ACROSS, k);
      for (var i = 0u; i < 4u; i++) { // unroll
        b_rows[i][col] = block[i];
      }
    }
    for (var i = 0u; i < 4u; i++) { // unroll
      accumulate(a_cols[i], b_rows[i]);
    }
  }
  for (; k < end; k++) {
    for (var row = 0u; row < ROW_VECTORS; row++) { // unroll
      a_cols[0][row] = load_vector(0u, seat.x + row * THREADS_DOWN, k);
    }
    for (var col = 0u; col < COL_VECTORS; col++) { // unroll
      b_rows[0][col] = load_vector(1u, seat.y + col * THREADS_ACROSS, k);
    }
    accumulate(a_cols[0], b_rows[0]);
  }
  store_sums(seat);
}
