// IEEE 754 doubles as vec2u(low word, high word), rounded as JavaScript rounds. Those below 2^-1022 count as zero.
// A shader gets the paragraphs that it names.

const F64_NAN = vec2u(0u, 0x7ff80000u);

const F64_ONE = vec2u(0u, 0x3ff00000u);

fn u64_add(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn u64_sub(a: vec2u, b: vec2u) -> vec2u {
  return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn u64_less(a: vec2u, b: vec2u) -> bool {
  return a.y < b.y || (a.y == b.y && a.x < b.x);
}

fn u64_shl(a: vec2u, by: u32) -> vec2u {
  let near = vec2u(a.x << by, (a.y << by) | ((a.x >> 1u) >> ~by));
  return select(select(near, vec2u(0u, near.x), by >= 32u), vec2u(), by >= 64u);
}

fn u64_shr(a: vec2u, by: u32) -> vec2u {
  let near = vec2u((a.x >> by) | ((a.y << 1u) << ~by), a.y >> by);
  return select(select(near, vec2u(near.y, 0u), by >= 32u), vec2u(), by >= 64u);
}

fn u64_product(a: u32, b: u32) -> vec2u {
  let lower = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let upper = (a & 0xffffu) * (b >> 16u) + (lower & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (lower >> 16u) + (upper >> 16u));
}

fn f64_sign_bit(a: vec2u) -> u32 {
  return a.y & 0x80000000u;
}

// The value is f64_digits(a) * 2^f64_scale(a).
fn f64_scale(a: vec2u) -> i32 {
  return i32((a.y >> 20u) & 0x7ffu) - 1075;
}

fn f64_digits(a: vec2u) -> vec2u {
  return select(vec2u(a.x, (a.y & 0xfffffu) | 0x100000u), vec2u(), f64_is_zero(a));
}

fn f64_is_zero(a: vec2u) -> bool {
  return (a.y & 0x7ff00000u) == 0u;
}

fn f64_is_finite(a: vec2u) -> bool {
  return (a.y & 0x7ff00000u) != 0x7ff00000u;
}

fn f64_is_nan(a: vec2u) -> bool {
  return u64_less(vec2u(0u, 0x7ff00000u), f64_abs(a));
}

fn f64_is_power_of_two(a: vec2u) -> bool {
  return (a.x | (a.y << 12u)) == 0u;
}

fn f64_truthy(a: vec2u) -> bool {
  return any(f64_abs(a) != vec2u()) && !f64_is_nan(a);
}

// The double nearest digits * 2^scale. The lowest digit also stands for any that were dropped.
fn f64_nearest(sign: u32, digits: vec2u, scale: i32) -> vec2u {
  let zeros = select(countLeadingZeros(digits.y), 32u + countLeadingZeros(digits.x), digits.y == 0u);
  let field = scale - i32(zeros) + 1086;
  if zeros == 64u || field <= 0 { return vec2u(0u, sign); }
  if field >= 2047 { return vec2u(0u, sign | 0x7ff00000u); }
  let top = u64_shl(digits, zeros);
  let kept = u64_shr(top, 11u);
  let up = u32((top.x & 0x7ffu) + (kept.x & 1u) > 0x400u);
  return u64_add(kept, vec2u(up, sign | (u32(field - 1) << 20u)));
}

// It needs no rounding. Many copies of the general rounding keep SwiftShader compiling for minutes.
fn f64_from_u32(a: u32) -> vec2u {
  let zeros = countLeadingZeros(a);
  let fraction = (a << zeros) << 1u;
  return select(vec2u(fraction << 20u, ((1054u - zeros) << 20u) | (fraction >> 12u)), vec2u(), a == 0u);
}

fn f64_from_i32(a: i32) -> vec2u {
  return f64_from_u32(u32(abs(a))) | vec2u(0u, u32(a) & 0x80000000u);
}

fn f64_from_f32(a: f32) -> vec2u {
  let bits = bitcast<u32>(a);
  let field = (bits >> 23u) & 0xffu;
  if field == 0u { return f64_nearest(bits & 0x80000000u, vec2u(bits & 0x7fffffu, 0u), -149); }
  let wider = select(field + 896u, 2047u, field == 255u);
  return vec2u(bits << 29u, (bits & 0x80000000u) | (wider << 20u) | ((bits & 0x7fffffu) >> 3u));
}

fn f64_to_f32(a: vec2u) -> f32 {
  let field = f64_scale(a) + 179;
  let digits = f64_digits(a);
  let dropped = u32(30 - min(field, 1));
  let kept = u64_shr(digits, dropped).x;
  let rest = u64_shl(digits, 64u - dropped);
  let up = dropped < 64u && u64_less(vec2u(0u, 0x80000000u), vec2u(rest.x | (kept & 1u), rest.y));
  let finite = (u32(max(field, 1) - 1) << 23u) + kept + u32(up);
  return bitcast<f32>(f64_sign_bit(a) | select(finite, select(0x7f800000u, 0x7fc00000u, f64_is_nan(a)), field >= 255));
}

// As `a | 0`.
fn f64_to_i32(a: vec2u) -> i32 {
  let scale = f64_scale(a);
  let low = i32(select(u64_shr(f64_digits(a), u32(-scale)).x, u64_shl(f64_digits(a), u32(scale)).x, scale >= 0));
  return select(low, -low, f64_sign_bit(a) != 0u);
}

fn f64_neg(a: vec2u) -> vec2u {
  return vec2u(a.x, a.y ^ 0x80000000u);
}

fn f64_abs(a: vec2u) -> vec2u {
  return vec2u(a.x, a.y & 0x7fffffffu);
}

fn f64_sign(a: vec2u) -> vec2u {
  return select(a, F64_ONE | vec2u(0u, f64_sign_bit(a)), f64_truthy(a));
}

// Whole numbers in the order of the doubles, with both zeros alike.
fn f64_rank(a: vec2u) -> vec2u {
  let zero = vec2u(0u, 0x80000000u);
  return select(u64_add(zero, f64_abs(a)), u64_sub(zero, f64_abs(a)), f64_sign_bit(a) != 0u);
}

fn f64_less(a: vec2u, b: vec2u) -> bool {
  return u64_less(f64_rank(a), f64_rank(b)) && !f64_is_nan(a) && !f64_is_nan(b);
}

fn f64_at_most(a: vec2u, b: vec2u) -> bool {
  return !u64_less(f64_rank(b), f64_rank(a)) && !f64_is_nan(a) && !f64_is_nan(b);
}

fn f64_equal(a: vec2u, b: vec2u) -> bool {
  return all(f64_rank(a) == f64_rank(b)) && !f64_is_nan(a);
}

fn f64_raise(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, f64_less(a, b));
}

fn f64_lower(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, f64_less(b, a));
}

