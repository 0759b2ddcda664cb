//! Picks a kernel for a shape, and how many parts to cut k into. The choice depends on nothing but the shape and the
//! tuning, so the same call always adds in the same order.

use super::{MatmulAlgorithm, Product};
use crate::tuning::TilePolicy;
use crate::tuning::Tuning;

/// The most that the partial results of a cut k may take, in words: 16 MiB.
pub(super) const MAX_PART_WORDS: u32 = 1 << 22;
pub(super) const VECTOR_THREADS: u32 = 256;

// The model counts time in the multiply-adds that one unit of the GPU does meanwhile.
const SECOND_DISPATCH_COST: u64 = 1_500_000;
const COST_A_PARTIAL_RESULT: u64 = 24;
/// Starting a tile and storing it cost about as much as this much k.
const TILE_OVERHEAD_K: u64 = 32;
/// A unit with `t` threads runs at about `t / (t + this)` of its speed, up to `FULL_THREADS`.
const HALF_SPEED_THREADS: u64 = 48;
const FULL_THREADS: u64 = 256;
/// Longer loops lose precision, make a workgroup too long to interrupt, and are cut short by lavapipe.
const MAX_PART_K: u32 = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kernel {
    Naive,
    Tiled,
    /// Matrix times vector, with this many results a workgroup.
    Vector {
        outputs: u32,
    },
    RegisterTiled(&'static TilePolicy),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Choice {
    pub kernel: Kernel,
    pub part_k: u32,
}

pub(super) fn choose(
    product: &Product,
    algorithm: MatmulAlgorithm,
    Tuning { tile: largest, units, .. }: Tuning,
) -> Choice {
    let Product { m, n, k, .. } = *product;
    let (kernel, part_k) = match algorithm {
        MatmulAlgorithm::Naive => (Kernel::Naive, k as u32),
        MatmulAlgorithm::Tiled => (Kernel::Tiled, k as u32),
        MatmulAlgorithm::LargestTile => (Kernel::RegisterTiled(largest), k as u32),
        MatmulAlgorithm::Auto if m == 1 || n == 1 => choose_vector(product, units),
        MatmulAlgorithm::Auto => {
            let mut best = (u64::MAX, (Kernel::RegisterTiled(largest), k as u32));
            for tile in largest.with_smaller() {
                for parts in (0..=most_parts(product).ilog2()).map(|power| 1 << power) {
                    let part_k = (k as u32).div_ceil(parts).next_multiple_of(tile.tile[2]);
                    let time = predicted_time(product, units, tile, part_k);
                    if time < best.0 && (part_k <= MAX_PART_K || 2 * parts > most_parts(product)) {
                        best = (time, (Kernel::RegisterTiled(tile), part_k));
                    }
                }
            }
            best.1
        }
    };
    Choice { kernel, part_k }
}

fn most_parts(product: &Product) -> u32 {
    (MAX_PART_WORDS / (product.batch * product.m * product.n) as u32).max(1)
}

fn predicted_time(product: &Product, units: u32, policy: &TilePolicy, part_k: u32) -> u64 {
    let [m, n, k] = [product.m, product.n, product.k].map(|side| side as u64);
    let [tile_m, tile_n, _] = policy.tile.map(u64::from);
    let (part_k, units) = (u64::from(part_k), u64::from(units));
    let parts = k.div_ceil(part_k);
    let groups_a_unit = (product.batch as u64 * m.div_ceil(tile_m) * n.div_ceil(tile_n) * parts).div_ceil(units);
    let threads = (groups_a_unit * u64::from(policy.threads())).min(FULL_THREADS);
    let work = groups_a_unit * tile_m * tile_n * (part_k + TILE_OVERHEAD_K);
    let adding = if parts > 1 { SECOND_DISPATCH_COST + parts * m * n * COST_A_PARTIAL_RESULT / units } else { 0 };
    work * (threads + HALF_SPEED_THREADS) / threads * 100 / u64::from(policy.efficiency) + adding
}

fn choose_vector(product: &Product, units: u32) -> (Kernel, u32) {
    const GROUPS_A_UNIT: u32 = 4;
    const FEWEST_TERMS_A_THREAD: u32 = 32;
    let Product { m, n, k, transpose_a, transpose_b, .. } = *product;
    let (results, k) = ((m * n) as u32, k as u32);
    let along_k = if n == 1 { !transpose_a } else { transpose_b };
    // Neighbouring threads must read neighbouring numbers, and none should idle.
    let outputs = match (results, k) {
        (..8, _) => 1,
        (_, ..16) => VECTOR_THREADS,
        _ if along_k => 8,
        _ => 32,
    };
    let wanted_parts =
        (units * GROUPS_A_UNIT / (product.batch as u32 * results.div_ceil(outputs))).max(k.div_ceil(MAX_PART_K));
    let shortest = FEWEST_TERMS_A_THREAD * VECTOR_THREADS / outputs;
    (Kernel::Vector { outputs }, k.div_ceil(wanted_parts.min(most_parts(product))).max(shortest).min(k))
}
