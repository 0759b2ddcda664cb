// The first pass over 64-bit keys takes the low word as the key, and the high word as its value.

alias Input = vec2u;

fn key_of(input: Input) -> u32 {
  return wide_to_ordered(input).x;
}

fn value_of(input: Input) -> u32 {
  return wide_to_ordered(input).y;
}
