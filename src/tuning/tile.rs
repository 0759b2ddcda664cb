//! The shapes that the register-tiled product can take. Saved profiles hold the names of `TILE_POLICIES`, so
//! none of those is ever removed.

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TilePolicy {
    pub name: &'static str,
    /// A workgroup's results, as rows and columns, and the depth of a slice.
    pub tile: [u32; 3],
    /// A thread's results, as rows and columns.
    pub thread: [u32; 2],
    /// Slices held in workgroup memory at once. With none, threads read global memory directly.
    pub stages: u32,
    /// Threads that share each result, and take turns along k.
    pub lanes: u32,
    /// The inner loop's speed, in per cent of what its sizes alone predict. Fitted for NVIDIA's default and for
    /// `SMALLER_TILES`, and a guess for the rest.
    pub efficiency: u32,
    /// What it takes to start a tile and store it, in steps along k. Fitted or guessed likewise.
    pub setup: u32,
}

const fn policy(
    name: &'static str,
    tile: [u32; 3],
    thread: [u32; 2],
    stages: u32,
    [efficiency, setup]: [u32; 2],
) -> TilePolicy {
    TilePolicy { name, tile, thread, stages, lanes: 1, efficiency, setup }
}

const fn with_lanes(name: &'static str, tile: [u32; 3], thread: [u32; 2], lanes: u32, fit: [u32; 2]) -> TilePolicy {
    TilePolicy { lanes, ..policy(name, tile, thread, 1, fit) }
}

pub(crate) const TILE_128_WIDE: TilePolicy = policy("128x128x16-8x16", [128, 128, 16], [8, 16], 1, [110, 21]);
const TILE_128: TilePolicy = policy("128x128x8-8x8", [128, 128, 8], [8, 8], 2, [90, 4]);
pub(crate) const TILE_64: TilePolicy = policy("64x64x16-8x8", [64, 64, 16], [8, 8], 1, [117, 15]);
/// CLBlast's best sizes on Iris Xe.
pub(crate) const TILE_64_MEDIUM: TilePolicy = policy("64x64x16-4x8", [64, 64, 16], [4, 8], 1, [94, 4]);
pub(crate) const TILE_64_LIGHT: TilePolicy = policy("64x64x8-4x4", [64, 64, 8], [4, 4], 2, [90, 4]);
pub(crate) const TILE_32: TilePolicy = policy("32x32x16-4x4", [32, 32, 16], [4, 4], 1, [94, 4]);
/// CLBlast's best sizes on an M2 Max.
pub(crate) const TILE_32_DEEP: TilePolicy = policy("32x32x32-4x4", [32, 32, 32], [4, 4], 1, [94, 4]);
/// llama.cpp's one tile for every GPU.
const TILE_32_SHALLOW: TilePolicy = policy("32x32x8-4x4", [32, 32, 8], [4, 4], 1, [93, 3]);
/// CLBlast's best on Adreno and Mali uses no workgroup memory. There the cache feeds it far better than on an H200.
pub(crate) const DIRECT_32: TilePolicy = policy("32x32x4-4x4-direct", [32, 32, 4], [4, 4], 0, [390, 4]);
const DIRECT_64: TilePolicy = policy("64x64x4-8x4-direct", [64, 64, 4], [8, 4], 0, [390, 4]);

/// What a profile can name.
pub(crate) const TILE_POLICIES: [&TilePolicy; 10] = [
    &TILE_128_WIDE,
    &TILE_128,
    &TILE_64,
    &TILE_64_MEDIUM,
    &TILE_64_LIGHT,
    &TILE_32,
    &TILE_32_DEEP,
    &TILE_32_SHALLOW,
    &DIRECT_32,
    &DIRECT_64,
];

