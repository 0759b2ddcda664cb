// Follows a loop in an encoder of the caller's. It counts the run, and keeps the first fault until the host has seen it.

struct Params {
  first_group: u32,
  list: u32,
}

struct Kept {
  fault: u32,
  // Which list of faults that counts in.
  list: u32,
  value: vec2u,
  runs: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> status: vec4u;
@group(0) @binding(2) var<storage, read_write> kept: Kept;

@compute @workgroup_size(1)
fn main() {
  if kept.fault == 0u {
    kept.fault = status.x;
    kept.list = params.list;
    kept.value = status.zw;
  }
  kept.runs += 1u;
}
