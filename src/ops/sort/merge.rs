//! Two dispatches for the middle lengths, where a dispatch costs more than the work in it: sort tiles, merge them all.

use super::bitonic::{self, Ending, Network};
use super::{KEYS, KeyOrder, Sort, Steps};
use crate::recording::Access::{Read, Write};
use crate::recording::{Dispatch, Shader, params, wgsl};

const THREADS: u32 = 256;
const SEARCHES: u32 = 8;
const COST_A_PROBE: u64 = 16;
/// The merge's work grows with the square of the length, so only a wide GPU can afford a long one.
const KEYS_A_UNIT: u32 = 512;

params! {
    struct MergeParams { length: u32, mask: u32, unused: u32, order: KeyOrder }
}

pub(super) fn suits(sort: &Sort, units: u32) -> bool {
    sort.length() <= units * KEYS_A_UNIT
}

pub(super) fn record(steps: &mut Steps<'_>) {
    let sort = steps.sort;
    let (length, run) = (sort.length(), bitonic::tile(sort));
    let run_keys = steps.words();
    let run_values = if sort.shows_ties() { steps.words() } else { run_keys };
    let network = Network::new(sort, [KEYS, run_keys, sort.values_in(), run_values]);
    steps.dispatch(network.sort_tiles(Ending::RunsToMerge), run);

    let mut bindings = vec![Read(run_keys), Write(steps.or_scratch(sort.keys_out()))];
    let mut values = wgsl!("sort/merge/no_values");
    if let Some(values_out) = sort.values_out() {
        bindings.extend([Read(run_values), Write(values_out)]);
        values = wgsl!("sort/merge/values");
    }
    let merge = Dispatch {
        shader: Shader::new("merge runs", &[wgsl!("sort/merge/merge_runs"), values, wgsl!("sort/key_order")])
            .numbers(&[("THREADS", THREADS), ("RUN_BITS", run.ilog2()), ("SEARCHES", SEARCHES)]),
        params: MergeParams { length, mask: sort.mask(), unused: 0, order: sort.order() }.into(),
        bindings,
        groups: length.div_ceil(THREADS),
        cost_a_group: COST_A_PROBE * u64::from(THREADS * length.div_ceil(run) * run.ilog2()),
    };
    steps.dispatch(merge, THREADS);
}
