// What every product kernel is given: out = alpha * op(a) * op(b) + beta * c, where out is m by n.

struct Params {
  first_group: u32,
  m: u32,
  n: u32,
  k: u32,
  a_stride: u32,
  b_stride: u32,
  c_stride: u32,
  out_stride: u32,
  alpha: f32,
  beta: f32,
  // One buffer cannot be bound for reading and for writing at once, so then c is read through `out`.
  c_is_out: u32,
  // A long k is cut into parts of this length. Part p writes its sums from row p * m of `out`.
  part_k: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> c: array<f32>;
@group(0) @binding(3) var<storage, read> a: array<f32>;
@group(0) @binding(4) var<storage, read> b: array<f32>;

// A_ALONG_K and B_ALONG_K say whether neighbours in memory are neighbours in k.
fn a_at(row: u32, k: u32) -> f32 {
  return a[select(k * params.a_stride + row, row * params.a_stride + k, A_ALONG_K)];
}

fn b_at(k: u32, col: u32) -> f32 {
  return b[select(k * params.b_stride + col, col * params.b_stride + k, B_ALONG_K)];
}

fn div_ceil(total: u32, step: u32) -> u32 {
  return (total + step - 1u) / step;
}
