struct Numbers { side: u32, limit: u32 }

@group(0) @binding(0) var<storage, read_write> counts: array<u32>;
@group(0) @binding(1) var<uniform> given: Numbers;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= given.side || id.y >= given.side { return; }
    let c = vec2f(-2.1, -1.375) + 2.75 * vec2f(id.xy) / f32(given.side);
    var z = vec2f();
    var count = 0u;
    while dot(z, z) <= 4 && count < given.limit {
        z = vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        count++;
    }
    counts[id.y * given.side + id.x] = count;
}
