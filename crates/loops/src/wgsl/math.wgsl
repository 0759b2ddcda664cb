// JavaScript's arithmetic in 32 bits, where WGSL's own differs from it or promises too few digits.
// A shader gets the paragraphs that it names.

fn floor_div(a: i32, b: i32) -> i32 {
  return a / b - i32(a % b != 0 && (a ^ b) < 0);
}

// It changes nothing, which no driver can know. NVIDIA's may otherwise lose a minus among integer minima or maxima.
// It may reuse the result of a + here after `a` has changed, and two of ^ would cancel.
fn opaque(a: i32) -> i32 {
  return a | i32(params.first_group >> 31u);
}

// A shader may not spell NaN or infinity, but it may compute one.
fn f32_from_bits(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}

fn f32_is_nan(a: f32) -> bool {
  return (bitcast<u32>(a) & 0x7fffffffu) > 0x7f800000u;
}

fn f32_truthy(a: f32) -> bool {
  return (bitcast<u32>(a) & 0x7fffffffu) - 1u < 0x7f800000u;
}

fn f32_with_sign(size: f32, sign: f32) -> f32 {
  return bitcast<f32>(bitcast<u32>(size) ^ (bitcast<u32>(sign) & 0x80000000u));
}

// As `a | 0`.
fn f32_to_i32(a: f32) -> i32 {
  let bits = bitcast<u32>(a);
  let scale = i32((bits >> 23u) & 0xffu) - 150;
  let digits = (bits & 0x7fffffu) | 0x800000u;
  let low = i32(select(select(digits >> u32(-scale), digits << u32(scale), scale >= 0), 0u, abs(scale) > 31));
  return select(low, -low, (bits >> 31u) != 0u);
}

fn f32_raise(a: f32, b: f32) -> f32 {
  return select(a, b, b > a);
}

fn f32_lower(a: f32, b: f32) -> f32 {
  return select(a, b, b < a);
}

fn f32_max(a: f32, b: f32) -> f32 {
  return select(select(max(a, b), b, f32_is_nan(b)), a, f32_is_nan(a));
}

fn f32_min(a: f32, b: f32) -> f32 {
  return select(select(min(a, b), b, f32_is_nan(b)), a, f32_is_nan(a));
}

fn f32_sign(a: f32) -> f32 {
  return select(a, f32_with_sign(1.0, a), f32_truthy(a));
}

fn f32_round(a: f32) -> f32 {
  let below = floor(a);
  return select(below, below + 1.0, abs(a) < 8388608.0 && a >= below + 0.5);
}

fn f32_rem(a: f32, b: f32) -> f32 {
  if abs(a) < abs(b) { return a; }
  var rest = fma(-trunc(abs(a) / abs(b)), abs(b), abs(a));
  rest += select(0.0, abs(b), rest < 0.0);
  return f32_with_sign(select(rest, 0.0, rest >= abs(b) || rest < 0.0), a);
}

fn f32_whole_power(a: f32, power: u32) -> f32 {
  var base = a;
  var result = 1.0;
  for (var rest = power; rest != 0u; rest >>= 1u) {
    result *= select(1.0, base, (rest & 1u) != 0u);
    base *= select(1.0, base, rest > 1u);
  }
  return result;
}

fn f32_pow(a: f32, b: f32) -> f32 {
  let whole = trunc(b) == b;
  if whole && abs(b) <= 128.0 { return f32_whole_power(select(a, 1.0 / a, b < 0.0), u32(abs(b))); }
  if f32_is_nan(a) || f32_is_nan(b) || (a < 0.0 && !whole) { return f32_from_bits(0x7fc00000u); }
  if a == 0.0 { return f32_from_bits(select(0u, 0x7f800000u, b < 0.0)); }
  let size = exp2(b * f32_log2(abs(a)));
  return select(size, -size, a < 0.0 && trunc(b * 0.5) != b * 0.5);
}

