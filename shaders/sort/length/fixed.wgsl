// Every key is sorted.

fn key_count() -> u32 {
  return params.length;
}
