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
