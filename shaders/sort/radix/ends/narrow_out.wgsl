// Values go to an array of their own.

alias Output = u32;

fn output_of(key: u32, value: u32) -> Output {
  return value;
}
