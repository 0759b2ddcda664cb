//! Two dispatches for the middle lengths, where a dispatch costs more than the work in it: sort tiles, merge them all.

use super::bitonic::{self, Ending, Network};
use super::{KEYS, Payload, Sort, VALUES_OUT};
use crate::recording::Access::{Read, Write};
use crate::recording::{Dispatch, Recording};
use crate::shader::{Shader, wgsl};

const THREADS: u32 = 256;
const SEARCHES: u32 = 8;
const COST_A_PROBE: u64 = 16;
/// The merge's work grows with the square of the length, so only a wide GPU can afford a long one.
const KEYS_A_UNIT: u32 = 512;

pub(super) fn suits(sort: &Sort) -> bool {
    sort.length <= sort.units * KEYS_A_UNIT
}

pub(super) fn record(sort: &Sort) -> Recording {
    let Sort { length, payload, order, .. } = *sort;
    let has_values = payload != Payload::None;
    let mut recording = Recording::default();
    let run_keys = recording.scratch(length);
    let run_values = if has_values { recording.scratch(length) } else { run_keys };
    let network = Network::new(sort, [KEYS, run_keys, sort.values_in(), run_values]);
    recording.dispatch(network.sort_tiles(Ending::RunsToMerge));

    let mut bindings = vec![Read(run_keys), Write(sort.keys_out(&mut recording))];
    if has_values {
        bindings.extend([Read(run_values), Write(VALUES_OUT)]);
    }
    let values = if has_values { wgsl!("sort/merge/values") } else { wgsl!("sort/merge/no_values") };
    let run = bitonic::tile(sort);
    let runs = length.div_ceil(run);
    recording.dispatch(Dispatch {
        shader: Shader::new("merge runs", &[wgsl!("sort/merge/merge_runs"), values, wgsl!("sort/key_order")])
            .numbers(&[("THREADS", THREADS), ("RUN_BITS", run.ilog2()), ("SEARCHES", SEARCHES)]),
        params: [&[length, runs, 0][..], &order.words()].concat(),
        bindings,
        groups: length.div_ceil(THREADS),
        cost_a_group: COST_A_PROBE * u64::from(THREADS * runs * run.ilog2()),
    });
    recording
}
