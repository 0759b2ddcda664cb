//! A k whose winners fit in a workgroup's memory.

use super::{KEYS, KeyOrder, OUT_INDICES, OUT_KEYS, THREADS, TopK};
use crate::recording::Access::{Read, Write};
use crate::recording::{Dispatch, Params, Recording, Slot, params, wgsl};

/// Counting grows with the square of the length, and from here a workgroup for each row is faster.
pub(super) const LONGEST_RANKED: u32 = 160;
const RANK_STEP: u32 = 8;
/// Candidates a thread. A word has a bit for each.
pub(super) const FEW: u32 = 8;
const MANY: u32 = u32::BITS;
pub(super) const MIN_FAN_BITS: u32 = 3;
pub(super) const MAX_FAN_BITS: u32 = 7;
/// Of four keys, for each thread that builds a level.
const RUNS: u32 = 2;
const TILE: u32 = 4 * RUNS * THREADS;

const BUILD_COST_A_KEY: u64 = 40;
const COST_A_CANDIDATE: u64 = 2000;
const COST_A_COMPARISON: u64 = 8;

params! {
    struct RankParams { length: u32, k: u32, rows: u32, order: KeyOrder }
}

params! {
    struct TreeParams { length: u32, k: u32, fan_bits: u32, order: KeyOrder, level: u32, cells_a_row: u32 }
}

fn most_winners(each: u32) -> u32 {
    (each * THREADS) >> MIN_FAN_BITS
}

pub(super) fn candidates_a_thread(k: u32) -> Option<u32> {
    [FEW, MANY].into_iter().find(|each| k <= most_winners(*each))
}

pub(super) fn rank(top: &TopK) -> Recording {
    let (mut recording, [rows, length, k]) = (Recording::default(), top.sizes());
    recording.dispatch(Dispatch {
        shader: top.shader("rank short rows", &[wgsl!("top_k/short_rows")]).numbers(&[("STEP", RANK_STEP)]),
        params: RankParams { length, k, rows, order: top.order() }.into(),
        bindings: vec![Read(KEYS), Write(OUT_KEYS), Write(OUT_INDICES)],
        groups: rows.div_ceil(THREADS / length.next_multiple_of(RANK_STEP)),
        cost_a_group: u64::from(THREADS) * (BUILD_COST_A_KEY + COST_A_COMPARISON * u64::from(length)),
    });
    recording
}

pub(super) fn level_length(length: u32, fan_bits: u32, level: u32) -> u32 {
    ((length - 1) >> (level * fan_bits)) + 1
}

/// Gives the tree, and the uniform of its top level.
pub(super) fn build_tree(top: &TopK, recording: &mut Recording, fan_bits: u32, levels: u32) -> (Slot, Params) {
    let [rows, length, k] = top.sizes();
    let cells_a_row = (1..levels + 1).map(|level| level_length(length, fan_bits, level)).sum();
    let params = |level| Params::from(TreeParams { length, k, fan_bits, order: top.order(), level, cells_a_row });
    let tree = top.scratch_keys(recording, (rows * cells_a_row).max(1));
    for below in 0..levels {
        recording.dispatch(Dispatch {
            shader: top
                .shader("build level", &[wgsl!("top_k/build_level"), wgsl!("top_k/tree")])
                .numbers(&[("RUNS", RUNS)]),
            params: params(below + 1),
            bindings: vec![Read(KEYS), Write(tree)],
            groups: rows * level_length(length, fan_bits, below).div_ceil(TILE),
            cost_a_group: BUILD_COST_A_KEY * u64::from(TILE),
        });
    }
    (tree, params(levels))
}

pub(super) fn search(top: &TopK, each: u32) -> Recording {
    let (mut recording, [rows, length, k]) = (Recording::default(), top.sizes());
    // The top level is the first that the workgroup has room for. It then has over k cells, as the one below has no room.
    let room = each * THREADS;
    let fan_bits = (room / k).ilog2().min(MAX_FAN_BITS);
    let levels = length.div_ceil(room).next_power_of_two().ilog2().div_ceil(fan_bits);
    let (tree, params) = build_tree(top, &mut recording, fan_bits, levels);
    recording.dispatch(Dispatch {
        shader: top
            .shader("search levels", &[wgsl!("top_k/search"), wgsl!("top_k/choose"), wgsl!("top_k/tree")])
            .numbers(&[("EACH", each), ("MAX_K", most_winners(each))]),
        params,
        bindings: vec![Read(KEYS), Read(tree), Write(OUT_KEYS), Write(OUT_INDICES)],
        groups: rows,
        cost_a_group: COST_A_CANDIDATE * u64::from(room * (levels + 1)),
    });
    recording
}
