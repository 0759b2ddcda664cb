// Writes four neighbouring results at a time. Used where n and the strides of `out` are multiples of four.

alias Item = vec4f;
const ITEM_WIDTH = 4u;

@group(0) @binding(1) var<storage, read_write> out: array<Item>;

fn item_of(sums: vec4f, i: u32) -> Item {
  return sums;
}

fn store(row: u32, col: u32, sums: Item) {
  let at = (out_start + row * params.out_stride + col) / 4u;
  var value = params.alpha * sums;
  // As in BLAS, a beta of zero leaves c unread, so a NaN there does no harm.
  if ADDS_C {
    if params.c_is_out != 0u {
      value = fma(vec4f(params.beta), out[at], value);
    } else {
      let c_at = c_start + row * params.c_stride + col;
      value = fma(vec4f(params.beta), vec4f(c[c_at], c[c_at + 1u], c[c_at + 2u], c[c_at + 3u]), value);
    }
  }
  out[at] = value;
}
