// Writes results one at a time, which suits any n and any stride.

const OUT_ALIGNED = false;

@group(0) @binding(1) var<storage, read_write> out: array<f32>;

fn store(at: vec2u, sum: f32) {
  var value = params.alpha * sum;
  // As in BLAS, a beta of zero leaves c unread, so a NaN there does no harm.
  if ADDS_C {
    if params.c_is_out != 0u {
      value = fma(params.beta, out[at.x], value);
    } else {
      value = fma(params.beta, c[at.y], value);
    }
  }
  out[at.x] = value;
}

// Four results of one row, `spacing` apart from column `col` on. They lie in one aligned span of 4 * spacing columns, a
// power of two.
fn store_four(at: vec2u, col: u32, spacing: u32, four: vec4f) {
  // One test for all four saves a branch for each. Testing the span's end keeps its threads storing together.
  if (col | (4u * spacing - 1u)) < params.n {
    for (var i = 0u; i < 4u; i++) { // unroll
      store(at + i * spacing, four[i]);
    }
  } else {
    for (var i = 0u; i < 4u; i++) { // unroll
      if col + i * spacing < params.n {
        store(at + i * spacing, four[i]);
      }
    }
  }
}
