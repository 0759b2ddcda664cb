//! Picks a kernel for a shape, and how many parts to cut k into. The choice depends on nothing but the shape and the
//! tuning, so the same call always adds in the same order.

use super::cost::predicted_time;
use super::{MatmulAlgorithm, Product, Strides, vectors};
use crate::tuning::{TilePolicy, Tuning, tile};

/// The most that the partial results of a cut k may take, in words: 32 MiB.
pub(super) const MAX_PART_WORDS: u32 = 1 << 23;

/// Each kernel costs a compilation, so one more is taken only if it is this much faster.
const MARGIN: f32 = 1.01;
/// The profile's tile is the best for large products on its GPU. Where the model disagrees, it is taken to win by this.
const PROFILE_LEAD: f32 = 1.05;
/// A call takes the host about this many microseconds, so all quicker products share one kernel.
const QUICK_ENOUGH: f32 = 8.0;
/// Longer loops lose precision, make a workgroup too long to interrupt, and are cut short by lavapipe.
const MAX_PART_K: u32 = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kernel {
    Naive,
    Tiled,
    Vector(vectors::Layout),
    RegisterTiled(&'static TilePolicy),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Choice {
    pub kernel: Kernel,
    pub part_k: u32,
    /// The threads that share each sum of the parts.
    pub adders: u32,
}

pub(super) fn choose(
    product: &Product,
    algorithm: MatmulAlgorithm,
    Tuning { tile: largest, units, .. }: Tuning,
) -> Choice {
    let Product { m, n, k, batch, .. } = *product;
    let (kernel, part_k) = match algorithm {
        MatmulAlgorithm::Naive => (Kernel::Naive, k as u32),
        MatmulAlgorithm::Tiled => (Kernel::Tiled, k as u32),
        MatmulAlgorithm::LargestTile => (Kernel::RegisterTiled(largest), k as u32),
        MatmulAlgorithm::Auto if vectors::is_single(product) => choose_vector(product, units),
        MatmulAlgorithm::Auto if predicted_time(product, units, &tile::TILE_32, k as u32) < QUICK_ENOUGH => {
            (Kernel::RegisterTiled(&tile::TILE_32), k as u32)
        }
        // Where that kernel fails its self-check, the portable tuning still has a tile to turn to.
        MatmulAlgorithm::Auto if vectors::beats_a_tile(product) && !largest.is_portable() => {
            choose_vector(product, units)
        }
        MatmulAlgorithm::Auto => choose_tile(product, largest, units),
    };
    let adders = match k.div_ceil(part_k as usize) {
        ..=8 => 1,
        9..=32 => 4,
        parts if parts <= 128 || batch * m * n > 4096 => 8,
        _ => 32,
    };
    Choice { kernel, part_k, adders }
}

/// The length of a part, for as near to so many parts as the limits allow.
fn part_k_for(product: &Product, parts: u32) -> u32 {
    let (k, most_parts) = (product.k as u32, MAX_PART_WORDS / (product.batch * product.m * product.n) as u32);
    k.div_ceil(parts.max(k.div_ceil(MAX_PART_K)).min(most_parts.max(1)))
}

/// Tries each tile with k whole, and cut so as to give each unit one workgroup, two, and so on.
fn choose_tile(product: &Product, largest: &'static TilePolicy, units: u32) -> (Kernel, u32) {
    let [m, n, k, batch] = [product.m, product.n, product.k, product.batch].map(|side| side as u32);
    // The model is fitted up to 4096³. Past that it is corrected at a size where waves no longer count.
    let side = if m.min(n).min(k) > 4096 { 1 << 16 } else { 4096 };
    let whole = Strides { row: side, batch: 0 };
    let large = Product { m: side, n: side, k: side, batch: 1, b: whole, out: whole, ..*product };
    let time_when_large = |policy| predicted_time(&large, units, policy, side as u32);
    let largest_when_large = time_when_large(largest);
    // The speed of the profile's tile may be a guess, which must not make up for a tile that is half empty.
    let is_too_wide = largest.tile[0] / 2 >= m || largest.tile[1] / 2 >= n;
    let mut best = (f32::INFINITY, (Kernel::RegisterTiled(largest), k));
    let mut time_of_largest = f32::INFINITY;
    for policy in largest.with_smaller().skip(usize::from(is_too_wide)) {
        let lead = largest_when_large / time_when_large(policy);
        let handicap = if lead > MARGIN { lead * PROFILE_LEAD } else { 1.0 };
        // The handicap counts against the profile's tile alone, and does not reorder the others.
        let ([tile_m, tile_n, tile_k], to_beat) = (policy.tile, best.0.min(time_of_largest / handicap) / MARGIN);
        let tiles = batch * m.div_ceil(tile_m) * n.div_ceil(tile_n);
        for groups_a_unit in [0, 1, 2, 3, 4, 5, 6, 8, 16] {
            let part_k = part_k_for(product, groups_a_unit * units / tiles).next_multiple_of(tile_k);
            let time = predicted_time(product, units, policy, part_k);
            if time < to_beat.min(best.0) {
                best = (time, (Kernel::RegisterTiled(policy), part_k));
            }
        }
        if policy == largest {
            time_of_largest = best.0;
        }
    }
    best.1
}

fn choose_vector(product: &Product, units: u32) -> (Kernel, u32) {
    let (layout, parts) = vectors::lay_out(product, units);
    (Kernel::Vector(layout), part_k_for(product, parts))
}
