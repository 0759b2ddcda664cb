#version 450
// Each matrix is [rows, cols, ...values]. One invocation computes one cell.
layout(std430, binding = 0) readonly buffer A { vec2 size; float values[]; } a;
layout(std430, binding = 1) readonly buffer B { vec2 size; float values[]; } b;
layout(std430, binding = 2) buffer C { vec2 size; float values[]; } c;

void main() {
  uint row = gl_GlobalInvocationID.x;
  uint col = gl_GlobalInvocationID.y;
  uint inner = uint(a.size.y);
  uint cols = uint(b.size.y);

  float sum = 0.0;
  for (uint k = 0; k < inner; k++) {
    sum += a.values[row * inner + k] * b.values[k * cols + col];
  }
  c.values[row * cols + col] = sum;
  if (row == 0 && col == 0) c.size = vec2(a.size.x, b.size.y);
}
