// What the radix sort's kernels share. A pass orders the keys by one digit, lowest digit first, a tile at a time.

struct Params {
  first_group: u32,
  length: u32,
  shift: u32,
  // The bits that count, from this digit up.
  digit_mask: u32,
  order: KeyOrder,
  most_blocks: u32,
  scatter_groups: u32,
  // Between passes the keys stay in their ordered form.
  converts_input: u32,
  converts_output: u32,
  // The first pass of an argsort makes up its values, and the last has no use for its keys.
  values_are_indices: u32,
  drop_keys: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> keys_in: array<Input>;

const TILE = THREADS * KEYS_A_THREAD;

var<private> keys: array<u32, KEYS_A_THREAD>;

fn load_keys(first: u32, step: u32, tile_is_full: bool) {
  for (var i = 0u; i < KEYS_A_THREAD; i++) { // unroll
    keys[i] = key_of(keys_in[select(min(first + i * step, key_count() - 1u), first + i * step, tile_is_full)]);
  }
}

fn convert_input() {
  if params.converts_input != 0u {
    for (var i = 0u; i < KEYS_A_THREAD; i++) { // unroll
      keys[i] = to_ordered(keys[i]);
    }
  }
}

fn ordered_key(index: u32) -> u32 {
  let key = key_of(keys_in[index]);
  return select(key, to_ordered(key), params.converts_input != 0u);
}

// The bits in which any of the thread's keys differs from this one.
fn differences_from(key: u32) -> u32 {
  var differences = 0u;
  for (var i = 0u; i < KEYS_A_THREAD; i++) { // unroll
    differences |= keys[i] ^ key;
  }
  return differences;
}

fn digit_of(key: u32) -> u32 {
  return (key >> params.shift) & params.digit_mask & (DIGITS - 1u);
}

fn tile_count() -> u32 {
  return (key_count() + TILE - 1u) / TILE;
}

// Sixteen rows of sixteen digits. A seventeenth cell holds the row's sum, and keeps the rows in different banks.
var<workgroup> digit_cells: array<u32, 16u * 17u>;

fn cell_of(digit: u32) -> u32 {
  return digit + digit / 16u;
}

// Among the first 256 threads, though all must call it. Afterwards a thread may use its own cell as it likes.
fn sum_earlier_threads(thread: u32, count: u32) -> u32 {
  if thread < 256u {
    digit_cells[cell_of(thread)] = count;
  }
  workgroupBarrier();
  if thread < 16u {
    var row_sum = 0u;
    for (var i = 0u; i < 16u; i++) { // unroll
      let cell = digit_cells[thread * 17u + i];
      digit_cells[thread * 17u + i] = row_sum;
      row_sum += cell;
    }
    digit_cells[thread * 17u + 16u] = row_sum;
  }
  workgroupBarrier();
  var sum = 0u;
  if thread < 256u {
    sum = digit_cells[cell_of(thread)];
    for (var row = 0u; row < 15u; row++) { // unroll
      sum += select(0u, digit_cells[row * 17u + 16u], row < thread / 16u);
    }
  }
  return sum;
}
