// Maps a 64-bit key, low word first, to two words whose plain order is the wanted order, and back, as `WideOrder` does
// in the Rust source. `params.order` is that of a 32-bit key of the same kind.

fn sign_mask(bits: vec2u) -> vec2u {
  return vec2u(0xffffffffu, 0x7fffffffu) * (is_float() & (bits.y >> 31u));
}

fn is_float() -> u32 {
  return u32(params.order.rotate != 0u);
}

fn add(a: vec2u, b: vec2u) -> vec2u {
  return a + b + vec2u(0u, u32(a.x + b.x < a.x));
}

// There are 2^52 - 1 NaNs with their sign set. Subtracting that wraps them round to the end.
fn wide_to_ordered(bits: vec2u) -> vec2u {
  let flipped = bits ^ sign_mask(bits) ^ vec2u(0u, params.order.flip);
  return add(flipped, vec2u(1u, 0xfff00000u) * is_float()) ^ vec2u(params.order.reverse);
}

fn wide_from_ordered(key: vec2u) -> vec2u {
  let flipped = add(key ^ vec2u(params.order.reverse), vec2u(0xffffffffu, 0xfffffu) * is_float());
  let bits = flipped ^ vec2u(0u, params.order.flip);
  return bits ^ sign_mask(bits);
}
