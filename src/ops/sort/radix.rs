//! Four passes of two dispatches. `shaders/sort/radix/digits.wgsl` explains the tables.

use super::{KEYS, KeyOrder, Payload, Sort};
use crate::recording::Access::{Read, Write};
use crate::recording::{Dispatch, Params, Recording, Shader, params, wgsl};
use crate::tuning::RadixPolicy;
use crate::tuning::radix::RADIX_THREADS;

const DIGITS: u32 = 256;
const PASSES: usize = 4;
const TREE_LEVELS: u32 = 9;
/// Enough to fill a large GPU while counting. More would only deepen the tree.
pub(super) const MAX_BLOCKS: u32 = 1 << TREE_LEVELS;
/// From this length the tables stay under a tenth of the data, which takes blocks of a few tiles.
const FRUGAL_FROM: u32 = 1 << 20;
const COUNT_COST_A_KEY: u64 = 50;
const SCATTER_COST_A_KEY: u64 = 250;

params! {
    struct PassParams {
        length: u32,
        shift: u32,
        tiles_a_block: u32,
        order: KeyOrder,
        blocks: u32,
        converts_input: bool,
        converts_output: bool,
        values_are_indices: bool,
        drop_keys: bool,
    }
}

pub(super) fn record(sort: &Sort, radix: &RadixPolicy) -> Recording {
    let (payload, order, length) = (sort.payload, sort.order(), sort.length());
    let has_values = payload != Payload::None;
    let tiles = length.div_ceil(radix.tile());
    let fewest_tiles = if length >= FRUGAL_FROM && !has_values { 3 } else { 1 };
    let tiles_a_block = tiles.div_ceil(sort.max_blocks).max(fewest_tiles);
    let blocks = tiles.div_ceil(tiles_a_block);

    let mut recording = Recording::default();
    let tile_offsets = recording.scratch::<u32>((tiles - blocks) * DIGITS);
    // Each pass clears the tree that the next one fills.
    let trees = [(); 2].map(|()| recording.scratch::<u32>(blocks * DIGITS));
    recording.clear(trees[0], 4 * u64::from(blocks * DIGITS));

    // The first pass writes only scratch, so an output may be an input.
    let (spare_keys, keys_out) = (recording.scratch::<u32>(length), sort.keys_out(&mut recording));
    let spare_values = if has_values { recording.scratch::<u32>(length) } else { spare_keys };
    let keys = [KEYS, spare_keys, keys_out, spare_keys, keys_out];
    let values = [sort.values_in(), spare_values, sort.values_out(), spare_values, sort.values_out()];

    let (count, scatter) = shaders(sort, radix);
    for pass in 0..PASSES {
        let (first, last) = (pass == 0, pass == PASSES - 1);
        let (converts, is_argsort) = (!order.is_identity(), payload == Payload::Indices);
        let params = Params::from(PassParams {
            length,
            shift: 8 * pass as u32,
            tiles_a_block,
            order,
            blocks,
            converts_input: first && converts,
            converts_output: last && converts,
            values_are_indices: first && is_argsort,
            drop_keys: last && is_argsort,
        });
        let (tree, next_tree) = (trees[pass % 2], trees[1 - pass % 2]);
        recording.dispatch(Dispatch {
            shader: count.clone(),
            params: params.clone(),
            bindings: vec![Read(keys[pass]), Write(tile_offsets), Write(tree), Write(next_tree)],
            groups: blocks,
            cost_a_group: COUNT_COST_A_KEY * u64::from(tiles_a_block * radix.tile()),
        });
        let mut bindings = vec![Read(keys[pass]), Read(tile_offsets), Read(tree), Write(keys[pass + 1])];
        if has_values {
            bindings.extend([Read(values[pass]), Write(values[pass + 1])]);
        }
        let cost_a_group = SCATTER_COST_A_KEY * u64::from(radix.tile());
        recording.dispatch(Dispatch { shader: scatter.clone(), params, bindings, groups: tiles, cost_a_group });
    }
    recording
}

fn shaders(sort: &Sort, radix: &RadixPolicy) -> (Shader, Shader) {
    let shape = [("THREADS", RADIX_THREADS), ("KEYS_A_THREAD", radix.keys_a_thread)];
    let (digits, key_order) = (wgsl!("sort/radix/digits"), wgsl!("sort/key_order"));
    let values = if sort.payload == Payload::None { wgsl!("sort/radix/no_values") } else { wgsl!("sort/radix/values") };
    let count = Shader::new("radix count", &[wgsl!("sort/radix/count"), digits, key_order]).numbers(&shape);
    let scatter_files = [wgsl!("sort/radix/scatter"), wgsl!("sort/radix/rank"), values, digits, key_order];
    let scatter = Shader::new("radix scatter", &scatter_files)
        .numbers(&shape)
        .numbers(&[("COUNTER_ROWS", RADIX_THREADS / 64), ("TREE_LEVELS", TREE_LEVELS)])
        .flags(&[("TRY_ARRIVAL_ORDER", radix.try_arrival_order)]);
    (count, scatter)
}
