// Adds up each block. The last numbers come first, so that the first are still in the cache when the next dispatch starts.

@group(0) @binding(2) var<storage, read_write> block_sums: array<Number>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // Nothing follows the very last block, so it needs no sum, and every block here is whole.
  let block = params.blocks - 2u - (params.first_group + group.x);
  var sums = vec4<Number>();
  for (var tile = 1u; tile <= params.tiles_a_block; tile++) {
    let vector = ((block + 1u) * params.tiles_a_block - tile) * TILE_VECTORS + thread;
    sums += data[vector] + data[vector + THREADS];
  }
  let total = add_across_threads((sums.x + sums.y) + (sums.z + sums.w), thread).total;
  if thread == 0u {
    block_sums[block] = total;
  }
}
