// The low word comes first.
alias Key = vec2u;
const KEY_WORDS = 2u;

// `params.order` is that of the 32-bit type of the same kind. As there, a float's negative NaNs wrap round to the end.
fn ordered(bits: Key) -> Key {
  let order = params.order;
  let is_float = order.flip_if_negative & 1u;
  let flipped = bits ^ (vec2u(0xffffffffu, 0x7fffffffu) * (is_float & (bits.y >> 31u))) ^ vec2u(0u, order.flip);
  let carry = u32(flipped.x == 0xffffffffu);
  return (flipped + vec2u(1u, 0xfff00000u + carry) * is_float) ^ vec2u(order.reverse);
}

// From the most significant.
fn word_of(key: Key, word: u32) -> u32 {
  return select(key.x, key.y, word == 0u);
}

fn is_less(a: Key, b: Key) -> bool {
  return select(a.y < b.y, a.x < b.x, a.y == b.y);
}
