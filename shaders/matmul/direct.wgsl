// Each thread keeps its results in registers and reads its own rows and columns straight from global memory, four k at a
// time. There is no workgroup memory and no barrier: the cache does the sharing. That suits tiny products, and GPUs whose
// workgroup memory is no faster than their cache.

// A vector at four values of k, of which the first `depth` are real. Both operands need the zeros: 0 * NaN is NaN.
fn load_block(it: Operand, origin: u32, vectors: u32, depth: u32) -> mat4x4f {
  var block: mat4x4f;
  for (var k = 0u; k < 4u; k++) { // unroll
    block[k] = load(it, origin, vectors, k);
  }
  if turns(it) {
    block = transpose(block);
  }
  for (var k = 0u; k < 4u; k++) { // unroll
    block[k] = select(vec4f(), block[k], k < depth);
  }
  return block;
}

fn multiply_blocks(origins: vec2u, depth: u32) {
  var a_cols: array<array<vec4f, ROW_VECTORS>, 4>;
  for (var row = 0u; row < ROW_VECTORS; row++) { // unroll
    let block = load_block(A, origins.x, row * THREADS_DOWN, depth);
    for (var k = 0u; k < 4u; k++) { // unroll
      a_cols[k][row] = block[k];
    }
  }
  var b_rows: array<array<vec4f, COL_VECTORS>, 4>;
  for (var col = 0u; col < COL_VECTORS; col++) { // unroll
    let block = load_block(B, origins.y, col * THREADS_ACROSS, depth);
    for (var k = 0u; k < 4u; k++) { // unroll
      b_rows[k][col] = block[k];
    }
  }
  for (var k = 0u; k < 4u; k++) { // unroll
    accumulate(a_cols[k], b_rows[k]);
  }
}

@compute @workgroup_size(SEATS * TILES_A_GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let part = begin_tile((params.first_group + group.x) * TILES_A_GROUP + thread / SEATS % TILES_A_GROUP);
  if part.x >= params.k {
    return;
  }
  let seat = vec2u(thread / THREADS_ACROSS % THREADS_DOWN, thread % THREADS_ACROSS);
  var origins = vec2u(address_of(A, seat.x, part.x), address_of(B, seat.y, part.x));
  for (var block = 0u; block < part.y / 4u; block++) {
    multiply_blocks(origins, 4u);
    origins += vec2u(distance_to(A, 0u, 4u), distance_to(B, 0u, 4u));
  }
  if part.y % 4u > 0u {
    multiply_blocks(origins, part.y % 4u);
  }
  store_sums(seat);
}
