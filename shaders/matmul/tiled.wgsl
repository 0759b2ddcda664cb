// A workgroup computes a square of results, one a thread. It copies squares of a and b into workgroup memory,
// so each number is fetched once and used SIDE times. A barrier stands between every copy and its use.

var<workgroup> a_tile: array<array<f32, SIDE>, SIDE>;
var<workgroup> b_tile: array<array<f32, SIDE>, SIDE>;

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let job = params.first_group + group.x;
  let tiles_across = div_ceil(params.n, SIDE);
  let tiles = tiles_across * div_ceil(params.m, SIDE);
  let tile = job % tiles;
  begin(job / tiles);
  let row = tile / tiles_across * SIDE + thread.y;
  let col = tile % tiles_across * SIDE + thread.x;

  var sum = 0.0;
  for (var start = 0u; start < params.k; start += SIDE) {
    // Both operands are zeroed past the end of k, because 0 * NaN is NaN.
    let k = start + thread.xy;
    let safe_k = min(k, vec2u(params.k - 1u));
    a_tile[thread.y][thread.x] = select(0.0, a[a_index(min(row, params.m - 1u), safe_k.x)], k.x < params.k);
    b_tile[thread.y][thread.x] = select(0.0, b[b_index(min(col, params.n - 1u), safe_k.y)], k.y < params.k);
    workgroupBarrier();
    for (var i = 0u; i < SIDE; i++) {
      sum = fma(a_tile[thread.y][i], b_tile[i][thread.x], sum);
    }
    workgroupBarrier();
  }
  if row < params.m && col < params.n {
    store(place_of(row, col), sum);
  }
}
