//! Predicts how long a tiled product takes. The constants, and each tile's own two, are fitted to times of the likely
//! tiles on 7,451 random shapes, on an H200: docs/architecture.md says how. Other GPUs are taken to differ in the
//! number of their units.

use super::Product;
use crate::tuning::TilePolicy;

// Work is counted in multiply-adds, and time in microseconds.
const UNIT_SPEED: f32 = 287_000.0;
const LOAD: f32 = 11.7;
/// For each result that a thread holds: it stores scalars one after another, and leaves less room for others meanwhile.
const STORE_QUEUE: f32 = 0.321;
const LANE_SUM: f32 = 16.9;
/// A unit with this many threads runs at half its speed.
const HALF_SPEED_THREADS: f32 = 65.0;
/// A unit works on this many threads side by side, so fewer take as long.
const UNIT_THREADS: u32 = 128;
/// A last wave with room to spare is dealt unevenly, as the units that finish first take several workgroups.
const UNEVEN_GROUPS: f32 = 0.404;
const UNIT_REGISTERS: u32 = 65_536;
const UNIT_WORKGROUP_BYTES: u32 = 49_152;
const UNIT_GROUPS: u32 = 32;

/// For each dispatch.
const LAUNCH_TIME: f32 = 2.41;
const SLICE_LATENCY: f32 = 0.337;
const TILE_LATENCY: f32 = 0.4;
/// Numbers that are read in a microsecond, for each unit. Some come from the cache.
const READ_SPEED: f32 = 15_300.0;
const WRITE_SPEED: f32 = 9080.0;
const SECTOR: usize = 8;
/// Each run of neighbouring scalars also writes part of a cache sector at either end, which costs about one whole.
const STORE_RUN: f32 = 8.51;
/// Where each thread walks rows of its own that are longer than this, they leave the cache before it is done with them.
const LONGEST_CACHED_ROW: f32 = 16.0;
/// Set above its fit of 2.9, which chose such a tile for rows where it was slower or had not been timed.
const READS_OF_A_LONG_ROW: f32 = 4.0;
/// The time to add parts up, over the time to write them.
const ADDING: f32 = 1.64;

pub(super) fn predicted_time(product: &Product, units: u32, policy: &TilePolicy, part_k: u32) -> f32 {
    let [m, n, k, batch] = [product.m, product.n, product.k, product.batch].map(|side| side as f32);
    // The H100 and the H200 have 132 where their profile says 128.
    let ([tile_m, tile_n, tile_k], units) = (policy.tile.map(|side| side as f32), (units + units / 32) as f32);
    let (parts, slices) = ((k / part_k as f32).ceil(), (part_k as f32 / tile_k).ceil());
    let tiles = batch * parts * (m / tile_m).ceil() * (n / tile_n).ceil();
    let (team, tiles_a_group) = (policy.threads() as f32, policy.tiles_a_group() as f32);
    let (groups, waves) = busiest_unit(policy, tiles / tiles_a_group / units);

    let adding = if policy.lanes > 1 { LANE_SUM * policy.lanes as f32 } else { 0.0 };
    let (queueing, writes) = if product.alignments()[2] { (0.0, 1.0) } else { cost_of_a_scalar(product, policy) };
    let steps = slices * tile_k + policy.setup as f32;
    let tile_work = tile_m * tile_n * (steps * work_a_term(policy) + adding + queueing);
    let working = tile_work * (groups * tiles_a_group + waves * HALF_SPEED_THREADS / team) / UNIT_SPEED;
    let waiting = waves * (slices * SLICE_LATENCY + TILE_LATENCY);
    let walks_long_rows = policy.tile[1] == policy.thread[1] && !product.transpose_a && k > LONGEST_CACHED_ROW;
    let rows_read = if walks_long_rows { READS_OF_A_LONG_ROW * m } else { m };
    let writing = batch * parts * m * n / (WRITE_SPEED * units);
    let moving = batch * (rows_read + n) * k / (READ_SPEED * units) + writes * writing;

    // The three overlap, but not wholly.
    let first_pass = LAUNCH_TIME + (working * working + waiting * waiting + moving * moving).sqrt();
    first_pass + if parts > 1.0 { LAUNCH_TIME + ADDING * writing } else { 0.0 }
}

/// The workgroups that the busiest unit pays for where the mean has `mean`, and in how many waves it takes them.
fn busiest_unit(policy: &TilePolicy, mean: f32) -> (f32, f32) {
    // The sums, three quarters as many again for their factors and the next slice, and the addresses.
    let registers = policy.thread[0] * policy.thread[1] * 7 / 4 + 16;
    let threads = policy.threads() * policy.tiles_a_group();
    let by_memory = UNIT_WORKGROUP_BYTES / policy.workgroup_bytes().max(1);
    let resident = (UNIT_REGISTERS / (registers * threads)).min(by_memory).clamp(1, UNIT_GROUPS) as f32;
    let (even, side_by_side) = (mean.ceil(), UNIT_THREADS.div_ceil(threads) as f32);
    let waves = (even / resident).ceil();
    let groups = if waves == 1.0 {
        (even / side_by_side).ceil() * side_by_side
    } else if even < waves * resident {
        even + UNEVEN_GROUPS * (mean + 1.0 - even)
    } else {
        even
    };
    (groups, waves)
}

/// One multiply-add, and its share of the loads that feed it.
fn work_a_term(policy: &TilePolicy) -> f32 {
    let loads = |sides: &[u32]| 1.0 / sides[0] as f32 + 1.0 / sides[1] as f32;
    let (of_tile, of_thread) = (loads(&policy.tile), loads(&policy.thread));
    let feeding = if policy.is_direct() { LOAD * of_thread } else { LOAD * of_tile + of_thread };
    (1.0 + feeding) * 100.0 / policy.efficiency as f32
}

/// The added work of a result that is stored alone, and how many written numbers it counts as.
fn cost_of_a_scalar(product: &Product, policy: &TilePolicy) -> (f32, f32) {
    let [thread_m, thread_n] = policy.thread;
    let run = policy.tile[1] / if policy.lanes > 1 { 4 } else { thread_n };
    // Rows shorter than a sector share it.
    let runs = product.n.min(SECTOR) as f32 / (SECTOR as f32 * run as f32);
    (STORE_QUEUE * (thread_m * thread_n) as f32, 1.0 + STORE_RUN * runs)
}
