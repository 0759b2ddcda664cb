// Faults, and sums of floats in any order. A shader gets the paragraphs that it names.

const NOWHERE = 0xffffffffu;

// Only the first fault of a call is kept.
fn fail(fault: u32, value: vec2u) {
  if atomicExchange(&status[6], 1u) == 0u {
    atomicStore(&status[0], fault + 1u);
    atomicStore(&status[2], value.x);
    atomicStore(&status[3], value.y);
  }
}

fn index_i32(index: i32, length: u32, fault: u32) -> u32 {
  if u32(index) < length { return u32(index); }
  fail(fault, f64_from_i32(index));
  return NOWHERE;
}

fn index_u32(index: u32, length: u32, fault: u32) -> u32 {
  if index < length { return index; }
  fail(fault, f64_from_u32(index));
  return NOWHERE;
}

fn index_f32(index: f32, length: u32, fault: u32) -> u32 {
  if !f32_is_nan(index) && index >= 0.0 && trunc(index) == index && u32(index) < length { return u32(index); }
  fail(fault, f64_from_f32(index));
  return NOWHERE;
}

fn index_f64(index: vec2u, length: u32, fault: u32) -> u32 {
  let place = u32(f64_to_i32(index));
  let plain = all(f64_trunc(index) == index) && index.y < 0x41f00000u;
  if (plain || all(index == vec2u(0u, 0x80000000u))) && place < length { return place; }
  fail(fault, index);
  return NOWHERE;
}

// An exact sum of floats is a whole number of 2^-149, in ten words of two's complement, and a word of flags.
const EXACT_WORDS = 11u;

// Each carry is passed on by the thread that caused it, so the sum ends the same in any order.
fn exact_add(sum: u32, value: f32) {
  let first = sum * EXACT_WORDS;
  let bits = bitcast<u32>(value);
  let field = (bits >> 23u) & 0xffu;
  let negative = (bits >> 31u) != 0u;
  if field == 255u {
    atomicOr(&exact_sums[first + 10u], select(select(1u, 2u, negative), 3u, f32_is_nan(value)));
    return;
  }
  let place = max(field, 1u) - 1u;
  var rest = u64_shl(vec2u((bits & 0x7fffffu) | select(0x800000u, 0u, field == 0u), 0u), place % 32u);
  for (var word = place / 32u; word < 10u && any(rest != vec2u()); word++) {
    let old = atomicAdd(&exact_sums[first + word], select(rest.x, 0u - rest.x, negative));
    rest = vec2u(rest.y + u32(select(old + rest.x < old, old < rest.x, negative)), 0u);
  }
}

fn exact_total(sum: u32) -> f32 {
  let first = sum * EXACT_WORDS;
  let flags = atomicLoad(&exact_sums[first + 10u]);
  if flags != 0u { return f32_from_bits(select(0x7f800000u | ((flags - 1u) << 31u), 0x7fc00000u, flags == 3u)); }
  let sign = atomicLoad(&exact_sums[first + 9u]) & 0x80000000u;
  var carry = sign != 0u;
  var below = 0u;
  var total = vec2u();
  for (var word = 0u; word < 10u; word++) {
    let stored = atomicLoad(&exact_sums[first + word]);
    let size = select(stored, ~stored, sign != 0u) + u32(carry);
    carry = carry && size == 0u;
    if size != 0u { total = f64_nearest(sign, vec2u(below, size), 32 * i32(word) - 181); }
    below = size;
  }
  return f64_to_f32(total);
}
