// The second pass of a product whose k was cut into parts: `a` holds params.k partial results, one after another.
// LANES threads share each sum and add in a fixed order, so the bits are the same on every run.
// With no parts at all, this is out = beta * c.

const OUTPUTS = THREADS / LANES;

var<workgroup> shares: array<array<f32, OUTPUTS>, LANES>;

@compute @workgroup_size(OUTPUTS, LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let area = params.m * params.n;
  let outputs = params.batch * area;
  let output = (params.first_group + group.x) * OUTPUTS + thread.x;
  var sum = 0.0;
  for (var first = thread.y; first < params.k; first += LOADS_IN_FLIGHT * LANES) {
    for (var i = 0u; i < LOADS_IN_FLIGHT; i++) { // unroll
      let part = first + i * LANES;
      sum += select(0.0, a[min(part, params.k - 1u) * outputs + min(output, outputs - 1u)], part < params.k);
    }
  }
  if LANES > 1u {
    shares[thread.y][thread.x] = sum;
    workgroupBarrier();
  }
  if thread.y == 0u && output < outputs {
    for (var lane = 1u; lane < LANES; lane++) {
      sum += shares[lane][thread.x];
    }
    // Dividing costs more than a few parts do, and one matrix with no padding needs none.
    var at = vec2u(output);
    if params.batch > 1u || params.out_stride != params.n || (ADDS_C && params.c_stride != params.n) {
      begin(output / area);
      at = place_of(output % area / params.n, output % params.n);
    }
    store(at, sum);
  }
}
