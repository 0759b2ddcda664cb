@group(0) @binding(0) var<storage, read> bodies: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> acceleration: array<f32>;
@group(0) @binding(2) var<uniform> softening: f32;

// There are few bodies, and small workgroups spread them over more of the GPU.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let n = arrayLength(&bodies);
    if id.x >= n { return; }
    let own = bodies[id.x].xyz;
    var sum = vec3f();
    for (var j = 0u; j < n; j++) {
        let other = bodies[j];
        let d = other.xyz - own;
        let r2 = dot(d, d) + softening;
        sum += d * (other.w / (r2 * sqrt(r2)));
    }
    acceleration[3 * id.x] = sum.x;
    acceleration[3 * id.x + 1] = sum.y;
    acceleration[3 * id.x + 2] = sum.z;
}
