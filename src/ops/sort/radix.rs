//! A scatter for each digit, and the counts that tell it where keys go: `tree/` and `rows/` in `shaders/sort/radix/`.

use super::{KEYS, KeyOrder, Payload, Sort, Steps};
use crate::recording::Access::{Read, Write};
use crate::recording::{Access, Dispatch, Params, Shader, Slot, params, wgsl};
use crate::tuning::radix::{MASKS_14, RadixTile, Ranking};
use crate::tuning::{RadixPolicy, Tuning};

const TREE_LEVELS: u32 = 8;
/// Enough to fill a large GPU while counting. More would only deepen the tree, and a count has a thread for each block.
const MAX_BLOCKS: u32 = 1 << TREE_LEVELS;
/// From this length the tables stay under a tenth of the data, which takes blocks of a few tiles.
const FRUGAL_FROM: u32 = 1 << 20;
/// A workgroup takes several tiles only where this many still run side by side.
const GROUPS_A_UNIT: u32 = 2;
const SHORT_TILE: RadixTile = RadixTile { threads: 256, keys_a_thread: 8 };
const MOST_SHORT_TILES: u32 = 128;
const ROW_BYTES: u32 = 512;
/// About where the data outgrows the cache.
const LONG_FROM_KEYS_A_UNIT: u32 = 1 << 16;
/// Past this, a scatter whose loops are left to the driver runs a sixth slower.
const LARGEST_SIMPLE_TILE: u32 = 5120;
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

/// How long a sort is for its GPU.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Span {
    /// Each scatter counts for the next. That takes an atomic a key, which is cheaper than a dispatch only while every
    /// tile has a unit to itself.
    Short,
    Usual,
    Long,
}

pub(super) fn is_short(sort: &Sort, units: u32) -> bool {
    sort.length() <= units.min(MOST_SHORT_TILES) * SHORT_TILE.keys()
}

impl Span {
    pub(super) fn usual_or_long(sort: &Sort, Tuning { radix, units, .. }: Tuning) -> Self {
        let from = units * LONG_FROM_KEYS_A_UNIT;
        if sort.length() >= from && Self::Long.tile(sort, radix) != radix.tile { Self::Long } else { Self::Usual }
    }

    pub(super) fn tile(self, sort: &Sort, radix: &RadixPolicy) -> RadixTile {
        match self {
            Self::Short => SHORT_TILE,
            Self::Usual => radix.tile,
            Self::Long => radix.long_tiles[usize::from(sort.carries_words())],
        }
    }
}

/// Where the passes keep their counts.
enum Tables {
    /// Those of the even passes, and of the odd.
    Rows { halves: [Slot; 2], bytes_a_table: u64 },
    /// Each pass clears the tree that the next one fills.
    Tree { tile_offsets: Slot, trees: [Slot; 2], differences: Slot },
}

impl Tables {
    /// What a pass's count binds, if it has one, and what its scatter does.
    fn bindings(&self, pass: u32) -> (Option<Vec<Access>>, [Access; 2]) {
        match *self {
            Self::Rows { halves, bytes_a_table } => {
                let table =
                    |pass: u32| halves[pass as usize % 2].range(u64::from(pass / 2 % 2) * bytes_a_table, bytes_a_table);
                ((pass == 0).then(|| halves.map(Write).into()), [Read(table(pass)), Write(table(pass + 1))])
            }
            Self::Tree { tile_offsets, trees, differences } => {
                let (tree, next_tree) = (trees[pass as usize % 2], trees[1 - pass as usize % 2]);
                (Some([tile_offsets, tree, next_tree, differences].map(Write).into()), [Read(tile_offsets), Read(tree)])
            }
        }
    }
}

