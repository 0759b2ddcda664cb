// Steps within one tile, in workgroup memory. In a window no two threads touch the same item, and a barrier
// separates each window from the next.

var<workgroup> tile_items: array<Item, TILE>;

// Spreads a thread's neighbouring items over the memory banks.
fn cell_of(index: u32) -> u32 {
  return (index ^ ((index >> WINDOW) % 32u)) % TILE;
}

fn put_held(thread: u32, low_bit: u32, opens_stage: bool) {
  for (var slot = 0u; slot < HELD; slot++) { // unroll
    tile_items[cell_of(index_of(thread, slot, low_bit, opens_stage))] = held[slot];
  }
  workgroupBarrier();
}

// Does the steps for every bit below `bits`.
fn merge_bits(thread: u32, bits: u32, opens_stage: bool) {
  for (var done = 0u; done < bits; done += WINDOW) {
    let low_bit = max(bits - done, WINDOW) - WINDOW;
    let opens = opens_stage && done == 0u;
    for (var slot = 0u; slot < HELD; slot++) { // unroll
      held[slot] = tile_items[cell_of(source_of(thread, slot, low_bit, opens))];
    }
    merge_held();
    put_held(thread, low_bit, opens);
  }
}

fn store_tile(first: u32, thread: u32) {
  for (var slot = 0u; slot < HELD; slot++) { // unroll
    store_item(first + slot * THREADS + thread, tile_items[cell_of(slot * THREADS + thread)]);
  }
}
