alias Key = u32;
const KEY_WORDS = 1u;

fn ordered(bits: Key) -> Key {
  return to_ordered(bits);
}

fn word_of(key: Key, word: u32) -> u32 {
  return key;
}

fn is_less(a: Key, b: Key) -> bool {
  return a < b;
}
