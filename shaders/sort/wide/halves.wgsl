// Maps a 64-bit key, low word first, to two words whose plain order is the wanted order, and back, as `WideOrder` does
// in the Rust source.

struct Params {
  first_group: u32,
  length: u32,
  is_float: u32,
  is_signed: u32,
  descending: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

fn sign_mask(bits: vec2u) -> vec2u {
  return vec2u(0xffffffffu, 0x7fffffffu) * (params.is_float & (bits.y >> 31u));
}

fn flip() -> vec2u {
  return vec2u(0u, params.is_signed << 31u);
}

fn reverse() -> vec2u {
  return vec2u(0u - params.descending);
}

fn add(a: vec2u, b: vec2u) -> vec2u {
  return a + b + vec2u(0u, u32(a.x + b.x < a.x));
}

// There are 2^52 - 1 NaNs with their sign set. Subtracting that wraps them round to the end.
fn to_ordered(bits: vec2u) -> vec2u {
  return add(bits ^ sign_mask(bits) ^ flip(), vec2u(1u, 0xfff00000u) * params.is_float) ^ reverse();
}

fn from_ordered(key: vec2u) -> vec2u {
  let bits = add(key ^ reverse(), vec2u(0xffffffffu, 0xfffffu) * params.is_float) ^ flip();
  return bits ^ sign_mask(bits);
}
