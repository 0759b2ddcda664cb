use std::array::from_fn;

use super::LANES;

#[derive(Clone, Copy)]
pub struct Quad([u32; LANES]);

impl Quad {
    #[inline(always)]
    pub fn load(keys: &[u32; LANES]) -> Self {
        Self(*keys)
    }

    #[inline(always)]
    pub fn store(self, keys: &mut [u32; LANES]) {
        *keys = self.0;
    }

    #[inline(always)]
    pub fn min_and_max(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        (Self(from_fn(|lane| a[lane].min(b[lane]))), Self(from_fn(|lane| a[lane].max(b[lane]))))
    }

    #[inline(always)]
    pub fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        from_fn(|lane| Self(from_fn(|row| rows[row].0[lane])))
    }
}
