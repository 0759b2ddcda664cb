use std::arch::wasm32::*;

use super::LANES;

#[derive(Clone, Copy)]
pub struct Quad(v128);

impl Quad {
    #[inline(always)]
    pub fn load(keys: &[u32; LANES]) -> Self {
        // SAFETY: both are 16 bytes, and this needs no alignment.
        Self(unsafe { v128_load(keys.as_ptr().cast()) })
    }

    #[inline(always)]
    pub fn store(self, keys: &mut [u32; LANES]) {
        // SAFETY: as for `load`.
        unsafe { v128_store(keys.as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    pub fn min_and_max(self, other: Self) -> (Self, Self) {
        (Self(u32x4_min(self.0, other.0)), Self(u32x4_max(self.0, other.0)))
    }

    #[inline(always)]
    pub fn transpose([Self(a), Self(b), Self(c), Self(d)]: [Self; LANES]) -> [Self; LANES] {
        let (low, high) = (u32x4_shuffle::<0, 4, 1, 5>, u32x4_shuffle::<2, 6, 3, 7>);
        let (first, second) = (u64x2_shuffle::<0, 2>, u64x2_shuffle::<1, 3>);
        let (ab, cd, later_ab, later_cd) = (low(a, b), low(c, d), high(a, b), high(c, d));
        [Self(first(ab, cd)), Self(second(ab, cd)), Self(first(later_ab, later_cd)), Self(second(later_ab, later_cd))]
    }
}

/// For each set of lanes, the bytes that bring them to the front.
static TO_THE_FRONT: [[u32; LANES]; 1 << LANES] = {
    let (mut table, mut at) = ([[0; LANES]; 1 << LANES], 0);
    while at < LANES << LANES {
        let (set, lane) = (at / LANES, at % LANES);
        table[set][(set & ((1 << lane) - 1)).count_ones() as usize] = 0x0302_0100 + 0x0404_0404 * lane as u32;
        at += 1;
    }
    table
};

#[inline(always)]
pub fn keep_near(keys: &[u32; LANES], distances: &[u32; LANES], most: u32, to: &mut [u32; LANES]) -> usize {
    let near = u32x4_bitmask(u32x4_le(Quad::load(distances).0, u32x4_splat(most)));
    Quad(u8x16_swizzle(Quad::load(keys).0, Quad::load(&TO_THE_FRONT[usize::from(near) % (1 << LANES)]).0)).store(to);
    near.count_ones() as usize
}
