struct Numbers { width: i32, height: i32, radius: i32 }

@group(0) @binding(0) var<storage, read> image: array<f32>;
@group(0) @binding(1) var<storage, read_write> blurred: array<f32>;
@group(0) @binding(2) var<uniform> given: Numbers;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if at.x >= given.width || at.y >= given.height { return; }
    var sum = 0.0;
    for (var dy = -given.radius; dy <= given.radius; dy++) {
        let row = clamp(at.y + dy, 0, given.height - 1) * given.width;
        for (var dx = -given.radius; dx <= given.radius; dx++) {
            sum += image[row + clamp(at.x + dx, 0, given.width - 1)];
        }
    }
    let side = f32(2 * given.radius + 1);
    blurred[at.y * given.width + at.x] = sum / (side * side);
}
