//! Two dispatches for the middle lengths, where a dispatch costs more than the work in it: sort tiles, merge them all.

use super::bitonic::{self, Ending, Network};
use super::{KEYS, KeyOrder, Payload, Sort};
use crate::recording::Access::{Read, Write};
use crate::recording::{Dispatch, Recording, Shader, params, wgsl};

const THREADS: u32 = 256;
const SEARCHES: u32 = 8;
const COST_A_PROBE: u64 = 16;
/// The merge's work grows with the square of the length, so only a wide GPU can afford a long one.
const KEYS_A_UNIT: u32 = 512;

params! {
    struct MergeParams { length: u32, runs: u32, unused: u32, order: KeyOrder }
}

pub(super) fn suits(sort: &Sort, units: u32) -> bool {
    sort.length() <= units * KEYS_A_UNIT
}

pub(super) fn record(sort: &Sort) -> Recording {
    let (payload, order, length) = (sort.payload, sort.order(), sort.length());
    let has_values = payload != Payload::None;
    let mut recording = Recording::default();
    let run_keys = recording.scratch::<u32>(length);
    let run_values = if has_values { recording.scratch::<u32>(length) } else { run_keys };
    let network = Network::new(sort, [KEYS, run_keys, sort.values_in(), run_values]);
    recording.dispatch(network.sort_tiles(Ending::RunsToMerge));

    let mut bindings = vec![Read(run_keys), Write(sort.keys_out(&mut recording))];
    if has_values {
        bindings.extend([Read(run_values), Write(sort.values_out())]);
    }
    let values = if has_values { wgsl!("sort/merge/values") } else { wgsl!("sort/merge/no_values") };
    let run = bitonic::tile(sort);
    let runs = length.div_ceil(run);
    recording.dispatch(Dispatch {
        shader: Shader::new("merge runs", &[wgsl!("sort/merge/merge_runs"), values, wgsl!("sort/key_order")])
            .numbers(&[("THREADS", THREADS), ("RUN_BITS", run.ilog2()), ("SEARCHES", SEARCHES)]),
        params: MergeParams { length, runs, unused: 0, order }.into(),
        bindings,
        groups: length.div_ceil(THREADS),
        cost_a_group: COST_A_PROBE * u64::from(THREADS * runs * run.ilog2()),
    });
    recording
}
