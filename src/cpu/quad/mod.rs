//! SIMD on four words. In wasm and on x86 it is spelt out, and elsewhere it is left to the compiler.

#[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
mod portable;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
pub(super) use portable::Quad;
#[cfg(target_feature = "simd128")]
pub(super) use wasm::Quad;
#[cfg(target_feature = "simd128")]
use wasm::keep_near;
#[cfg(target_arch = "x86_64")]
pub(super) use x86::Quad;

use crate::Result;
use crate::sort::KeyOrder;

pub(super) const LANES: usize = 4;

/// Runs a loop in a function of its own, with the widest instructions at hand. Mark `work` as `#[inline(always)]`.
#[inline(never)]
pub(super) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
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

/// Makes `kept` the keys that `order` encodes to `floor`, or to at most `width` more.
pub(crate) fn keep_within(keys: &[u32], order: KeyOrder, floor: u32, width: u32, kept: &mut Vec<u32>) -> Result<()> {
    const BATCH: usize = 512;
    let (mut distances, mut found) = ([0; BATCH], [0; BATCH + LANES]);
    kept.clear();
    for batch in keys.chunks(BATCH) {
        let (distances, to) = (&mut distances[..batch.len()], &mut found);
        let count = vectorised(
            #[inline(always)]
            move || {
                for (distance, &key) in distances.iter_mut().zip(batch) {
                    *distance = order.encode(key).wrapping_sub(floor);
                }
                // With no branch: on random keys one would be mispredicted all the time.
                let ((fours, rest), (their_distances, last_distances)) = (batch.as_chunks(), distances.as_chunks());
                let mut count = 0;
                for (four, distances) in fours.iter().zip(their_distances) {
                    let to = to[count % BATCH..].first_chunk_mut().expect("there is room past the batch");
                    count += keep_near(four, distances, width, to);
                }
                for (&key, &distance) in rest.iter().zip(last_distances) {
                    to[count] = key;
                    count += usize::from(distance <= width);
                }
                count
            },
        );
        kept.try_reserve(count).map_err(|_| crate::cpu::out_of_memory::<u32>(2 * kept.len()))?;
        kept.extend_from_slice(&found[..count]);
    }
    Ok(())
}

/// Puts the keys whose distances are at most `most` at the front of `to`, and counts them.
#[cfg(not(target_feature = "simd128"))]
#[inline(always)]
fn keep_near(keys: &[u32; LANES], distances: &[u32; LANES], most: u32, to: &mut [u32; LANES]) -> usize {
    let mut count = 0;
    for (&key, &distance) in keys.iter().zip(distances) {
        to[count % LANES] = key;
        count += usize::from(distance <= most);
    }
    count
}
