// Works out how many workgroups the counted keys need. A long dispatch runs in pieces, and a thread sizes each.

struct Params {
  first_group: u32,
  length: u32,
  keys_a_group: u32,
  most_groups: u32,
  groups_a_piece: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> pieces: array<array<u32, 3>>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
  let groups = min((key_count() + params.keys_a_group - 1u) / params.keys_a_group, params.most_groups);
  for (var piece = thread; piece * params.groups_a_piece < params.most_groups; piece += THREADS) {
    let left = groups - min(groups, piece * params.groups_a_piece);
    pieces[piece] = array(min(left, params.groups_a_piece), 1u, 1u);
  }
}