pub(super) fn record(steps: &mut Steps<'_>, span: Span, in_place: bool) {
    let (sort, Tuning { radix, units, .. }) = (steps.sort, steps.tuning);
    // Dispatches are most of a short sort's time, so it never takes twice the passes.
    let radix = if span == Span::Short && radix.ranking == Ranking::Nibbles { &MASKS_14 } else { radix };
    let (order, length, has_values) = (sort.order(), sort.length(), sort.carries_words());
    let (tile, digit_bits) = (span.tile(sort, radix).keys(), radix.digit_bits());
    let (tiles, digits, is_wide) = (length.div_ceil(tile), 1 << digit_bits, sort.is_wide());
    let passes = if is_wide { u64::BITS } else { sort.bits }.div_ceil(digit_bits);

    let (mut tiles_a_block, mut scatter_groups) = (1, tiles);
    let tables = if span == Span::Short {
        let halves = [(); 2].map(|()| steps.recording.scratch::<u8>(2 * tiles * ROW_BYTES));
        Tables::Rows { halves, bytes_a_table: u64::from(tiles * ROW_BYTES) }
    } else {
        let (max_blocks, busy_groups) = if sort.is_trial { (3, 2) } else { (MAX_BLOCKS, GROUPS_A_UNIT * units) };
        let fewest_tiles = if length >= FRUGAL_FROM && !has_values { 3 } else { 1 };
        tiles_a_block = tiles.div_ceil(max_blocks).max(fewest_tiles);
        scatter_groups = tiles.div_ceil(radix.tiles_a_group).max(tiles.min(busy_groups));
        let blocks = tiles.div_ceil(tiles_a_block);
        let words = blocks * digits;
        let [tile_offsets, differences, trees @ ..] =
            [words * (tiles_a_block - 1), blocks, words, words].map(|words| steps.recording.scratch::<u32>(words));
        steps.recording.clear(trees[0], 4 * u64::from(words));
        Tables::Tree { tile_offsets, trees, differences }
    };
    let blocks = tiles.div_ceil(tiles_a_block);

    let spare_keys = steps.words();
    let spare = (spare_keys, if has_values { steps.words() } else { spare_keys });
    let keys_out = steps.or_scratch(sort.keys_out().filter(|_| !is_wide));
    let out = (keys_out, if has_values { steps.or_scratch(sort.values_out()) } else { keys_out });
    // The passes go back and forth. In place the first must write scratch, so an odd number of them ends there.
    let ends_in_spare = in_place && passes % 2 == 1;
    let mut from = (KEYS, sort.values_in());

    for pass in 0..passes {
        let (first, last, shift) = (pass == 0, pass == passes - 1, digit_bits * pass % u32::BITS);
        let (count, scatter) = shaders(sort, span, radix, [first, last].map(|is_end| is_end && is_wide));
        let (converts, is_argsort) = (!order.is_identity() && !is_wide, sort.payload == Payload::Indices);
        let mut to = if ((passes - pass) % 2 == 1) == ends_in_spare { spare } else { out };
        if is_wide && pass == passes / 2 {
            // The high words take over as keys.
            from = (from.1, from.0);
        } else if is_wide && last {
            to.1 = Slot::argument(sort.inputs());
        }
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
            drop_keys: last && (is_argsort || is_wide),
        });
        let (count_tables, [one_table, other_table]) = tables.bindings(pass);
        if let Some(mut bindings) = count_tables {
            bindings.insert(0, Read(from.0));
            let (shader, params) = (count, params.clone());
            let cost_a_group = COUNT_COST_A_KEY * u64::from(tiles_a_block * tile);
            steps.dispatch(Dispatch { shader, params, bindings, groups: blocks, cost_a_group }, tile);
        }
        let mut bindings = vec![Read(from.0), one_table, other_table, Write(to.0)];
        if has_values {
            bindings.extend([Read(from.1), Write(to.1)]);
        }
        let (shader, groups) = (scatter, scatter_groups);
        let cost_a_group = SCATTER_COST_A_KEY * u64::from(tiles.div_ceil(groups) * tile);
        steps.dispatch(Dispatch { shader, params, bindings, groups, cost_a_group }, tile);
        from = to;
    }
    for (from, to) in [(spare.0, sort.keys_out()), (spare.1, sort.values_out())] {
        if let Some(to) = to.filter(|_| ends_in_spare) {
            steps.pick(sort.keys, from, None, to);
        }
    }
}

fn shaders(sort: &Sort, span: Span, radix: &RadixPolicy, [reads_wide, writes_wide]: [bool; 2]) -> (Shader, Shader) {
    let (RadixTile { threads, keys_a_thread }, digits) = (span.tile(sort, radix), 1 << radix.digit_bits());
    let (count, starts, tables, tiles_a_group) = if span == Span::Short {
        (wgsl!("sort/radix/rows/count"), wgsl!("sort/radix/rows/starts"), wgsl!("sort/radix/rows/row"), 1)
    } else {
        let blocks = wgsl!("sort/radix/tree/blocks");
        (wgsl!("sort/radix/tree/count"), wgsl!("sort/radix/tree/starts"), blocks, radix.tiles_a_group)
    };
    let input = if reads_wide { wgsl!("sort/radix/ends/wide_in") } else { wgsl!("sort/radix/ends/narrow_in") };
    let output = if writes_wide { wgsl!("sort/radix/ends/wide_out") } else { wgsl!("sort/radix/ends/narrow_out") };
    let mut shared = vec![tables, wgsl!("sort/radix/digits"), input, wgsl!("sort/key_order")];
    shared.extend(sort.is_wide().then_some(wgsl!("sort/wide/order")));
    let shader = |name, files: &[_]| {
        let shape = [("THREADS", threads), ("KEYS_A_THREAD", keys_a_thread), ("DIGITS", digits)];
        let shader = Shader::new(name, &[files, &shared].concat()).numbers(&shape);
        if threads * keys_a_thread <= LARGEST_SIMPLE_TILE { shader.with_simple_loops() } else { shader }
    };
    let count = shader("radix count", &[count, wgsl!("sort/radix/histogram")]).numbers(&[("COPIES", threads / digits)]);
    let values = if sort.carries_words() { wgsl!("sort/radix/values") } else { wgsl!("sort/radix/no_values") };
    let rank = if radix.ranking == Ranking::Nibbles { wgsl!("sort/radix/nibbles") } else { wgsl!("sort/radix/teams") };
    let (tries_arrival, shows_ties) = (radix.ranking == Ranking::Arrival, sort.shows_ties() || sort.is_wide());
    let files = [wgsl!("sort/radix/scatter"), rank, wgsl!("sort/radix/tile"), values, output, starts];
    let scatter = shader("radix scatter", &files)
        .numbers(&[("COUNTER_ROWS", threads / 64), ("TILES_A_GROUP", tiles_a_group)])
        .numbers(&[("TREE_LEVELS", TREE_LEVELS), ("MOST_TILES", MOST_SHORT_TILES)])
        .flags(&[("TRY_ARRIVAL_ORDER", tries_arrival), ("CHECKS_INDICES", tries_arrival && shows_ties)]);
    (count, scatter)
}
