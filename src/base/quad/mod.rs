//! SIMD on four words. In wasm and on x86 it is spelt out, and elsewhere it is left to the compiler.

#[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
mod portable;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
pub(crate) use portable::Quad;
#[cfg(target_feature = "simd128")]
pub(crate) use wasm::Quad;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::Quad;

pub(crate) const LANES: usize = 4;

/// Runs a loop in a function of its own, with the widest instructions at hand. Mark `work` as `#[inline(always)]`.
#[inline(never)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}