fn f32_cbrt(a: f32) -> f32 {
  if !f32_truthy(a) || abs(a) > 3.4e38 { return a; }
  let rough = exp2(log2(abs(a)) / 3.0);
  let root = rough + (abs(a) / (rough * rough) - rough) / 3.0;
  let whole = round(root);
  return f32_with_sign(select(root, whole, whole * whole * whole == abs(a)), a);
}

fn f32_hypot(a: f32, b: f32) -> f32 {
  let large = max(abs(a), abs(b));
  let scale = select(select(1.0, 0x1p80f, large < 0x1p-50f), 0x1p-80f, large > 0x1p50f);
  return sqrt((a * scale) * (a * scale) + (b * scale) * (b * scale)) / scale;
}

fn f32_expm1(a: f32) -> f32 {
  let tail = 1.0 / 24.0 + a * (1.0 / 120.0 + a * (1.0 / 720.0 + a * (1.0 / 5040.0 + a / 40320.0)));
  return select(exp(a) - 1.0, a + a * a * (0.5 + a * (1.0 / 6.0 + a * tail)), abs(a) < 0.5);
}

// log(1 + a), for a from -0.3 to 0.5.
fn f32_log_near_one(a: f32) -> f32 {
  let s = a / (2.0 + a);
  let q = s * s;
  return 2.0 * s + 2.0 * s * q * (1.0 / 3.0 + q * (0.2 + q * (1.0 / 7.0 + q / 9.0)));
}

fn f32_log(a: f32) -> f32 {
  return select(log(a), f32_log_near_one(a - 1.0), a > 0.7 && a < 1.5);
}

fn f32_log1p(a: f32) -> f32 {
  return select(log(1.0 + a), f32_log_near_one(a), a > -0.3 && a < 0.5);
}

// Its floor is right on both sides of each power of two.
fn f32_log2(a: f32) -> f32 {
  if !(a > 1.2e-38 && a < 3.4e38) { return log2(a); }
  let parts = frexp(a);
  let above = f32(parts.exp);
  if parts.fract < 0.7 { return above - 1.0 + f32_log_near_one(2.0 * parts.fract - 1.0) * 1.442695041; }
  return above + min(f32_log_near_one(parts.fract - 1.0) * 1.442695041, -abs(above) * 1.2e-7);
}

// Its floor is right on both sides of each power of ten up to 10^10.
fn f32_log10(a: f32) -> f32 {
  let rough = f32_log(a) * 0.4342944819;
  let whole = round(rough);
  if !(whole >= 1.0 && whole <= 10.0) { return rough; }
  let power = f32_whole_power(10.0, u32(whole));
  return select(select(max(rough, whole), min(rough, whole * 0.9999999), a < power), whole, a == power);
}

// An angle as quarter turns, and a rest from -pi/4 to pi/4.
struct Angle {
  quarters: u32,
  rest: f32,
}

// `turn` is a share of 2^32.
fn angle_from_turn(turn: i32) -> Angle {
  return Angle((u32(turn) + 0x20000000u) >> 30u, f32((turn << 2u) >> 2u) * 1.4629180792671596e-9);
}

// Multiplies by just those digits of 1 / (2 pi) that decide the fraction, so that no size of angle loses any.
fn angle_from_f32(a: f32) -> Angle {
  let bits = bitcast<u32>(a);
  let field = (bits >> 23u) & 0xffu;
  if field == 255u { return Angle(0u, f32_from_bits(0x7fc00000u)); }
  if abs(a) < 0.78 { return Angle(0u, a); }
  var words = vec3u(0u, 0x28be60dbu, 0x9391054au);
  let start = field - 118u;
  if start >= 32u { words = vec3u(words.yz, 0x7f09d5f4u); }
  if start >= 64u { words = vec3u(words.yz, 0x7d4d3770u); }
  if start >= 96u { words = vec3u(words.yz, 0x36d8a566u); }
  if start >= 128u { words = vec3u(words.yz, 0x4f10e410u); }
  let window = (words.xy << vec2u(start)) | ((words.yz >> vec2u(1u)) >> vec2u(~start));
  let digits = (bits & 0x7fffffu) | 0x800000u;
  let turn = i32(digits * window.x + u64_product(digits, window.y).y);
  return angle_from_turn(select(turn, -turn, a < 0.0));
}

