// Writes four neighbouring results at a time. Used where n and the strides of `out` are multiples of four.

const OUT_ALIGNED = true;

@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;

fn store_four(at: vec2u, col: u32, spacing: u32, four: vec4f) {
  if col < params.n {
    var value = params.alpha * four;
    // As in BLAS, a beta of zero leaves c unread, so a NaN there does no harm.
    if ADDS_C {
      if params.c_is_out != 0u {
        value = fma(vec4f(params.beta), out[at.x / 4u], value);
      } else {
        value = fma(vec4f(params.beta), vec4f(c[at.y], c[at.y + 1u], c[at.y + 2u], c[at.y + 3u]), value);
      }
    }
    out[at.x / 4u] = value;
  }
}
