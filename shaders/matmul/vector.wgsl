// Matrix times vector: a is the matrix when n is 1, b when m is 1. Each number of the matrix is used once, so all
// that counts is reading it in order. A workgroup computes OUTPUTS results; LANES threads share each sum, and their
// shares are added in a fixed tree, between barriers.

const LANES = THREADS / OUTPUTS;
const MATRIX_ALONG_K = select(B_ALONG_K, A_ALONG_K, A_IS_MATRIX);

var<workgroup> shares: array<f32, THREADS>;

fn add_term(sum: f32, output: u32, k: u32) -> f32 {
  return fma(a[a_index(select(0u, output, A_IS_MATRIX), k)], b[b_index(select(output, 0u, A_IS_MATRIX), k)], sum);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let outputs = params.m * params.n;
  let groups_a_part = div_ceil(outputs, OUTPUTS);
  let job = params.first_group + group.x;
  let part = begin(job / groups_a_part);
  // Neighbouring threads take whichever direction is contiguous in the matrix.
  let lane = select(thread / OUTPUTS, thread % LANES, MATRIX_ALONG_K);
  let output = job % groups_a_part * OUTPUTS + select(thread % OUTPUTS, thread / LANES, MATRIX_ALONG_K);
  let safe_output = min(output, outputs - 1u);

  let end = part.x + part.y;
  var k = part.x + lane;
  var sum = 0.0;
  for (; k + (LOADS_IN_FLIGHT - 1u) * LANES < end; k += LOADS_IN_FLIGHT * LANES) {
    for (var i = 0u; i < LOADS_IN_FLIGHT; i++) { // unroll
      sum = add_term(sum, safe_output, k + i * LANES);
    }
  }
  for (; k < end; k += LANES) {
    sum = add_term(sum, safe_output, k);
  }

  for (var half = LANES / 2u; half > 0u; half /= 2u) {
    if lane >= half && lane < 2u * half {
      shares[thread] = sum;
    }
    workgroupBarrier();
    if lane < half {
      sum += shares[thread + half * select(OUTPUTS, 1u, MATRIX_ALONG_K)];
    }
  }
  if lane == 0u && output < outputs {
    store(place_of(select(0u, output, A_IS_MATRIX), select(output, 0u, A_IS_MATRIX)), sum);
  }
}
