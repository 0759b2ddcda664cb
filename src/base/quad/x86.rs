//! SSE2, which every x86-64 has. The compiler finds the newer instructions where a caller allows them.

use std::arch::x86_64::*;

use super::LANES;

#[derive(Clone, Copy)]
pub struct Quad(__m128i);

impl Quad {
    #[inline(always)]
    pub fn load(keys: &[u32; LANES]) -> Self {
        Self(bytemuck::cast(*keys))
    }

    #[inline(always)]
    pub fn store(self, keys: &mut [u32; LANES]) {
        *keys = bytemuck::cast(self.0);
    }

    #[inline(always)]
    pub fn min_and_max(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        // SAFETY: these are all SSE2.
        unsafe {
            let sign = _mm_set1_epi32(i32::MIN);
            let is_greater = _mm_cmpgt_epi32(_mm_xor_si128(a, sign), _mm_xor_si128(b, sign));
            let choose = |yes, no| _mm_or_si128(_mm_and_si128(is_greater, yes), _mm_andnot_si128(is_greater, no));
            (Self(choose(b, a)), Self(choose(a, b)))
        }
    }

    #[inline(always)]
    pub fn transpose([Self(a), Self(b), Self(c), Self(d)]: [Self; LANES]) -> [Self; LANES] {
        // SAFETY: these are all SSE2.
        unsafe {
            let (ab, cd) = (_mm_unpacklo_epi32(a, b), _mm_unpacklo_epi32(c, d));
            let (later_ab, later_cd) = (_mm_unpackhi_epi32(a, b), _mm_unpackhi_epi32(c, d));
            [
                Self(_mm_unpacklo_epi64(ab, cd)),
                Self(_mm_unpackhi_epi64(ab, cd)),
                Self(_mm_unpacklo_epi64(later_ab, later_cd)),
                Self(_mm_unpackhi_epi64(later_ab, later_cd)),
            ]
        }
    }
}
