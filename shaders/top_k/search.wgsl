// A workgroup walks down one row's levels. At each it picks the k winners among the candidates, which are the whole top
// level and then the children of the last winners. It sorts only the winners of level 0.

@group(0) @binding(2) var<storage, read> tree: array<Key>;
@group(0) @binding(3) var<storage, read_write> out_keys: array<Key>;
@group(0) @binding(4) var<storage, read_write> out_indices: array<u32>;

// Their places in their level, in no order until the end.
var<workgroup> winners: array<u32, MAX_K>;
var<workgroup> winner_keys: array<Key, MAX_K>;
var<workgroup> winners_found: atomic<u32>;

// Where this thread's candidates are in the level, and a bit for each that exists.
var<private> places: array<u32, EACH>;

fn find_candidates(level: u32, thread: u32) -> u32 {
  let length = level_length(level);
  var existing = 0u;
  for (var i = 0u; i < EACH; i++) { // unroll
    let candidate = i * THREADS + thread;
    let parent = candidate >> params.fan_bits;
    let child = candidate + ((winners[min(parent, params.k - 1u)] - parent) << params.fan_bits);
    let place = select(select(length, child, parent < params.k), candidate, level == params.level);
    existing |= u32(place < length) << i;
    places[i] = min(place, length - 1u);
  }
  return existing;
}

// A candidate's key and then its place make one long number, which no other candidate has. This loads a word of it.
fn load_words(row: u32, level: u32, word: u32) {
  let start = level_start(row, level);
  if word == KEY_WORDS {
    words = places;
  } else if level == 0u {
    for (var i = 0u; i < EACH; i++) { // unroll
      words[i] = word_of(ordered(keys[start + places[i]]), word);
    }
  } else {
    for (var i = 0u; i < EACH; i++) { // unroll
      words[i] = word_of(tree[start + places[i]], word);
    }
  }
}

fn pick_winners(row: u32, level: u32, thread: u32) {
  var choice = Choice(find_candidates(level, thread), 0u);
  var wanted = params.k;
  for (var digit = 0u; wanted > 0u; digit++) {
    if digit % 4u == 0u {
      load_words(row, level, digit / 4u);
    }
    wanted = choose_by_digit(&choice, wanted, 24u - 8u * (digit % 4u), thread);
  }

  // The count only grows, by k a level.
  var slot = atomicAdd(&winners_found, countOneBits(choice.chosen)) - (params.level - level) * params.k;
  for (var i = 0u; i < EACH; i++) { // unroll
    if (choice.chosen & (1u << i)) != 0u {
      winners[slot] = places[i];
      slot++;
    }
  }
  workgroupBarrier();
}

// A bitonic network in which every comparison puts the better one first, so those with a cell past k can be left out.
fn sort_winners(thread: u32) {
  for (var half = 1u; half < params.k; half *= 2u) {
    for (var distance = half; distance > 0u; distance /= 2u) {
      for (var pair = thread; pair < MAX_K / 2u; pair += THREADS) {
        let low = 2u * pair - (pair & (distance - 1u));
        let high = low ^ select(distance, 2u * half - 1u, distance == half);
        if high < params.k {
          let a = winner_keys[low];
          let b = winner_keys[high];
          let both = vec2u(winners[low], winners[high]);
          if select(is_less(b, a), both.y < both.x, all(a == b)) {
            winner_keys[low] = b;
            winner_keys[high] = a;
            winners[low] = both.y;
            winners[high] = both.x;
          }
        }
      }
      workgroupBarrier();
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let row = params.first_group + group.x;
  for (var done = 0u; done <= params.level; done++) {
    pick_winners(row, params.level - done, thread);
  }

  let start = level_start(row, 0u);
  for (var i = thread; i < params.k; i += THREADS) {
    winner_keys[i] = ordered(keys[start + winners[i]]);
  }
  workgroupBarrier();
  sort_winners(thread);
  for (var i = thread; i < params.k; i += THREADS) {
    out_keys[row * params.k + i] = keys[start + winners[i]];
    out_indices[row * params.k + i] = winners[i];
  }
}
