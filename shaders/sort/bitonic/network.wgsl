// What the three bitonic kernels share. Stage s merges sorted runs into runs of 2^s. Its first step compares each item
// with its mirror image in the run; each later step compares items whose indices differ in one bit, high to low.
//
// Every comparison puts the smaller item first. So the greatest possible item can stand in for everything past the end:
// it never moves, and it is never stored. Repeating a step changes nothing either.
//
// A thread holds the 2^WINDOW items whose indices differ in WINDOW neighbouring bits, and does those steps in registers.

const TILE = 1u << TILE_BITS;
const THREADS = TILE / HELD;
const_assert HELD == (1u << WINDOW) && HALF == HELD / 2u;

struct Params {
  first_group: u32,
  length: u32,
  // For a merge across tiles: the window's lowest bit, and whether it opens a stage.
  low_bit: u32,
  opens_stage: u32,
  order: KeyOrder,
  // Set for the last dispatch of a sort with values, which swaps each index for its value.
  gather: u32,
  // Cleared when `merge_runs` follows, which wants the keys in their ordered form.
  converts_output: u32,
  // The bits that count, for keys that have an index to break their ties.
  mask: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> keys_in: array<u32>;
@group(0) @binding(2) var<storage, read_write> keys_out: array<u32>;

fn stored_form(key: u32) -> u32 {
  return select(key, from_ordered(key), params.converts_output != 0u);
}

var<private> held: array<Item, HELD>;

fn order_slots(first: u32, second: u32) {
  let pair = array(held[first], held[second]);
  held[first] = smaller(pair[0], pair[1]);
  held[second] = greater(pair[0], pair[1]);
}

// The index that a thread's slot is stored to. When a window opens a stage, its upper half lies in the mirror image.
fn index_of(thread: u32, slot: u32, low_bit: u32, opens_stage: bool) -> u32 {
  let below = (1u << low_bit) - 1u;
  let column = select(thread, ~thread, opens_stage && slot >= HALF) & below;
  return ((thread & ~below) << WINDOW) | (slot << low_bit) | column;
}

// Loading that upper half backwards lines each item up with its mirror image. The other steps sort it all the same.
fn source_of(thread: u32, slot: u32, low_bit: u32, opens_stage: bool) -> u32 {
  return index_of(thread, select(slot, slot ^ (HALF - 1u), opens_stage && slot >= HALF), low_bit, opens_stage);
}

// Slots that differ by `mask` are compared; `bit` is its highest bit.
fn compare_slots(bit: u32, mask: u32) {
  for (var i = 0u; i < HALF; i++) { // unroll
    let slot = i + (i & (0u - bit));
    order_slots(slot, slot ^ mask);
  }
}

fn merge_held() {
  for (var step = 0u; step < WINDOW; step++) { // unroll
    compare_slots(HALF >> step, HALF >> step);
  }
}

fn sort_held() {
  for (var stage = 0u; stage < WINDOW; stage++) { // unroll
    compare_slots(1u << stage, (2u << stage) - 1u);
    for (var step = 0u; step < WINDOW; step++) { // unroll
      if step < stage {
        compare_slots((1u << stage) >> (step + 1u), (1u << stage) >> (step + 1u));
      }
    }
  }
}
