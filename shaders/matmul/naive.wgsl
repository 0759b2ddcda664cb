// A thread computes one result, reading its whole row of a and column of b from global memory.
// Threads share nothing, so nothing can race.

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let job = params.first_group + group.x;
  let tiles_across = div_ceil(params.n, SIDE);
  let tiles = tiles_across * div_ceil(params.m, SIDE);
  let tile = job % tiles;
  begin(job / tiles);
  let row = tile / tiles_across * SIDE + thread.y;
  let col = tile % tiles_across * SIDE + thread.x;
  if row >= params.m || col >= params.n {
    return;
  }
  var sum = 0.0;
  for (var k = 0u; k < params.k; k++) {
    sum = fma(a[a_index(row, k)], b[b_index(col, k)], sum);
  }
  store(place_of(row, col), sum);
}
