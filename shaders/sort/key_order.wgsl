// Maps a key's bits to a u32 whose plain order is the wanted order, and back. Keys never pass through f32, which
// might flush subnormals or change NaNs. The masks come from `KeyOrder` in the Rust source.

struct KeyOrder {
  flip_if_negative: u32,
  flip: u32,
  rotate: u32,
  reverse: u32,
}

fn if_negative(bits: u32, mask: u32) -> u32 {
  return bitcast<u32>(bitcast<i32>(bits) >> 31u) & mask;
}

fn to_ordered(bits: u32) -> u32 {
  let order = params.order;
  return ((bits ^ if_negative(bits, order.flip_if_negative) ^ order.flip) - order.rotate) ^ order.reverse;
}

fn from_ordered(key: u32) -> u32 {
  let order = params.order;
  let bits = ((key ^ order.reverse) + order.rotate) ^ order.flip;
  return bits ^ if_negative(bits, order.flip_if_negative);
}
