//! The product's tiles in wasm.
//!
//! Safari refuses a whole module that holds relaxed SIMD. The project's own wasm files therefore come twice: as built, and
//! with those instructions cut out. The loader says which of the two this is.

use std::arch::wasm32::{f32x4_add, f32x4_mul, f32x4_relaxed_madd, f32x4_splat, v128};
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Task;
use super::blocked::multiply;
use super::tile::{Tiles, vector};
use crate::base::Result;

/// Anyone else's build gets relaxed SIMD only by asking the compiler for it.
const HOLDS_RELAXED_SIMD: bool =
    cfg!(any(target_feature = "relaxed-simd", feature = "bindings", feature = "compare-bindings"));
pub(crate) static USES_RELAXED_SIMD: AtomicBool = AtomicBool::new(cfg!(target_feature = "relaxed-simd"));

#[inline(always)]
fn mul_then_add(a: v128, b: v128, sum: v128) -> v128 {
    f32x4_add(f32x4_mul(a, b), sum)
}

vector!(Plain(v128): f32x4_splat, f32x4_mul, mul_then_add);
vector!(Fused(v128): f32x4_splat, f32x4_mul, f32x4_relaxed_madd);

fn plain<const ROWS: usize>(tiles: Tiles<'_>) {
    // SAFETY: a module that uses an instruction which the engine lacks does not load.
    unsafe { tiles.compute::<Plain, ROWS, 2>() }
}

#[target_feature(enable = "relaxed-simd")]
fn fused<const ROWS: usize>(tiles: Tiles<'_>) {
    // SAFETY: as for `plain`.
    unsafe { tiles.compute::<Fused, ROWS, 2>() }
}

/// Only x86 sets the sign of a NaN that it makes.
fn is_x86() -> bool {
    (black_box(0.0_f32) / black_box(0.0)).is_sign_negative()
}

/// On x86 browsers have 15 registers to give, of which a separate multiply takes one. Elsewhere they have about 30.
pub(super) fn run(task: Task<'_>) -> Result<()> {
    // Much of a tile of five or six rows would hang over the edge.
    let is_short = task.sides[0] <= 64;
    if HOLDS_RELAXED_SIMD && USES_RELAXED_SIMD.load(Relaxed) {
        return match (is_x86(), is_short) {
            (true, true) => multiply::<4, 8>(task, |tiles| fused::<4>(tiles)),
            (true, false) => multiply::<6, 8>(task, |tiles| fused::<6>(tiles)),
            (false, _) => multiply::<8, 8>(task, |tiles| fused::<8>(tiles)),
        };
    }
    match (is_x86(), is_short) {
        (true, true) => multiply::<4, 8>(task, plain::<4>),
        (true, false) => multiply::<5, 8>(task, plain::<5>),
        (false, _) => multiply::<8, 8>(task, plain::<8>),
    }
}
