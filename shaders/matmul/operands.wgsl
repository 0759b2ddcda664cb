// What every product kernel is given: out = alpha * op(a) * op(b) + beta * c, where out is m by n, `batch` times over.

struct Params {
  first_group: u32,
  m: u32,
  n: u32,
  k: u32,
  batch: u32,
  a_stride: u32,
  b_stride: u32,
  c_stride: u32,
  out_stride: u32,
  a_batch_stride: u32,
  b_batch_stride: u32,
  c_batch_stride: u32,
  out_batch_stride: u32,
  alpha: f32,
  beta: f32,
  // One buffer cannot be bound for reading and for writing at once, so then c is read through `out`.
  c_is_out: u32,
  // A long k is cut into parts of this length. Each part writes a whole batch of its own, after the last part's.
  part_k: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> c: array<f32>;
@group(0) @binding(3) var<storage, read> a: array<f32>;
@group(0) @binding(4) var<storage, read> b: array<f32>;

// Where the matrices of this thread's product start.
var<private> a_start: u32;
var<private> b_start: u32;
var<private> c_start: u32;
var<private> out_start: u32;

// Turns to one part of one product, and returns where the part starts along k, and its length.
fn begin(job: u32) -> vec2u {
  let product = job % params.batch;
  a_start = product * params.a_batch_stride;
  b_start = product * params.b_batch_stride;
  c_start = product * params.c_batch_stride;
  out_start = job * params.out_batch_stride;
  let first_k = job / params.batch * params.part_k;
  return vec2u(first_k, min(params.part_k, params.k - first_k));
}

// A_ALONG_K and B_ALONG_K say whether neighbours in memory are neighbours in k.
fn a_index(row: u32, k: u32) -> u32 {
  return a_start + select(k * params.a_stride + row, row * params.a_stride + k, A_ALONG_K);
}

fn b_index(col: u32, k: u32) -> u32 {
  return b_start + select(k * params.b_stride + col, col * params.b_stride + k, B_ALONG_K);
}

// Where a result lies in `out`, and in c.
fn place_of(row: u32, col: u32) -> vec2u {
  return vec2u(out_start, c_start) + row * vec2u(params.out_stride, params.c_stride) + col;
}

fn div_ceil(total: u32, step: u32) -> u32 {
  return (total + step - 1u) / step;
}
