// Radix selection within a workgroup, a byte at a time from the top. It counts the open candidates by their digit, and
// finds the digit at which the count reaches what is wanted. Those below it are chosen, and only those with it stay open.

// A bit for each of a thread's candidates.
struct Choice {
  open: u32,
  chosen: u32,
}

// There is a thread for each digit.
const DIGITS = THREADS;
// Candidates that are not open count in these, since some drivers miscompile an atomic under a condition.
const SPARE_COUNTS = 32u;

var<private> words: array<u32, EACH>;

var<workgroup> counts: array<atomic<u32>, DIGITS + SPARE_COUNTS>;
var<workgroup> settled_counts: array<u32, DIGITS>;
var<workgroup> counts_by_sixteen: array<atomic<u32>, DIGITS / 16u>;
// The least digit that is not chosen whole, and how many are still wanted.
var<workgroup> verdict: vec2u;

// Every thread of the workgroup must call this. It gives how many are still wanted.
fn choose_by_digit(choice: ptr<function, Choice>, wanted: u32, shift: u32, thread: u32) -> u32 {
  let open = (*choice).open;
  for (var i = 0u; i < EACH; i++) { // unroll
    let digit = (words[i] >> shift) % DIGITS;
    atomicAdd(&counts[select(DIGITS + thread % SPARE_COUNTS, digit, (open & (1u << i)) != 0u)], 1u);
  }
  atomicStore(&counts_by_sixteen[thread / 16u], 0u);
  workgroupBarrier();

  let count = atomicExchange(&counts[thread], 0u);
  settled_counts[thread] = count;
  atomicAdd(&counts_by_sixteen[thread / 16u], count);
  workgroupBarrier();

  if count > 0u {
    var below = 0u;
    for (var i = 0u; i < 15u; i++) { // unroll
      below += select(0u, atomicLoad(&counts_by_sixteen[i]), i < thread / 16u);
      below += select(0u, settled_counts[thread / 16u * 16u + i], i < thread % 16u);
    }
    if below < wanted && wanted <= below + count {
      verdict = select(vec2u(thread, wanted - below), vec2u(thread + 1u, 0u), wanted == below + count);
    }
  }
  let found = workgroupUniformLoad(&verdict);

  var less = 0u;
  var equal = 0u;
  for (var i = 0u; i < EACH; i++) { // unroll
    let digit = (words[i] >> shift) % DIGITS;
    less |= select(0u, 1u << i, digit < found.x);
    equal |= select(0u, 1u << i, digit == found.x);
  }
  *choice = Choice(open & equal, (*choice).chosen | (open & less));
  return found.y;
}
