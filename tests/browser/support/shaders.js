// One step, `after = before * factor + OFFSET`, in every language that a bundle may hold.
export const wgsl = `override OFFSET: f32 = 0.0;
@group(0) @binding(0) var<uniform> factor: f32;
@group(0) @binding(1) var<storage> before: array<f32>;
@group(0) @binding(2) var<storage, read_write> after: array<f32>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&after)) { after[id.x] = before[id.x] * factor + OFFSET; }
}`;

export const glsl = `#version 450
#define OFFSET 0.0
layout(local_size_x = 64) in;
layout(binding = 0) uniform Settings { float factor; };
layout(binding = 1) readonly buffer Before { float before[]; };
layout(binding = 2) writeonly buffer After { float at[]; } after;
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < before.length()) after.at[i] = before[i] * factor + OFFSET;
}`;

export const es300 = `#version 300 es
#define OFFSET 0.0
precision highp float;
uniform float factor;
uniform highp sampler2D before;
out float after;
void main() {
  after = texelFetch(before, ivec2(gl_FragCoord.xy), 0).r * factor + OFFSET;
}`;

export const es100 = `#define OFFSET 0.0
precision highp float;
uniform float factor;
uniform highp sampler2D before;
uniform vec2 before_size;
void main() {
  gl_FragColor = vec4(texture2D(before, gl_FragCoord.xy / before_size).r * factor + OFFSET);
}`;
