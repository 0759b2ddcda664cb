// Writes results one at a time, which suits any n and any stride.

alias Item = f32;
const ITEM_WIDTH = 1u;

@group(0) @binding(1) var<storage, read_write> out: array<Item>;

fn item_of(sums: vec4f, i: u32) -> Item {
  return sums[i];
}

fn store(row: u32, col: u32, sum: Item) {
  let at = out_start + row * params.out_stride + col;
  var value = params.alpha * sum;
  // As in BLAS, a beta of zero leaves c unread, so a NaN there does no harm.
  if ADDS_C {
    if params.c_is_out != 0u {
      value = fma(params.beta, out[at], value);
    } else {
      value = fma(params.beta, c[c_start + row * params.c_stride + col], value);
    }
  }
  out[at] = value;
}