/// For products that are too small, thin or shallow for the profile's tile. All fit WebGPU's default limits.
pub(crate) const SMALLER_TILES: &[TilePolicy] = &[
    policy("64x128x16-8x8", [64, 128, 16], [8, 8], 1, [117, 16]),
    policy("128x64x16-8x8", [128, 64, 16], [8, 8], 1, [113, 18]),
    policy("64x128x8-8x8", [64, 128, 8], [8, 8], 1, [99, 8]),
    TILE_64,
    policy("64x64x16-8x4", [64, 64, 16], [8, 4], 1, [99, 5]),
    policy("64x64x8-8x4", [64, 64, 8], [8, 4], 1, [97, 2]),
    policy("128x32x16-8x4", [128, 32, 16], [8, 4], 1, [96, 9]),
    policy("32x64x16-8x4", [32, 64, 16], [8, 4], 1, [117, 9]),
    policy("64x32x16-8x4", [64, 32, 16], [8, 4], 1, [113, 12]),
    TILE_32,
    TILE_32_SHALLOW,
    policy("16x128x8-4x4", [16, 128, 8], [4, 4], 1, [87, 5]),
    policy("64x16x16-4x4", [64, 16, 16], [4, 4], 1, [85, 3]),
    with_lanes("64x32x32-8x8-lanes4", [64, 32, 32], [8, 8], 4, [114, 5]),
    with_lanes("32x32x32-8x4-lanes4", [32, 32, 32], [8, 4], 4, [96, 5]),
    with_lanes("16x32x64-8x4-lanes8", [16, 32, 64], [8, 4], 8, [103, 9]),
    with_lanes("16x32x32-8x4-lanes4", [16, 32, 32], [8, 4], 4, [112, 8]),
    with_lanes("32x16x64-4x8-lanes8", [32, 16, 64], [4, 8], 8, [105, 14]),
    with_lanes("16x16x64-4x4-lanes8", [16, 16, 64], [4, 4], 8, [81, 5]),
    with_lanes("8x64x32-8x4-lanes8", [8, 64, 32], [8, 4], 8, [81, 4]),
    with_lanes("64x8x32-4x4-lanes4", [64, 8, 32], [4, 4], 4, [90, 3]),
    with_lanes("8x8x128-4x4-lanes32", [8, 8, 128], [4, 4], 32, [60, 6]),
    policy("256x4x4-4x4-direct", [256, 4, 4], [4, 4], 0, [145, 7]),
    policy("16x16x4-4x4-direct", [16, 16, 4], [4, 4], 0, [131, 1]),
    policy("4x4x4-4x4-direct", [4, 4, 4], [4, 4], 0, [98, 6]),
];

impl TilePolicy {
    pub(crate) fn is_direct(&self) -> bool {
        self.stages == 0
    }

    /// Whether a portable tuning may have it.
    pub(crate) fn is_portable(&self) -> bool {
        [&TILE_64, &TILE_64_LIGHT].contains(&self)
    }

    /// The threads that work on one tile.
    pub(crate) fn threads(&self) -> u32 {
        self.tile[0] / self.thread[0] * self.tile[1] / self.thread[1] * self.lanes
    }

    /// Threads that share nothing can fill a workgroup from several tiles.
    pub(crate) fn tiles_a_group(&self) -> u32 {
        if self.is_direct() { (64 / self.threads()).max(1) } else { 1 }
    }

    /// How many of its rows each thread passes through workgroup memory at a time, for the lanes to be added up.
    pub(crate) fn shared_rows(&self) -> u32 {
        let [m, n, k] = self.tile;
        1 << (k * (m + n) / (self.threads() * self.thread[1])).clamp(1, 4).ilog2()
    }

    /// The most that it takes, with any transposes.
    pub(crate) fn workgroup_bytes(&self) -> u32 {
        let [m, n, k] = self.tile;
        self.stages * k * ((m + n) / 4 + (32 / k).max(1)) * 16
    }

    /// This tile, and those that may take over from it: they need no more of a workgroup or of a thread.
    pub(crate) fn with_smaller(&'static self) -> impl Iterator<Item = &'static Self> {
        let area = |sides: &[u32]| sides[0] * sides[1];
        let is_smaller = move |other: &&Self| {
            *other != self && area(&other.tile) <= area(&self.tile) && area(&other.thread) <= area(&self.thread)
        };
        [self].into_iter().chain(SMALLER_TILES.iter().filter(is_smaller))
    }
}
