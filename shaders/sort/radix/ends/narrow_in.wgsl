// Keys and values come from arrays of their own.

alias Input = u32;

fn key_of(input: Input) -> u32 {
  return input;
}

fn value_of(input: Input) -> u32 {
  return input;
}
