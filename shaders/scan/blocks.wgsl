// Running sums in two dispatches, since no workgroup may wait for another. The data is cut into blocks of a few tiles.
// The first dispatch adds up each block. In the second, each workgroup adds up the blocks before its own, and goes on
// from there. The order of the additions depends on the length alone, so floats give the same bits every time.

struct Params {
  first_group: u32,
  length: u32,
  tiles_a_block: u32,
  blocks: u32,
  exclusive: u32,
  // One buffer cannot be bound for reading and for writing at once, so then the data is read through `out`.
  in_place: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> data: array<vec4<Number>>;

// A thread takes two vectors of a tile.
const TILE_VECTORS = 2u * THREADS;

// The threads make a square. A row is one cell longer than it needs, to spread a column over the memory's banks.
var<workgroup> cells: array<Number, SIDE * (SIDE + 1u)>;
var<workgroup> row_totals: array<Number, SIDE>;

fn last_vector() -> u32 {
  return (params.length - 1u) / 4u;
}

// Which lanes of a vector are within the array. The others may hold anything, and may be somebody else's.
fn within(vector: u32) -> vec4<bool> {
  return 4u * vector + vec4u(0u, 1u, 2u, 3u) < vec4u(params.length);
}

struct Sums {
  // Of the threads before this one.
  before: Number,
  total: Number,
}

// Every thread of the workgroup must call this.
fn add_across_threads(own: Number, thread: u32) -> Sums {
  let cell = thread + thread / SIDE;
  cells[cell] = own;
  workgroupBarrier();
  if thread < SIDE {
    var sum = Number(0);
    for (var i = 0u; i < SIDE; i++) { // unroll
      let next = cells[thread * (SIDE + 1u) + i];
      cells[thread * (SIDE + 1u) + i] = sum;
      sum += next;
    }
    row_totals[thread] = sum;
  }
  workgroupBarrier();
  var sums = Sums(Number(0), Number(0));
  for (var row = 0u; row < SIDE; row++) { // unroll
    sums.before = select(sums.before, sums.total, row == thread / SIDE);
    sums.total += row_totals[row];
  }
  sums.before += cells[cell];
  return sums;
}
