// Writes results one at a time, which suits any n and any stride.

@group(0) @binding(1) var<storage, read_write> out: array<f32>;

fn store(row: u32, col: u32, sum: f32) {
  let at = row * params.out_stride + col;
  var value = params.alpha * sum;
  // As in BLAS, a beta of zero leaves c unread, so a NaN there does no harm.
  if params.beta != 0.0 {
    if params.c_is_out != 0u {
      value = fma(params.beta, out[at], value);
    } else {
      value = fma(params.beta, c[row * params.c_stride + col], value);
    }
  }
  out[at] = value;
}

fn store_four(row: u32, col: u32, sums: vec4f) {
  for (var i = 0u; i < 4u; i++) {
    if col + i < params.n {
      store(row, col + i, sums[i]);
    }
  }
}
