//! The CPU's sorts. A radix sort is quick only within the cache, so a long array is first cut into buckets that fit.

mod buckets;
mod bytewise;
#[cfg(comparison)]
mod keep;
mod slots;
#[cfg(test)]
mod tests;
mod wide;

use buckets::Buckets;
use bytewise::Bytewise;
#[cfg(comparison)]
pub(crate) use keep::keep_within;
use slots::Slots;
pub(crate) use wide::{argsort_wide, sort_wide};

use crate::base::quad::vectorised;
use crate::base::{Result, memory};
use crate::ops::sort::KeyOrder;

/// Below this, building histograms costs more than comparing.
const RADIX_FROM: usize = 256;

/// A key, or a key and its value.
trait Item: bytemuck::Pod {
    /// Items with equal keys are then alike, so no sort of them need be stable.
    const IS_BARE_KEY: bool = size_of::<Self>() == size_of::<u32>();

    fn key(self) -> u32;
    fn with_key(self, key: u32) -> Self;
}

impl Item for u32 {
    #[inline(always)]
    fn key(self) -> u32 {
        self
    }

    #[inline(always)]
    fn with_key(self, key: u32) -> Self {
        key
    }
}

impl Item for [u32; 2] {
    #[inline(always)]
    fn key(self) -> u32 {
        self[0]
    }

    #[inline(always)]
    fn with_key(self, key: u32) -> Self {
        [key, self[1]]
    }
}

/// Sorts `keys`, given as their bits, into `out`. With no `keys`, it sorts `out` in place. A failure leaves `out` as it was.
pub(crate) fn sort(keys: Option<&[u32]>, out: &mut [u32], order: KeyOrder) -> Result<()> {
    let input = keys.unwrap_or(out);
    let is_sorted = is_in_order(input, order);
    let is_reversed = !is_sorted && is_in_order(input, order.reversed());
    if !is_sorted && !is_reversed && input.len() >= RADIX_FROM {
        return radix(keys, out, order);
    }
    if let Some(keys) = keys {
        out.copy_from_slice(keys);
    }
    if is_reversed {
        out.reverse();
    } else if !is_sorted {
        out.iter_mut().for_each(|key| *key = order.encode(*key));
        out.sort_unstable();
        out.iter_mut().for_each(|key| *key = order.decode(*key));
    }
    Ok(())
}

/// Stable. Returns each key with its value, which with no `values` is its index.
pub(crate) fn sort_pairs(keys: &[u32], values: Option<&[u32]>, order: KeyOrder) -> Result<Vec<[u32; 2]>> {
    let mut pairs: Vec<[u32; 2]> = memory::zeros(keys.len())?;
    let (joined, values) = (&mut pairs[..keys.len()], values.map(|values| &values[..keys.len()]));
    vectorised(
        #[inline(always)]
        move || {
            for index in 0..keys.len() {
                joined[index] = [keys[index], values.map_or(index as u32, |values| values[index])];
            }
        },
    );
    if !is_in_order(keys, order) {
        radix(None, &mut pairs, order)?;
    }
    Ok(pairs)
}

/// Copies out the values, and the keys if they are wanted.
pub(crate) fn unzip(pairs: &[[u32; 2]], keys: Option<&mut [u32]>, values: &mut [u32]) {
    let (keys, values) = (keys.map(|keys| &mut keys[..pairs.len()]), &mut values[..pairs.len()]);
    vectorised(
        #[inline(always)]
        move || match keys {
            Some(keys) => {
                for index in 0..pairs.len() {
                    [keys[index], values[index]] = pairs[index];
                }
            }
            None => {
                for index in 0..pairs.len() {
                    values[index] = pairs[index][1];
                }
            }
        },
    );
}

fn is_in_order(keys: &[u32], order: KeyOrder) -> bool {
    // A stretch has no branch, so that it runs as SIMD.
    const STRETCH: usize = 64;
    if !keys[..keys.len().min(4)].is_sorted_by_key(|&key| order.encode(key)) {
        return false;
    }
    vectorised(
        #[inline(always)]
        || {
            for (earlier, later) in keys.chunks(STRETCH).zip(keys.get(1..).unwrap_or_default().chunks(STRETCH)) {
                let mut descents = 0;
                for (&earlier, &later) in earlier.iter().zip(later) {
                    descents += u32::from(order.encode(earlier) > order.encode(later));
                }
                if descents > 0 {
                    return false;
                }
            }
            true
        },
    )
}

fn radix<T: Item>(items: Option<&[T]>, out: &mut [T], order: KeyOrder) -> Result<()> {
    let Some(buckets) = Buckets::split(items.unwrap_or(out), order)? else {
        let mut bytewise = Bytewise::new(out.len())?;
        bytewise.load(items.unwrap_or(out), |key| order.encode(key));
        bytewise.finish(out, |key| order.decode(key));
        return Ok(());
    };
    let longest = buckets.iter().map(|bucket| bucket.len()).max().unwrap_or(0);
    let mut slots = T::IS_BARE_KEY.then(|| Slots::new(longest)).transpose()?;
    let mut bytewise = Bytewise::new(longest)?;
    let mut start = 0;
    for bucket in buckets.iter() {
        let out = &mut out[start..][..bucket.len()];
        start += out.len();
        let (floor, ceiling) = (bucket.floor, bucket.ceiling);
        if let Some(slots) = &mut slots
            && slots.sort(
                &mut bucket.blocks().map(bytemuck::cast_slice),
                floor..=ceiling,
                bytemuck::cast_slice_mut(out),
                order,
            )
        {
            continue;
        }
        for block in bucket.blocks() {
            bytewise.load(block, |key| key - floor);
        }
        // Written in order, this memory comes into the cache far sooner than it would for the first pass.
        bytemuck::fill_zeroes(out);
        bytewise.finish(out, |key| order.decode(key + floor));
    }
    Ok(())
}
