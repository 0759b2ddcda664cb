// Writes four results at a time. Used where n and the stride of `out` are multiples of four.

@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;

fn store_four(row: u32, col: u32, sums: vec4f) {
  if col >= params.n {
    return;
  }
  let at = (row * params.out_stride + col) / 4u;
  var value = params.alpha * sums;
  // As in BLAS, a beta of zero leaves c unread, so a NaN there does no harm.
  if params.beta != 0.0 {
    if params.c_is_out != 0u {
      value = fma(vec4f(params.beta), out[at], value);
    } else {
      let c_at = row * params.c_stride + col;
      value = fma(vec4f(params.beta), vec4f(c[c_at], c[c_at + 1u], c[c_at + 2u], c[c_at + 3u]), value);
    }
  }
  out[at] = value;
}
