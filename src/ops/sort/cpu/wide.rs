//! 64-bit keys: a stable radix sort from the highest bits in which they differ, since the lowest seldom matter.

use crate::base::{Result, memory};
use crate::ops::sort::WideOrder;

/// More buckets would not stay in the cache while they fill.
const MAX_BITS: u32 = 11;
const INSERTED_UP_TO: usize = 24;

/// A key's two words, the low one first.
type Key = [u32; 2];

/// Sorts `keys` into `out`, or with none, `out` in place. A failure leaves `out` as it was.
pub(crate) fn sort_wide(keys: Option<&[Key]>, out: &mut [Key], order: WideOrder) -> Result<()> {
    let mut spare = memory::zeros(out.len())?;
    keys.inspect(|keys| out.copy_from_slice(keys));
    out.iter_mut().for_each(|key| *key = bytemuck::cast(order.encode(*key)));
    sort(out, &mut spare);
    out.iter_mut().for_each(|item| *item = order.decode(key(item)));
    Ok(())
}

/// The indices that would sort the keys.
pub(crate) fn argsort_wide(keys: &[Key], order: WideOrder) -> Result<Vec<u32>> {
    let mut items = memory::collect(keys.iter().enumerate().map(|(index, &key)| {
        let [low, high] = bytemuck::cast(order.encode(key));
        [low, high, index as u32]
    }))?;
    sort(&mut items, &mut memory::zeros(keys.len())?);
    memory::collect(items.iter().map(|item| item[2]))
}

#[inline(always)]
fn key<const WORDS: usize>(item: &[u32; WORDS]) -> u64 {
    bytemuck::cast([item[0], item[1]])
}

/// Each level takes at least five bits, so the recursion is shallow.
fn sort<const WORDS: usize>(items: &mut [[u32; WORDS]], spare: &mut [[u32; WORDS]]) {
    if items.len() > INSERTED_UP_TO {
        if items.is_sorted_by_key(key) {
            return;
        }
        let (least, most) = items.iter().map(key).fold((u64::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
        let bits = (items.len().ilog2() + 1).min(MAX_BITS);
        let shift = (u64::BITS - (most - least).leading_zeros()).saturating_sub(bits);
        let bucket = |item: &[u32; WORDS]| ((key(item) - least) >> shift) as usize;
        let ends = &mut vec![0_u32; 1 << bits][..];
        items.iter().for_each(|item| ends[bucket(item)] += 1);
        let (mut start, mut longest) = (0, 0);
        for end in &mut *ends {
            (longest, start, *end) = (longest.max(*end), start + *end, start);
        }
        let spare = &mut spare[..items.len()];
        for item in &*items {
            let end = &mut ends[bucket(item)];
            spare[*end as usize] = *item;
            *end += 1;
        }
        items.copy_from_slice(spare);
        if longest as usize > INSERTED_UP_TO {
            let mut start = 0;
            for &end in &*ends {
                sort(&mut items[start..end as usize], spare);
                start = end as usize;
            }
            return;
        }
    }
    // No item is now far from its place.
    for next in 1..items.len() {
        let (item, mut at) = (items[next], next);
        while at > 0 && key(&items[at - 1]) > key(&item) {
            items[at] = items[at - 1];
            at -= 1;
        }
        items[at] = item;
    }
}
