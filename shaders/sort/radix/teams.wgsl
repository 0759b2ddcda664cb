// Finds each key's place in its tile once the tile is ordered by digit, with equal digits in their old order.
//
// Threads form teams of 32, one for each bit of a mask. A team owns a run of the tile, and takes it 32 keys a round.
// Teams are not subgroups: nothing here depends on which threads run together.

const TEAM = 32u;
const TEAMS = THREADS / TEAM;

// How far apart a thread's keys lie.
const STEP = TEAM;

// A counter for each team and digit, two teams to a word, and then a mask for each team and digit. A key's rank is a
// whole counter word, of which its own half counts.
const_assert COUNTER_ROWS == TEAMS / 2u;
const TABLE_WORDS = (COUNTER_ROWS + TEAMS) * DIGITS;

fn index_in_tile(thread: u32, round: u32) -> u32 {
  return (thread / TEAM * KEYS_A_THREAD + round) * TEAM + thread % TEAM;
}

fn counter_at(thread: u32, key: u32) -> u32 {
  return thread / (2u * TEAM) % COUNTER_ROWS * DIGITS + digit_of(key);
}

fn counter_shift(thread: u32) -> u32 {
  return thread / TEAM % 2u * 16u;
}

fn own_half(thread: u32, word: u32) -> u32 {
  return (word >> counter_shift(thread)) & 0xffffu;
}

// Each thread sets its bit in its digit's mask. After a barrier the mask names its peers, and those with lower bits
// come first. The first of them updates the counter and takes the bits out again; XOR commutes, so that cannot clash
// with the next round.
fn rank_by_masks(thread: u32, length: u32) {
  let own_bit = 1u << (thread % TEAM);
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    let mask_at = (COUNTER_ROWS + thread / TEAM % TEAMS) * DIGITS + digit_of(keys[round]);
    atomicXor(&tile_words[mask_at], select(0u, own_bit, index_in_tile(thread, round) < length));
    workgroupBarrier();
    let peers = atomicLoad(&tile_words[mask_at]);
    let earlier = atomicLoad(&tile_words[counter_at(thread, keys[round])]);
    places[round] = earlier + (countOneBits(peers & (own_bit - 1u)) << counter_shift(thread));
    workgroupBarrier();
    if (peers & (0u - peers)) == own_bit {
      atomicAdd(&tile_words[counter_at(thread, keys[round])], countOneBits(peers) << counter_shift(thread));
      atomicXor(&tile_words[mask_at], peers);
    }
  }
}

// One atomic a key, and no barrier. Every key gets a place of its own among its digit, but equal digits keep their
// order only if the threads happen to arrive in order. The caller must check.
fn rank_by_arrival(thread: u32, length: u32) {
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    let one = u32(index_in_tile(thread, round) < length) << counter_shift(thread);
    places[round] = atomicAdd(&tile_words[counter_at(thread, keys[round])], one);
  }
}

fn rank(thread: u32, length: u32, by_arrival: bool) {
  if by_arrival {
    rank_by_arrival(thread, length);
  } else {
    rank_by_masks(thread, length);
  }
}

// Turns ranks within a team into places in the tile. Thread d gets the place where digit d starts.
fn ranks_to_places(thread: u32) -> u32 {
  workgroupBarrier();
  var counters: array<u32, COUNTER_ROWS>;
  var both_halves = 0u;
  if thread < DIGITS {
    for (var row = 0u; row < COUNTER_ROWS; row++) { // unroll
      counters[row] = atomicLoad(&tile_words[row * DIGITS + thread]);
      both_halves += counters[row];
    }
  }
  let digit_start = sum_earlier_threads(thread, (both_halves & 0xffffu) + (both_halves >> 16u));
  if thread < DIGITS {
    var start = digit_start;
    for (var row = 0u; row < COUNTER_ROWS; row++) { // unroll
      let second_start = start + (counters[row] & 0xffffu);
      atomicStore(&tile_words[row * DIGITS + thread], start | (second_start << 16u));
      start = second_start + (counters[row] >> 16u);
    }
  }
  workgroupBarrier();
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    places[round] = own_half(thread, places[round] + atomicLoad(&tile_words[counter_at(thread, keys[round])]));
  }
  return digit_start;
}
