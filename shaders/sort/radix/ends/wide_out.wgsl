// The last pass over 64-bit keys has the high word as the key, and writes it beside its value.

alias Output = vec2u;

fn output_of(key: u32, value: u32) -> Output {
  return wide_from_ordered(vec2u(value, key));
}
