// Writes a block's running sums, a tile at a time.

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

fn running(start: Number, numbers: vec4<Number>) -> vec4<Number> {
  let x = start + numbers.x;
  let y = x + numbers.y;
  let z = y + numbers.z;
  return vec4(x, y, z, z + numbers.w);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = params.first_group + group.x;
  var earlier = Number(0);
  for (var other = thread; other < block; other += THREADS) {
    earlier += block_sums[other];
  }
  var carry = add_across_threads(earlier, thread).total;

  for (var tile = 0u; tile < params.tiles_a_block; tile++) {
    let vector = (block * params.tiles_a_block + tile) * TILE_VECTORS + 2u * thread;
    var low = running(Number(0), load(vector));
    var high = running(low.w, load(vector + 1u));
    let sums = add_across_threads(high.w, thread);
    // Shifted, as subtracting each number again would lose a small sum beside a large number.
    if params.exclusive != 0u {
      high = vec4(low.w, high.xyz);
      low = vec4(Number(0), low.xyz);
    }
    store(vector, (carry + sums.before) + low);
    store(vector + 1u, (carry + sums.before) + high);
    carry += sums.total;
  }
}
