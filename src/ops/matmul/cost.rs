//! Predicts how long a tiled product takes. The constants, and each tile's efficiency, are fitted to times of every tile
//! on hundreds of random shapes, on an H100. Other GPUs are taken to differ in the number of their units.

use super::Product;
use crate::tuning::TilePolicy;

// Work is counted in multiply-adds, and time in microseconds.
const UNIT_SPEED: f32 = 353_000.0;
const LOAD: f32 = 11.6;
const VECTOR_STORE: f32 = 32.0;
const SCALAR_STORE: f32 = 10.0;
/// Each run of neighbouring scalars also writes part of a cache sector at either end.
const STORE_RUN: f32 = 303.0;
const SECTOR: usize = 8;
/// For each result that a thread holds: it stores them one after another, and leaves less room for others meanwhile.
const STORE_QUEUE: f32 = 0.62;
const LANE_SUM: f32 = 14.8;
/// A unit with this many threads runs at half its speed.
const HALF_SPEED_THREADS: f32 = 59.0;
const UNIT_REGISTERS: u32 = 65_536;
const UNIT_WORKGROUP_BYTES: u32 = 49_152;
const UNIT_GROUPS: u32 = 32;

const LAUNCH_TIME: f32 = 3.75;
const SECOND_LAUNCH_TIME: f32 = 2.67;
const SLICE_LATENCY: f32 = 0.4;
const TILE_LATENCY: f32 = 0.26;
/// Numbers that memory moves in a microsecond, for each unit.
const BANDWIDTH: f32 = 8840.0;
/// Parts are read back from the cache, in this share of the time.
const ADDING: f32 = 0.75;

pub(super) fn predicted_time(product: &Product, units: u32, policy: &TilePolicy, part_k: u32) -> f32 {
    let [m, n, k, batch] = [product.m, product.n, product.k, product.batch].map(|side| side as f32);
    let ([tile_m, tile_n, tile_k], units) = (policy.tile.map(|side| side as f32), units as f32);
    let (parts, slices) = ((k / part_k as f32).ceil(), (part_k as f32 / tile_k).ceil());
    let tiles = (m / tile_m).ceil() * (n / tile_n).ceil();
    let (team, tiles_a_group) = (policy.threads() as f32, policy.tiles_a_group() as f32);

    // A unit holds only so many workgroups at once. The busiest decides, but runs a little faster once others are done.
    let mean = (batch * parts * tiles / tiles_a_group / units).max(1.0);
    let groups = 0.75 * mean.ceil() + 0.25 * mean;
    let waves = (mean.ceil() / resident_groups(policy) as f32).ceil();

    let adding = if policy.lanes > 1 { LANE_SUM * policy.lanes as f32 } else { 0.0 };
    let storing = work_to_store(product, policy, m * n / tiles);
    let tile_work = tile_m * tile_n * (slices * tile_k * work_a_term(policy) + adding) + storing;
    let working = tile_work * (groups * tiles_a_group + waves * HALF_SPEED_THREADS / team) / UNIT_SPEED;
    let waiting = waves * (slices * SLICE_LATENCY + TILE_LATENCY);
    let [inputs, outputs] = [(m + n) * k, m * n * parts].map(|numbers| batch * numbers / (BANDWIDTH * units));
    let moving = inputs + outputs;

    // The three overlap, but not wholly.
    let first_pass = LAUNCH_TIME + (working * working + waiting * waiting + moving * moving).sqrt();
    first_pass + if parts > 1.0 { SECOND_LAUNCH_TIME + ADDING * outputs } else { 0.0 }
}

/// One multiply-add, and its share of the loads that feed it.
fn work_a_term(policy: &TilePolicy) -> f32 {
    let loads = |sides: &[u32]| 1.0 / sides[0] as f32 + 1.0 / sides[1] as f32;
    let (of_tile, of_thread) = (loads(&policy.tile), loads(&policy.thread));
    let feeding = if policy.is_direct() { LOAD * of_thread } else { LOAD * of_tile + of_thread };
    (1.0 + feeding) * 100.0 / policy.efficiency as f32
}

/// For a tile that has this many results within the matrix.
fn work_to_store(product: &Product, policy: &TilePolicy, results: f32) -> f32 {
    let ([.., is_aligned], [thread_m, thread_n]) = (product.alignments(), policy.thread);
    let run = policy.tile[1] / if policy.lanes > 1 { 4 } else { thread_n };
    // Rows shorter than a sector share it.
    let runs = product.n.min(SECTOR) as f32 / (SECTOR as f32 * run as f32);
    let queueing = STORE_QUEUE * (thread_m * thread_n * policy.tile[0] * policy.tile[1]) as f32;
    if is_aligned { results * VECTOR_STORE } else { results * (SCALAR_STORE + STORE_RUN * runs) + queueing }
}

fn resident_groups(policy: &TilePolicy) -> u32 {
    // The sums, half as many again for their factors and the next slice, and the addresses.
    let registers = policy.thread[0] * policy.thread[1] * 3 / 2 + 36;
    let by_registers = UNIT_REGISTERS / (registers * policy.threads() * policy.tiles_a_group());
    by_registers.min(UNIT_WORKGROUP_BYTES / policy.workgroup_bytes().max(1)).clamp(1, UNIT_GROUPS)
}
