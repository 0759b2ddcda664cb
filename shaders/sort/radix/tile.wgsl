// A tile in workgroup memory. It first holds the ranking's tables, and once the places are known the reordered tile.

var<workgroup> tile_words: array<atomic<u32>, max(TILE + TILE / 32u, TABLE_WORDS)>;

// Until `ranks_to_places`, what the ranking knows of each key.
var<private> places: array<u32, KEYS_A_THREAD>;

// Past the end of the keys a slot keeps its index, which no real key can have as its place. It takes the greatest key,
// so that it is in order there.
fn park_padding(thread: u32, length: u32) {
  if length < TILE {
    for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
      let index = index_in_tile(thread, round);
      places[round] = select(index, places[round], index < length);
      keys[round] = select(0xffffffffu, keys[round], index < length);
    }
  }
}

fn clear_tables(thread: u32) {
  for (var word = thread; word < TABLE_WORDS; word += THREADS) {
    atomicStore(&tile_words[word], 0u);
  }
  workgroupBarrier();
}

// Keys that are already sorted get places a power of two apart. This spreads those over the memory banks.
fn word_of(place: u32) -> u32 {
  return place + place / 32u;
}

fn put(place: u32, word: u32) {
  atomicStore(&tile_words[word_of(place)], word);
}

// Reads place `round * THREADS + offset`, in a form that leaves the compiler one address to compute for all rounds.
fn take(round: u32, offset: u32) -> u32 {
  return atomicLoad(&tile_words[word_of(round * THREADS) + word_of(offset)]);
}

// The word before the thread's own. The first place counts as its own neighbour.
fn take_previous(round: u32, thread: u32) -> u32 {
  if round == 0u {
    return take(0u, max(thread, 1u) - 1u);
  }
  return take(round - 1u, thread + THREADS - 1u);
}
