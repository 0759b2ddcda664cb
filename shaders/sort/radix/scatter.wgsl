// A workgroup orders one tile by digit in workgroup memory, then writes each digit's keys out as one run. The tables
// give every run a range of its own, so workgroups never meet.
//
// With TRY_ARRIVAL_ORDER it first ranks the quick way and checks that equal digits kept their order. If they did not,
// it does the tile again the sure way, over the same ranges. The hardware decides the speed, never the result.

@group(0) @binding(4) var<storage, read_write> keys_out: array<u32>;

var<workgroup> ballots: array<atomic<u32>, 2>;
var<workgroup> outcomes: array<u32, 2>;

var<private> destinations: array<u32, KEYS_A_THREAD>;

// Whether any thread says yes. Each ballot has a number, and is held at most once a tile.
fn any_thread(ballot: u32, says_yes: bool) -> bool {
  // Only the first to say so writes, so that writes cannot race.
  if says_yes && atomicExchange(&ballots[ballot], 1u) == 0u {
    outcomes[ballot] = 1u;
  }
  return workgroupUniformLoad(&outcomes[ballot]) != 0u;
}

// Atomics on one counter run one at a time, so ranking is slowest for the very tile that needs none.
fn has_one_digit(tile: u32) -> bool {
  let first = ordered_key(tile * TILE);
  if digit_of(first ^ ordered_key(tile * TILE + TILE - 1u)) != 0u {
    return false;
  }
  return !any_thread(0u, digit_of(differences_from(first)) != 0u);
}

fn write_keys(thread: u32, length: u32) {
  if HAS_VALUES && params.drop_keys != 0u {
    return;
  }
  if params.converts_output != 0u {
    for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
      keys[round] = from_ordered(keys[round]);
    }
  }
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    if round * THREADS + thread < length {
      keys_out[destinations[round]] = keys[round];
    }
  }
}

fn copy_tile(tile: u32, thread: u32, start: u32) {
  load_values(tile, thread, true);
  if thread == digit_of(keys[0]) {
    digit_cells[0] = start;
  }
  workgroupBarrier();
  let first = digit_cells[0] + index_in_tile(thread, 0u);
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    destinations[round] = first + round * STEP;
  }
  write_keys(thread, TILE);
  copy_values(first);
}

// Keys with values, or with bits that do not count, must keep their order even when they are equal.
fn indices_out_of_order(thread: u32) -> bool {
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    put(places[round], (digit_of(keys[round]) << 16u) | index_in_tile(thread, round));
  }
  workgroupBarrier();
  var disorder = false;
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    disorder |= take_previous(round, thread) > take(round, thread);
  }
  workgroupBarrier();
  return disorder;
}

// Leaves each key with its place in the tile, and each digit's cell with the distance from there to the output.
fn place_keys(thread: u32, length: u32, start: u32) {
  let digit_start = ranks_to_places(thread);
  park_padding(thread, length);
  if thread < DIGITS {
    digit_cells[cell_of(thread)] = start - digit_start;
  }
  workgroupBarrier();
}

// Moves placed keys to where they belong. Returns whether this thread saw bare keys in the wrong order.
fn move_keys(thread: u32, length: u32) -> bool {
  var disorder = false;
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    put(places[round], keys[round]);
  }
  workgroupBarrier();
  for (var round = 0u; round < KEYS_A_THREAD; round++) { // unroll
    keys[round] = take(round, thread);
    destinations[round] = digit_cells[cell_of(digit_of(keys[round]))] + round * THREADS + thread;
    // Bare keys need only be in order by the digits seen so far.
    if TRY_ARRIVAL_ORDER && !CHECKS_INDICES {
      let unseen = 1u << (24u - params.shift);
      disorder |= take_previous(round, thread) * unseen > keys[round] * unseen;
    }
  }
  write_keys(thread, length);
  scatter_values(thread, length);
  return disorder;
}

fn scatter_tile(tile: u32, thread: u32, length: u32) {
  let first_key = tile * TILE + index_in_tile(thread, 0u);
  if length == TILE {
    load_keys(first_key, STEP, true);
  } else {
    load_keys(first_key, STEP, false);
  }
  let start = run_start(tile, thread);
  convert_input();

  if length == TILE && has_one_digit(tile) {
    copy_tile(tile, thread, start);
    return;
  }
  // A loop, so that the compiler gets one copy of each step. Indices are checked before the move, bare keys during it.
  for (var attempt = 0u; attempt < 2u; attempt++) {
    let by_arrival = TRY_ARRIVAL_ORDER && attempt == 0u;
    rank(thread, length, by_arrival);
    place_keys(thread, length, start);
    // Now, so that the values arrive while the order is checked.
    load_values(tile, thread, false);
    var disorder: bool;
    if CHECKS_INDICES {
      disorder = indices_out_of_order(thread);
    } else {
      disorder = move_keys(thread, length);
    }
    if !by_arrival || !any_thread(1u, disorder) {
      break;
    }
    clear_tables(thread);
    if !CHECKS_INDICES {
      storageBarrier();
      load_keys(first_key, STEP, false);
      convert_input();
    }
  }
  if CHECKS_INDICES {
    move_keys(thread, length);
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // A workgroup's tiles lie far apart, so that neighbouring tiles, which share lines of the cache, still run together.
  for (var turn = 0u; turn < TILES_A_GROUP; turn++) {
    let tile = params.first_group + group.x + turn * params.scatter_groups;
    if tile >= tile_count() {
      return;
    }
    if turn > 0u {
      workgroupBarrier();
      if thread < 2u {
        atomicStore(&ballots[thread], 0u);
        outcomes[thread] = 0u;
      }
      clear_tables(thread);
    }
    let length = min(TILE, key_count() - tile * TILE);
    scatter_tile(tile, thread, length);
    count_ahead(thread, length);
  }
}