fn angle_from_f64(a: vec2u) -> Angle {
  let near = f64_to_f32(a);
  if abs(near) < 0.78 || !f64_is_finite(a) { return angle_from_f32(near); }
  return angle_from_turn(f64_to_i32(f64_mul(a, vec2u(0x6dc9c883u, 0x41c45f30u))));
}

fn angle_sin(angle: Angle) -> f32 {
  let x = angle.rest;
  let q = x * x;
  let odd = x + x * q * (-1.0 / 6.0 + q * (1.0 / 120.0 + q * (-1.0 / 5040.0 + q / 362880.0)));
  let even = 1.0 + q * (-0.5 + q * (1.0 / 24.0 + q * (-1.0 / 720.0 + q / 40320.0)));
  let size = select(odd, even, (angle.quarters & 1u) != 0u);
  return select(size, -size, (angle.quarters & 2u) != 0u);
}

fn angle_cos(angle: Angle) -> f32 {
  return angle_sin(Angle(angle.quarters + 1u, angle.rest));
}

fn angle_tan(angle: Angle) -> f32 {
  return angle_sin(angle) / angle_cos(angle);
}

fn f32_atan2(y: f32, x: f32) -> f32 {
  if f32_is_nan(x) || f32_is_nan(y) { return f32_from_bits(0x7fc00000u); }
  let slope = select(min(abs(x), abs(y)) / max(abs(x), abs(y)), f32(y != 0.0), abs(x) == abs(y));
  // Past tan(pi / 12), it is pi / 6 and a smaller angle.
  let far = slope > 0.26794919;
  let t = select(slope, (slope * 1.7320508 - 1.0) / (slope + 1.7320508), far);
  let q = t * t;
  var angle = t + t * q * (-1.0 / 3.0 + q * (0.2 + q * (-1.0 / 7.0 + q * (1.0 / 9.0 - q / 11.0))));
  angle += select(0.0, 0.52359878, far);
  angle = select(angle, 1.57079633 - angle, abs(y) > abs(x));
  return f32_with_sign(select(angle, 3.14159265 - angle, bitcast<i32>(x) < 0), y);
}

fn f32_atan(a: f32) -> f32 {
  return f32_atan2(a, 1.0);
}

fn f32_asin(a: f32) -> f32 {
  return f32_atan2(a, sqrt((1.0 - a) * (1.0 + a)));
}

fn f32_acos(a: f32) -> f32 {
  return f32_atan2(sqrt((1.0 - a) * (1.0 + a)), a);
}

fn f32_sinh(a: f32) -> f32 {
  return 0.5 * (f32_expm1(a) - f32_expm1(-a));
}

fn f32_cosh(a: f32) -> f32 {
  return 0.5 * (exp(a) + exp(-a));
}

fn f32_tanh(a: f32) -> f32 {
  let less_one = f32_expm1(-2.0 * abs(a));
  return f32_with_sign(abs(less_one / (less_one + 2.0)), a);
}

fn f32_asinh(a: f32) -> f32 {
  let size = abs(a);
  let near = f32_log1p(size + size * size / (1.0 + sqrt(1.0 + size * size)));
  return f32_with_sign(select(near, log(size) + 0.69314718, size > 1e9), a);
}

fn f32_acosh(a: f32) -> f32 {
  return select(f32_log1p(a - 1.0 + sqrt(a - 1.0) * sqrt(a + 1.0)), log(a) + 0.69314718, a > 1e9);
}

fn f32_atanh(a: f32) -> f32 {
  return 0.5 * (f32_log1p(a) - f32_log1p(-a));
}
