// A workgroup fills in its tile's row for the first pass, and clears its rows for the others.

@group(0) @binding(2) var<storage, read_write> even_tables: array<u32>;
@group(0) @binding(3) var<storage, read_write> odd_tables: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let tile = params.first_group + group.x;
  if tile >= tile_count() {
    return;
  }
  count_tile(tile * TILE, thread);
  workgroupBarrier();
  if shift_in_word(thread) == 0u {
    let word = tile * ROW_WORDS + word_in_row(thread);
    let next_table = params.scatter_groups * ROW_WORDS;
    even_tables[word] = atomicLoad(&counts[thread]) | (atomicLoad(&counts[thread + 32u]) << 16u);
    odd_tables[word] = 0u;
    even_tables[word + next_table] = 0u;
    odd_tables[word + next_table] = 0u;
  }
}
