// The second pass of a product whose k was cut into parts: `a` holds params.k partial results, one under another.
// LANES threads share each sum and add in a fixed order, so the bits are the same on every run.
// With no parts at all, this is out = beta * c.

const OUTPUTS = THREADS / LANES;

var<workgroup> shares: array<array<f32, OUTPUTS>, LANES>;

@compute @workgroup_size(OUTPUTS, LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let outputs = params.m * params.n;
  let output = (params.first_group + group.x) * OUTPUTS + thread.x;
  var sum = 0.0;
  for (var part = thread.y; part < params.k; part += LANES) {
    sum += a[part * outputs + min(output, outputs - 1u)];
  }
  shares[thread.y][thread.x] = sum;
  workgroupBarrier();
  if thread.y == 0u && output < outputs {
    for (var lane = 1u; lane < LANES; lane++) {
      sum += shares[lane][thread.x];
    }
    store(output / params.n, output % params.n, sum);
  }
}
