//! Picks out the keys of one range. It takes no branch, since on random keys one would be mispredicted all the time.

use crate::base::{Result, memory};
use crate::ops::sort::KeyOrder;

const BATCH: usize = 512;

/// Makes `kept` the keys that `order` encodes to `floor`, or to at most `width` more.
pub(crate) fn keep_within(keys: &[u32], order: KeyOrder, floor: u32, width: u32, kept: &mut Vec<u32>) -> Result<()> {
    let mut found = [0; BATCH];
    kept.clear();
    for batch in keys.chunks(BATCH) {
        #[cfg(target_feature = "simd128")]
        let (mut count, batch) = wasm::keep_most(batch, order, floor, width, &mut found);
        #[cfg(not(target_feature = "simd128"))]
        let mut count = 0;
        for &key in batch {
            found[count % BATCH] = key;
            count += usize::from(order.encode(key).wrapping_sub(floor) <= width);
        }
        kept.try_reserve(count).map_err(|_| memory::out_of_memory::<u32>(2 * kept.len()))?;
        kept.extend_from_slice(&found[..count]);
    }
    Ok(())
}

#[cfg(target_feature = "simd128")]
mod wasm {
    use std::arch::wasm32::*;

    use super::{BATCH, KeyOrder};

    /// For each set of the four lanes, the bytes that bring them to the front.
    static TO_THE_FRONT: [[u32; 4]; 16] = {
        let (mut table, mut at) = ([[0; 4]; 16], 0_usize);
        while at < 16 * 4 {
            let (set, lane) = (at / 4, at % 4);
            table[set][(set & ((1 << lane) - 1)).count_ones() as usize] = 0x0302_0100 + 0x0404_0404 * lane as u32;
            at += 1;
        }
        table
    };

    #[inline(always)]
    fn load(four: &[u32; 4]) -> v128 {
        // SAFETY: both are 16 bytes, and this needs no alignment.
        unsafe { v128_load(four.as_ptr().cast()) }
    }

    /// Does sixteen keys at a time. Gives how many it put in `found`, and the keys that are left.
    #[inline(never)]
    pub fn keep_most<'a>(
        keys: &'a [u32],
        order: KeyOrder,
        floor: u32,
        width: u32,
        found: &mut [u32; BATCH],
    ) -> (usize, &'a [u32]) {
        assert!(keys.len() <= BATCH);
        // `KeyOrder::encode`, with the floor taken off.
        let [flip_if_negative, flip, rotate, reverse] = order.words().map(|word| u32x4_splat(word));
        let (floor, width) = (u32x4_splat(floor), u32x4_splat(width));
        let ((sixteens, rest), mut count) = (keys.as_chunks::<16>(), 0);
        for sixteen in sixteens {
            for four in sixteen.as_chunks::<4>().0 {
                let keys = load(four);
                let flipped = v128_xor(v128_xor(keys, flip), v128_and(i32x4_shr(keys, 31), flip_if_negative));
                let distances = u32x4_sub(v128_xor(u32x4_sub(flipped, rotate), reverse), floor);
                let set = u32x4_bitmask(u32x4_le(distances, width));
                let picked = u8x16_swizzle(keys, load(&TO_THE_FRONT[usize::from(set) % 16]));
                // SAFETY: this needs no alignment, and no more keys are kept than were read before these four.
                unsafe { v128_store(found.as_mut_ptr().add(count).cast(), picked) };
                count += set.count_ones() as usize;
            }
        }
        (count, rest)
    }
}
