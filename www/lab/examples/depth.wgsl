// How far each point lies along the camera's line of sight.
struct Camera { eye: vec3f, forward: vec3f }

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage> points: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> depths: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&depths)) {
    depths[id.x] = dot(points[id.x].xyz - camera.eye, camera.forward);
  }
}
