// Writes a block's running sums.

@group(0) @binding(2) var<storage, read> block_sums: array<Number>;
@group(0) @binding(3) var<storage, read_write> out: array<vec4<Number>>;

fn load(vector: u32) -> vec4<Number> {
  var numbers = vec4<Number>();
  if vector <= last_vector() {
    if params.in_place != 0u {
      numbers = out[vector];
    } else {
      numbers = data[vector];
    }
  }
  return select(vec4<Number>(), numbers, within(vector));
}

fn store(vector: u32, sums: vec4<Number>) {
  if all(within(vector)) {
    out[vector] = sums;
  } else if vector <= last_vector() {
    out[vector] = select(out[vector], sums, within(vector));
  }
}

fn running(numbers: vec4<Number>) -> vec4<Number> {
  let y = numbers.x + numbers.y;
  let z = y + numbers.z;
  return vec4(numbers.x, y, z, z + numbers.w);
}

// A thread takes one vector a step, so that neighbours write whole lines of the cache. It loads each a step ahead.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = params.first_group + group.x;
  let steps = params.tiles_a_block * TILE_VECTORS / THREADS;
  var vector = block * steps * THREADS + thread;
  var ahead = load(vector);

  var earlier = Number(0);
  for (var i = 0u; i < BLOCKS_A_THREAD; i++) { // unroll
    let other = i * THREADS + thread;
    earlier += select(Number(0), block_sums[min(other, block)], other < block);
  }
  var carry = add_across_threads(earlier, thread).total;

  for (var step = 1u; step <= steps; step++) {
    var own = running(ahead);
    if step < steps {
      ahead = load(vector + THREADS);
    }
    let sums = add_across_threads(own.w, thread);
    // Shifted, as subtracting each number again would lose a small sum beside a large number.
    if params.exclusive != 0u {
      own = vec4(Number(0), own.xyz);
    }
    store(vector, (carry + sums.before) + own);
    carry += sums.total;
    vector += THREADS;
  }
}
