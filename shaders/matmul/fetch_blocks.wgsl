// Reads a and b in blocks of 4 by 4, the smallest piece that can be both loaded and transposed as whole vectors.
// In a block, vector i holds four neighbouring rows of op(a), or columns of op(b), at one k.
//
// Addresses are clamped, not tested. What is read from beyond m or n reaches only results that are never stored.

// The same buffers as a and b, for strides that are multiples of four.
@group(0) @binding(5) var<storage, read> a_vectors: array<vec4f>;
@group(0) @binding(6) var<storage, read> b_vectors: array<vec4f>;

fn a_line(start: u32, line: u32) -> vec4f {
  if A_ALIGNED {
    return a_vectors[min(start / 4u + line * (params.a_stride / 4u), arrayLength(&a_vectors) - 1u)];
  }
  let at = min(start + line * params.a_stride + vec4u(0u, 1u, 2u, 3u), vec4u(arrayLength(&a) - 1u));
  return vec4f(a[at.x], a[at.y], a[at.z], a[at.w]);
}

fn b_line(start: u32, line: u32) -> vec4f {
  if B_ALIGNED {
    return b_vectors[min(start / 4u + line * (params.b_stride / 4u), arrayLength(&b_vectors) - 1u)];
  }
  let at = min(start + line * params.b_stride + vec4u(0u, 1u, 2u, 3u), vec4u(arrayLength(&b) - 1u));
  return vec4f(b[at.x], b[at.y], b[at.z], b[at.w]);
}

// These two give the block as it lies in memory.
fn fetch_a(row: u32, k: u32) -> mat4x4f {
  let start = select(k * params.a_stride + row, row * params.a_stride + k, A_ALONG_K);
  return mat4x4f(a_line(start, 0u), a_line(start, 1u), a_line(start, 2u), a_line(start, 3u));
}

fn fetch_b(col: u32, k: u32) -> mat4x4f {
  let start = select(k * params.b_stride + col, col * params.b_stride + k, B_ALONG_K);
  return mat4x4f(b_line(start, 0u), b_line(start, 1u), b_line(start, 2u), b_line(start, 3u));
}

// Turns a fetched block so that each vector has one k, and zeroes all but the first `valid` of them.
// Both operands need the zeros, because 0 * NaN is NaN.
fn by_k(fetched: mat4x4f, along_k: bool, valid: i32) -> mat4x4f {
  var block = fetched;
  if along_k {
    block = transpose(fetched);
  }
  for (var i = 0u; i < 4u; i++) { // unroll
    block[i] = select(vec4f(), block[i], i32(i) < valid);
  }
  return block;
}
