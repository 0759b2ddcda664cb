// A workgroup makes the parents of one tile of the level below. A cell past the end repeats the last, which changes no
// parent.

@group(0) @binding(2) var<storage, read_write> tree: array<Key>;

// A thread takes a few runs of neighbours, which always share a parent.
const RUN = 4u;
const TILE = RUN * RUNS * THREADS;

var<workgroup> least_of_run: array<Key, RUNS * THREADS>;

fn least(a: Key, b: Key) -> Key {
  return select(a, b, is_less(b, a));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let last = level_length(params.level - 1u) - 1u;
  let tiles = last / TILE + 1u;
  let row = (params.first_group + group.x) / tiles;
  let first = (params.first_group + group.x) % tiles * TILE;
  let start = level_start(row, params.level - 1u);

  var children: array<array<Key, RUN>, RUNS>;
  if params.level == 1u {
    for (var run = 0u; run < RUNS; run++) { // unroll
      for (var i = 0u; i < 4u; i++) { // unroll
        children[run][i] = ordered(keys[start + min(first + (run * THREADS + thread) * RUN + i, last)]);
      }
    }
  } else {
    for (var run = 0u; run < RUNS; run++) { // unroll
      for (var i = 0u; i < 4u; i++) { // unroll
        children[run][i] = tree[start + min(first + (run * THREADS + thread) * RUN + i, last)];
      }
    }
  }
  for (var run = 0u; run < RUNS; run++) { // unroll
    let four = children[run];
    least_of_run[run * THREADS + thread] = least(least(four[0], four[1]), least(four[2], four[3]));
  }
  workgroupBarrier();

  let runs = (1u << params.fan_bits) / RUN;
  let parents = (min(TILE - 1u, last - first) >> params.fan_bits) + 1u;
  let out = level_start(row, params.level) + (first >> params.fan_bits);
  for (var parent = thread; parent < parents; parent += THREADS) {
    var best = least_of_run[parent * runs];
    for (var run = 0u; run < runs; run++) {
      // Each thread starts at another run, and so at another bank of the memory.
      best = least(best, least_of_run[parent * runs + ((run + thread) & (runs - 1u))]);
    }
    tree[out + parent] = best;
  }
}
