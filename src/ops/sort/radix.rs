//! A pass of two dispatches for each digit. `shaders/sort/radix/digits.wgsl` explains the tables.

use super::{KEYS, KeyOrder, Payload, Sort, Steps};
use crate::recording::Access::{Read, Write};
use crate::recording::{Dispatch, Params, Shader, params, wgsl};
use crate::tuning::RadixPolicy;
use crate::tuning::radix::{RADIX_THREADS, Ranking};

const TREE_LEVELS: u32 = 9;
/// Enough to fill a large GPU while counting. More would only deepen the tree.
const MAX_BLOCKS: u32 = 1 << TREE_LEVELS;
/// A workgroup takes several tiles only where this many still run side by side.
const GROUPS_A_UNIT: u32 = 2;
/// From this length the tables stay under a tenth of the data, which takes blocks of a few tiles.
const FRUGAL_FROM: u32 = 1 << 20;
const COUNT_COST_A_KEY: u64 = 50;
const SCATTER_COST_A_KEY: u64 = 250;

params! {
    struct PassParams {
        length: u32,
        shift: u32,
        digit_mask: u32,
        order: KeyOrder,
        most_blocks: u32,
        scatter_groups: u32,
        converts_input: bool,
        converts_output: bool,
        values_are_indices: bool,
        drop_keys: bool,
    }
}

pub(super) fn record(steps: &mut Steps<'_>, in_place: bool) {
    let (sort, radix) = (steps.sort, steps.tuning.radix);
    let (order, length, has_values) = (sort.order(), sort.length(), sort.payload != Payload::None);
    let (tile, digit_bits) = (radix.tile(), radix.digit_bits());
    let (tiles, digits, passes) = (length.div_ceil(tile), 1 << digit_bits, sort.bits.div_ceil(digit_bits));
    let (max_blocks, busy_groups) =
        if sort.is_trial { (3, 2) } else { (MAX_BLOCKS, GROUPS_A_UNIT * steps.tuning.units) };
    let fewest_tiles = if length >= FRUGAL_FROM && !has_values { 3 } else { 1 };
    let tiles_a_block = tiles.div_ceil(max_blocks).max(fewest_tiles);
    let blocks = tiles.div_ceil(tiles_a_block);
    let scatter_groups = tiles.div_ceil(radix.tiles_a_group).max(tiles.min(busy_groups));

    let tile_offsets = steps.recording.scratch::<u32>(blocks * (tiles_a_block - 1) * digits);
    // Each pass clears the tree that the next one fills.
    let trees = [(); 2].map(|()| steps.recording.scratch::<u32>(blocks * digits));
    steps.recording.clear(trees[0], 4 * u64::from(blocks * digits));

    let spare_keys = steps.words();
    let spare = (spare_keys, if has_values { steps.words() } else { spare_keys });
    let keys_out = steps.or_scratch(sort.keys_out());
    let out = (keys_out, sort.values_out().unwrap_or(keys_out));
    // The passes go back and forth. In place the first must write scratch, so an odd number of them ends there.
    let ends_in_spare = in_place && passes % 2 == 1;
    let mut from = (KEYS, sort.values_in());

    let (count, scatter) = shaders(sort, radix);
    for pass in 0..passes {
        let (first, last, shift) = (pass == 0, pass == passes - 1, digit_bits * pass);
        let (converts, is_argsort) = (!order.is_identity(), sort.payload == Payload::Indices);
        let to = if ((passes - pass) % 2 == 1) == ends_in_spare { spare } else { out };
        let params = Params::from(PassParams {
            length,
            shift,
            digit_mask: sort.mask() >> shift,
            order,
            most_blocks: blocks,
            scatter_groups,
            converts_input: first && converts,
            converts_output: last && converts,
            values_are_indices: first && is_argsort,
            drop_keys: last && is_argsort,
        });
        let (tree, next_tree) = (trees[pass as usize % 2], trees[1 - pass as usize % 2]);
        let counting = Dispatch {
            shader: count.clone(),
            params: params.clone(),
            bindings: vec![Read(from.0), Write(tile_offsets), Write(tree), Write(next_tree)],
            groups: blocks,
            cost_a_group: COUNT_COST_A_KEY * u64::from(tiles_a_block * tile),
        };
        steps.dispatch(counting, tile);
        let mut bindings = vec![Read(from.0), Read(tile_offsets), Read(tree), Write(to.0)];
        if has_values {
            bindings.extend([Read(from.1), Write(to.1)]);
        }
        let cost_a_group = SCATTER_COST_A_KEY * u64::from(tiles.div_ceil(scatter_groups) * tile);
        let scattering = Dispatch { shader: scatter.clone(), params, bindings, groups: scatter_groups, cost_a_group };
        steps.dispatch(scattering, tile);
        from = to;
    }
    for (from, to) in [(spare.0, sort.keys_out()), (spare.1, sort.values_out())] {
        if let Some(to) = to.filter(|_| ends_in_spare) {
            steps.pick(sort.keys, from, None, to);
        }
    }
}

fn shaders(sort: &Sort, radix: &RadixPolicy) -> (Shader, Shader) {
    let digits = 1 << radix.digit_bits();
    let shape = [("THREADS", RADIX_THREADS), ("KEYS_A_THREAD", radix.keys_a_thread), ("DIGITS", digits)];
    let shader = |name, files: &[_]| {
        Shader::new(name, files)
            .with_simple_loops()
            .file(wgsl!("sort/radix/digits"))
            .file(wgsl!("sort/key_order"))
            .numbers(&shape)
    };
    let count = shader("radix count", &[wgsl!("sort/radix/count")]).numbers(&[("COPIES", RADIX_THREADS / digits)]);
    let values = if sort.payload == Payload::None { wgsl!("sort/radix/no_values") } else { wgsl!("sort/radix/values") };
    let rank = if radix.ranking == Ranking::Nibbles { wgsl!("sort/radix/nibbles") } else { wgsl!("sort/radix/teams") };
    let tries_arrival = radix.ranking == Ranking::Arrival;
    let scatter = shader("radix scatter", &[wgsl!("sort/radix/scatter"), rank, wgsl!("sort/radix/tile"), values])
        .numbers(&[("COUNTER_ROWS", RADIX_THREADS / 64), ("TREE_LEVELS", TREE_LEVELS)])
        .numbers(&[("TILES_A_GROUP", radix.tiles_a_group)])
        .flags(&[("TRY_ARRIVAL_ORDER", tries_arrival), ("CHECKS_INDICES", tries_arrival && sort.shows_ties())]);
    (count, scatter)
}
