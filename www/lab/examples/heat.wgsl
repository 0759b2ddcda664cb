// Each cell moves toward its four neighbours. The edges wrap, so no heat is lost.
override SIDE: i32;

@group(0) @binding(0) var<uniform> rate: f32;
@group(0) @binding(1) var<storage> before: array<f32>;
@group(0) @binding(2) var<storage, read_write> after: array<f32>;

fn heat(x: i32, y: i32) -> f32 {
  return before[(y + SIDE) % SIDE * SIDE + (x + SIDE) % SIDE];
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = i32(id.x);
  let y = i32(id.y);
  if (x >= SIDE || y >= SIDE) {
    return;
  }
  let around = heat(x - 1, y) + heat(x + 1, y) + heat(x, y - 1) + heat(x, y + 1);
  after[y * SIDE + x] = heat(x, y) + rate * (around - 4.0 * heat(x, y));
}
