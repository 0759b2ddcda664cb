// Bitonic sort as it is taught: one key a thread, three kernels, and a length that is a power of two.
// In each step the lower thread of a pair compares and swaps, so no key has two writers.

const TILE = 256u;

struct Step {
    // The length of the sorted runs being built, and the distance between the keys compared.
    run: u32,
    distance: u32,
}

@group(0) @binding(0) var<storage, read> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> keys: array<u32>;
@group(0) @binding(2) var<uniform> step: Step;

var<workgroup> tile: array<u32, TILE>;

fn merge_in_tile(local: u32, global: u32, run: u32, first_distance: u32) {
    for (var distance = first_distance; distance > 0u; distance >>= 1u) {
        let partner = local ^ distance;
        if partner > local {
            let low = tile[local];
            let high = tile[partner];
            if (low > high) == ((global & run) == 0u) {
                tile[local] = high;
                tile[partner] = low;
            }
        }
        workgroupBarrier();
    }
}

@compute @workgroup_size(TILE)
fn sort_tiles(@builtin(local_invocation_index) local: u32, @builtin(global_invocation_id) id: vec3u) {
    tile[local] = input[id.x];
    workgroupBarrier();
    for (var run = 2u; run <= TILE; run <<= 1u) {
        merge_in_tile(local, id.x, run, run >> 1u);
    }
    keys[id.x] = tile[local];
}

@compute @workgroup_size(TILE)
fn merge_across_tiles(@builtin(global_invocation_id) id: vec3u) {
    let partner = id.x ^ step.distance;
    if partner > id.x {
        let low = keys[id.x];
        let high = keys[partner];
        if (low > high) == ((id.x & step.run) == 0u) {
            keys[id.x] = high;
            keys[partner] = low;
        }
    }
}

@compute @workgroup_size(TILE)
fn finish_merge(@builtin(local_invocation_index) local: u32, @builtin(global_invocation_id) id: vec3u) {
    tile[local] = keys[id.x];
    workgroupBarrier();
    merge_in_tile(local, id.x, step.run, TILE >> 1u);
    keys[id.x] = tile[local];
}
