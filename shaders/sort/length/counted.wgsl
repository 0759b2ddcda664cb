// Only the GPU knows how many of the keys are to be sorted.

@group(0) @binding(COUNT_BINDING) var<storage, read> wanted: array<u32>;

fn key_count() -> u32 {
  return min(params.length, wanted[0]);
}