fn f64_max(a: vec2u, b: vec2u) -> vec2u {
  return select(f64_raise(a, b), b, f64_is_nan(b));
}

fn f64_min(a: vec2u, b: vec2u) -> vec2u {
  return select(f64_lower(a, b), b, f64_is_nan(b));
}

fn f64_add(a: vec2u, b: vec2u) -> vec2u {
  let swap = u64_less(f64_abs(a), f64_abs(b));
  let large = select(a, b, swap);
  let small = select(b, a, swap);
  if !f64_is_finite(large) { return select(large, F64_NAN, all(large == f64_neg(small))); }
  let gap = u32(f64_scale(large) - f64_scale(small));
  let whole = u64_shl(f64_digits(small), 10u);
  var aligned = u64_shr(whole, gap);
  aligned.x |= u32(any(u64_shl(aligned, gap) != whole));
  let base = u64_shl(f64_digits(large), 10u);
  let sum = select(u64_sub(base, aligned), u64_add(base, aligned), f64_sign_bit(a) == f64_sign_bit(b));
  let sign = select(f64_sign_bit(large), f64_sign_bit(a & b), all(sum == vec2u()));
  return f64_nearest(sign, sum, f64_scale(large) - 10);
}

fn f64_sub(a: vec2u, b: vec2u) -> vec2u {
  return f64_add(a, f64_neg(b));
}

fn f64_mul(a: vec2u, b: vec2u) -> vec2u {
  let sign = f64_sign_bit(a ^ b);
  if !f64_is_finite(a) || !f64_is_finite(b) {
    return select(F64_NAN, vec2u(0u, sign | 0x7ff00000u), f64_truthy(a) && f64_truthy(b));
  }
  let x = f64_digits(a);
  let y = f64_digits(b);
  let low = u64_product(x.x, y.x);
  let middle = u64_add(u64_add(u64_product(x.x, y.y), u64_product(x.y, y.x)), vec2u(low.y, 0u));
  let high = u64_shl(u64_add(u64_product(x.y, y.y), vec2u(middle.y, 0u)), 16u);
  let rest = (middle.x >> 16u) | u32((low.x | (middle.x & 0xffffu)) != 0u);
  return f64_nearest(sign, high | vec2u(rest, 0u), f64_scale(a) + f64_scale(b) + 48);
}

