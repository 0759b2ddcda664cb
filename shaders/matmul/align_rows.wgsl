// Copies a matrix so that every row starts on a whole vector, which lets the product use vector loads.
// A thread writes one vector. What lands past the end of a row is never used.

struct Params {
  first_group: u32,
  rows: u32,
  vectors_a_row: u32,
  stride: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> source: array<f32>;
@group(0) @binding(2) var<storage, read_write> aligned: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = (params.first_group + group.x) * THREADS + thread;
  let row = index / params.vectors_a_row;
  if row < params.rows {
    let first = row * params.stride + index % params.vectors_a_row * 4u;
    let at = min(first + vec4u(0u, 1u, 2u, 3u), vec4u(arrayLength(&source) - 1u));
    aligned[index] = vec4f(source[at.x], source[at.y], source[at.z], source[at.w]);
  }
}
