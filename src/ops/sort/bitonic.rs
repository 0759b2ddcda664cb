//! Sorts each tile, then doubles the sorted runs: merges across tiles, and finishes each merge within them.

use super::{KEYS, KeyOrder, Sort, Steps};
use crate::recording::Access::{Read, Write};
use crate::recording::{Access, Dispatch, Shader, Slot, params, wgsl};

const THREAD_BITS: u32 = 8;
const COST_AN_ITEM_A_WINDOW: u64 = 60;

params! {
    struct NetworkParams {
        length: u32,
        low_bit: u32,
        opens_stage: bool,
        order: KeyOrder,
        gather: bool,
        converts_output: bool,
        mask: u32,
    }
}

/// A tile fills the default 16 KiB of workgroup memory, and a key with its index is twice the size of a key. A short
/// array would leave most threads of such a tile idle, so it is spread thinner.
fn window(sort: &Sort) -> u32 {
    match sort.shows_ties() {
        _ if sort.length() <= 1 << (THREAD_BITS + 2) => 2,
        false => 4,
        true => 3,
    }
}

pub(super) fn tile(sort: &Sort) -> u32 {
    1 << (THREAD_BITS + window(sort))
}

/// The buffers that every kernel of one sort binds.
pub(super) struct Network<'a> {
    sort: &'a Sort,
    bindings: Vec<Access>,
}

/// What a dispatch does as it stores.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    MoreSteps,
    Sorted,
    /// Values are gathered, but keys stay in their ordered form.
    RunsToMerge,
}

impl<'a> Network<'a> {
    pub(super) fn new(sort: &'a Sort, [keys, keys_out, values, values_out]: [Slot; 4]) -> Self {
        let mut bindings = vec![Read(keys), Write(keys_out)];
        if sort.shows_ties() {
            bindings.extend([Read(values), Write(values_out)]);
        }
        Self { sort, bindings }
    }

    pub(super) fn sort_tiles(&self, ending: Ending) -> Dispatch {
        let shader = self.shader("bitonic sort tile", &[wgsl!("sort/bitonic/sort_tile"), wgsl!("sort/bitonic/tile")]);
        self.dispatch(shader, self.tiles(), 24, (0, false), ending)
    }

    /// The window of steps that ends just below bit `top`.
    fn merge_across(&self, top: u32, opens_stage: bool) -> Dispatch {
        let exact = self.sort.length().next_multiple_of(1 << top) / tile(self.sort);
        // Rounding up at most doubles a length that the window can change. One bound lets the windows share a sizing.
        let groups = if self.sort.count.is_some() { 2 * self.tiles() } else { exact };
        let shader = self.shader("bitonic merge across", &[wgsl!("sort/bitonic/merge_across")]);
        self.dispatch(shader, groups, 1, (top - window(self.sort), opens_stage), Ending::MoreSteps)
    }

    fn finish_tiles(&self, ending: Ending) -> Dispatch {
        let files = [wgsl!("sort/bitonic/finish_tile"), wgsl!("sort/bitonic/tile")];
        self.dispatch(self.shader("bitonic finish tile", &files), self.tiles(), 3, (0, false), ending)
    }

    fn tiles(&self) -> u32 {
        self.sort.length().div_ceil(tile(self.sort))
    }

    fn shader(&self, name: &'static str, own_files: &[&'static str]) -> Shader {
        let item = if self.sort.shows_ties() { wgsl!("sort/bitonic/pairs") } else { wgsl!("sort/bitonic/keys") };
        let files = [own_files, &[wgsl!("sort/bitonic/network"), item, wgsl!("sort/key_order")]].concat();
        let (window, held) = (window(self.sort), 1 << window(self.sort));
        let numbers = [("TILE_BITS", THREAD_BITS + window), ("WINDOW", window), ("HELD", held), ("HALF", held / 2)];
        Shader::new(name, &files).numbers(&numbers)
    }

    fn dispatch(
        &self,
        shader: Shader,
        groups: u32,
        windows: u64,
        (low_bit, opens_stage): (u32, bool),
        ending: Ending,
    ) -> Dispatch {
        let params = NetworkParams {
            length: self.sort.length(),
            low_bit,
            opens_stage,
            order: self.sort.order(),
            gather: self.sort.has_own_values() && ending != Ending::MoreSteps,
            converts_output: ending != Ending::RunsToMerge,
            mask: self.sort.mask(),
        };
        Dispatch {
            shader,
            params: params.into(),
            bindings: self.bindings.clone(),
            groups,
            cost_a_group: windows * COST_AN_ITEM_A_WINDOW * u64::from(tile(self.sort)),
        }
    }
}

pub(super) fn record(steps: &mut Steps<'_>, in_place: bool) {
    let sort = steps.sort;
    // The network works in the outputs, so inputs that are also outputs move aside first.
    let mut input = |slot| {
        if !in_place {
            return slot;
        }
        let aside = steps.words();
        steps.pick(sort.keys, slot, None, aside);
        aside
    };
    let keys = input(KEYS);
    let values = if sort.has_own_values() { input(sort.values_in()) } else { keys };
    let keys_out = steps.or_scratch(sort.keys_out());
    let values_out = if sort.shows_ties() { steps.or_scratch(sort.values_out()) } else { keys_out };
    let network = Network::new(sort, [keys, keys_out, values, values_out]);

    let tile_bits = tile(sort).ilog2();
    let stages = sort.length().next_power_of_two().ilog2();
    let ending = |stage| if stage >= stages { Ending::Sorted } else { Ending::MoreSteps };
    steps.dispatch(network.sort_tiles(ending(tile_bits)), tile(sort));
    for stage in tile_bits + 1..=stages {
        for top in (tile_bits + 1..=stage).rev().step_by(window(sort) as usize) {
            steps.dispatch(network.merge_across(top, top == stage), tile(sort) / 2);
        }
        steps.dispatch(network.finish_tiles(ending(stage)), tile(sort));
    }
}