fn f64_div(a: vec2u, b: vec2u) -> vec2u {
  let sign = f64_sign_bit(a ^ b);
  let huge = !f64_is_finite(a) || f64_is_zero(b);
  let tiny = !f64_is_finite(b) || f64_is_zero(a);
  if (huge && tiny) || f64_is_nan(a) || f64_is_nan(b) { return F64_NAN; }
  if huge || tiny { return vec2u(0u, sign | select(0u, 0x7ff00000u, huge)); }
  if f64_is_power_of_two(b) { return f64_nearest(sign, f64_digits(a), f64_scale(a) - f64_scale(b) - 52); }
  let divisor = f64_digits(b);
  var rest = f64_digits(a);
  var quotient = vec2u();
  for (var digit = 0; digit < 57; digit++) {
    let fits = !u64_less(rest, divisor);
    quotient = u64_add(quotient, quotient) | vec2u(u32(fits), 0u);
    rest = select(rest, u64_sub(rest, divisor), fits);
    rest = u64_add(rest, rest);
  }
  return f64_nearest(sign, quotient | vec2u(u32(any(rest != vec2u())), 0u), f64_scale(a) - f64_scale(b) - 56);
}

fn f64_rem(a: vec2u, b: vec2u) -> vec2u {
  if !f64_is_finite(a) || f64_is_zero(b) || f64_is_nan(b) { return F64_NAN; }
  if u64_less(f64_abs(a), f64_abs(b)) { return a; }
  if f64_is_power_of_two(b) {
    let kept = u32(max(f64_scale(b) + 52 - f64_scale(a), 0));
    return f64_nearest(f64_sign_bit(a), f64_digits(a) & ~u64_shl(vec2u(0xffffffffu), kept), f64_scale(a));
  }
  let divisor = f64_digits(b);
  var rest = f64_digits(a);
  for (var scale = f64_scale(a); scale >= f64_scale(b); scale--) {
    rest = select(u64_sub(rest, divisor), rest, u64_less(rest, divisor));
    rest = u64_add(rest, rest);
  }
  return f64_nearest(f64_sign_bit(a), rest, f64_scale(b) - 1);
}

fn f64_sqrt(a: vec2u) -> vec2u {
  if f64_is_zero(a) { return a; }
  if f64_sign_bit(a) != 0u { return F64_NAN; }
  if !f64_is_finite(a) { return a; }
  let odd = f64_scale(a) & 1;
  var pending = u64_shl(f64_digits(a), 10u + u32(odd));
  var root = vec2u();
  var rest = vec2u();
  for (var digit = 0; digit < 56; digit++) {
    rest = u64_shl(rest, 2u) | vec2u(pending.y >> 30u, 0u);
    pending = u64_shl(pending, 2u);
    let trial = u64_shl(root, 2u) | vec2u(1u, 0u);
    let fits = !u64_less(rest, trial);
    rest = select(rest, u64_sub(rest, trial), fits);
    root = u64_add(root, root) | vec2u(u32(fits), 0u);
  }
  return f64_nearest(0u, root | vec2u(u32(any(rest != vec2u())), 0u), (f64_scale(a) - odd - 58) / 2);
}

// To a whole power.
fn f64_pow(a: vec2u, b: vec2u) -> vec2u {
  if f64_is_nan(b) { return b; }
  let huge = f64_scale(b) > -22;
  var base = a;
  var result = F64_ONE;
  for (var rest = u32(f64_to_i32(f64_abs(b))) | select(0u, 0x80000000u, huge); rest != 0u; rest >>= 1u) {
    if (rest & 1u) != 0u { result = f64_mul(result, base); }
    base = f64_mul(base, base);
  }
  if f64_sign_bit(b) != 0u { return f64_div(F64_ONE, result); }
  return result;
}

fn f64_trunc(a: vec2u) -> vec2u {
  let fraction = u32(max(-f64_scale(a), 0));
  return select(a & u64_shl(vec2u(0xffffffffu), fraction), vec2u(0u, f64_sign_bit(a)), fraction > 52u);
}

fn f64_floor(a: vec2u) -> vec2u {
  let cut = f64_trunc(a);
  if f64_sign_bit(a) != 0u && any(cut != a) { return f64_sub(cut, F64_ONE); }
  return cut;
}

fn f64_ceil(a: vec2u) -> vec2u {
  return f64_neg(f64_floor(f64_neg(a)));
}

fn f64_round(a: vec2u) -> vec2u {
  let below = f64_floor(a);
  let up = f64_scale(a) < 0 && f64_at_most(f64_add(below, vec2u(0u, 0x3fe00000u)), a);
  return select(below, f64_add(below, F64_ONE) | vec2u(0u, f64_sign_bit(a)), up);
}
