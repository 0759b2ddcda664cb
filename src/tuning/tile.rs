//! The shapes that the register-tiled product can take. Saved profiles hold these names, so a name is never removed.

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
    /// Speed on a full GPU, in per cent of the best. Only used to weigh a tile against smaller ones.
    pub efficiency: u32,
}

const fn policy(name: &'static str, tile: [u32; 3], thread: [u32; 2], stages: u32, efficiency: u32) -> TilePolicy {
    TilePolicy { name, tile, thread, stages, lanes: 1, efficiency }
}

pub(crate) const TILE_128_WIDE: TilePolicy = policy("128x128x16-8x16", [128, 128, 16], [8, 16], 1, 100);
pub(crate) const TILE_128: TilePolicy = policy("128x128x8-8x8", [128, 128, 8], [8, 8], 2, 97);
pub(crate) const TILE_64: TilePolicy = policy("64x64x16-8x8", [64, 64, 16], [8, 8], 1, 92);
pub(crate) const TILE_64_MEDIUM: TilePolicy = policy("64x64x16-4x8", [64, 64, 16], [4, 8], 1, 80);
pub(crate) const TILE_64_LIGHT: TilePolicy = policy("64x64x8-4x4", [64, 64, 8], [4, 4], 2, 72);
pub(crate) const TILE_32: TilePolicy = policy("32x32x16-4x4", [32, 32, 16], [4, 4], 1, 65);
pub(crate) const TILE_32_DEEP: TilePolicy = policy("32x32x32-4x4", [32, 32, 32], [4, 4], 1, 65);
const TILE_32_SHALLOW: TilePolicy = policy("32x32x8-4x4", [32, 32, 8], [4, 4], 1, 60);
pub(crate) const DIRECT_32: TilePolicy = policy("32x32x4-4x4-direct", [32, 32, 4], [4, 4], 0, 50);
const DIRECT_64: TilePolicy = policy("64x64x4-8x4-direct", [64, 64, 4], [8, 4], 0, 70);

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

impl TilePolicy {
    pub(crate) fn is_direct(&self) -> bool {
        self.stages == 0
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
        let ([m, n, k], row) = (self.tile, self.threads() * self.thread[1]);
        let room = (self.stages * k * (m + n)).max(2048);
        if self.lanes > 1 { 1 << (room / row).clamp(1, 4).ilog2() } else { 0 }
    }

    /// The most that it takes, with any transposes.
    pub(crate) fn workgroup_bytes(&self) -> u32 {
        let [m, n, k] = self.tile;
        let padding = (32 / k).max(1);
        (self.stages * k * ((m + n) / 4 + 2 * padding) * 16)
            .max(self.shared_rows() * self.threads() * self.thread[1] * 4)
    }

    /// This tile, and the smaller ones that take over when a product has too few of it to fill the GPU.
    pub(crate) fn with_smaller(&'static self) -> impl Iterator<Item = &'static Self> {
        [self].into_iter().chain([&TILE_64, &TILE_32].into_iter().filter(|smaller| smaller.tile[0] < self.tile[0]))
    }
}
