//! The shapes that the register-tiled product can take. Saved profiles hold these names, so a name is never removed.

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TilePolicy {
    pub name: &'static str,
    /// A workgroup's results, as rows and columns, and the depth of a slice.
    pub tile: [u32; 3],
    /// A thread's results, as rows and columns.
    pub thread: [u32; 2],
    /// Slices held in workgroup memory at once.
    pub stages: u32,
    /// Speed on a full GPU, in per cent of the best. Only used to weigh a tile against smaller ones.
    pub efficiency: u32,
}

const fn policy(name: &'static str, tile: [u32; 3], thread: [u32; 2], stages: u32, efficiency: u32) -> TilePolicy {
    TilePolicy { name, tile, thread, stages, efficiency }
}

pub(crate) const TILE_128_WIDE: TilePolicy = policy("128x128x16-8x16", [128, 128, 16], [8, 16], 1, 100);
pub(crate) const TILE_128: TilePolicy = policy("128x128x8-8x8", [128, 128, 8], [8, 8], 2, 97);
pub(crate) const TILE_64: TilePolicy = policy("64x64x16-8x8", [64, 64, 16], [8, 8], 1, 92);
pub(crate) const TILE_64_MEDIUM: TilePolicy = policy("64x64x16-4x8", [64, 64, 16], [4, 8], 1, 80);
pub(crate) const TILE_64_LIGHT: TilePolicy = policy("64x64x8-4x4", [64, 64, 8], [4, 4], 2, 72);
pub(crate) const TILE_32: TilePolicy = policy("32x32x16-4x4", [32, 32, 16], [4, 4], 1, 65);

pub(crate) const TILE_POLICIES: [&TilePolicy; 6] =
    [&TILE_128_WIDE, &TILE_128, &TILE_64, &TILE_64_MEDIUM, &TILE_64_LIGHT, &TILE_32];

impl TilePolicy {
    pub(crate) fn threads(&self) -> u32 {
        self.tile[0] / self.thread[0] * self.tile[1] / self.thread[1]
    }

    pub(crate) fn workgroup_bytes(&self) -> u32 {
        let [m, n, k] = self.tile;
        let padding = (32 / k).max(1);
        self.stages * k * ((m + n) / 4 + 2 * padding) * 16
    }

    /// This tile, and the smaller ones that take over when a product has too few of it to fill the GPU.
    pub(crate) fn with_smaller(&'static self) -> impl Iterator<Item = &'static Self> {
        [self].into_iter().chain([&TILE_64, &TILE_32].into_iter().filter(|smaller| smaller.tile[0] < self.tile[0]))
    }
}
