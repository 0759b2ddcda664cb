//! The product's tiles on x86-64.

use std::arch::x86_64::{__m256, _mm256_fmadd_ps, _mm256_mul_ps, _mm256_set1_ps};

use super::blocked::multiply;
use super::tile::{Tiles, vector};
use super::{Task, portable};
use crate::base::Result;

vector!(Avx2(__m256): _mm256_set1_ps, _mm256_mul_ps, _mm256_fmadd_ps);

#[target_feature(enable = "avx2,fma")]
fn avx2(tiles: Tiles<'_>) {
    // SAFETY: this function needs the same instructions.
    unsafe { tiles.compute::<Avx2, 6, 2>() }
}

pub(super) fn run(task: Task<'_>) -> Result<()> {
    if is_x86_feature_detected!("avx512f") && task.sides[1] >= 32 { with_avx512(task) } else { with_avx2(task) }
}

pub(super) fn with_avx2(task: Task<'_>) -> Result<()> {
    if !is_x86_feature_detected!("avx2") || !is_x86_feature_detected!("fma") {
        return portable::run(task);
    }
    // SAFETY: the processor has both.
    multiply::<6, 16>(task, |tiles| unsafe { avx2(tiles) })
}

#[rustversion::before(1.89)]
use with_avx2 as with_avx512;

#[rustversion::since(1.89)]
#[clippy::msrv = "1.89"]
fn with_avx512(task: Task<'_>) -> Result<()> {
    use std::arch::x86_64::{__m512, _mm512_fmadd_ps, _mm512_mul_ps, _mm512_set1_ps};

    vector!(Avx512(__m512): _mm512_set1_ps, _mm512_mul_ps, _mm512_fmadd_ps);

    #[target_feature(enable = "avx512f")]
    fn avx512<const ROWS: usize, const VECTORS: usize>(tiles: Tiles<'_>) {
        // SAFETY: this function needs the same instructions.
        unsafe { tiles.compute::<Avx512, ROWS, VECTORS>() }
    }

    // The wider tile is the faster, unless much of it would hang over the edge.
    let n = task.sides[1];
    // SAFETY: the caller found AVX-512.
    if n >= 512 || n.next_multiple_of(64) == n.next_multiple_of(32) {
        multiply::<6, 64>(task, |tiles| unsafe { avx512::<6, 4>(tiles) })
    } else {
        multiply::<8, 32>(task, |tiles| unsafe { avx512::<8, 2>(tiles) })
    }
}
