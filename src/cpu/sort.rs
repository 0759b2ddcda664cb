use crate::Result;
use crate::sort::KeyOrder;

/// Below this, building histograms costs more than comparing.
const RADIX_FROM: usize = 256;

/// Sorts keys, given as their bits.
pub(crate) fn sort(keys: &mut [u32], order: KeyOrder) -> Result<()> {
    // radsort aborts if it cannot have a second copy, so find that out first.
    drop(super::reserve::<u32>(keys.len())?);
    keys.iter_mut().for_each(|key| *key = order.encode(*key));
    // The standard sort takes linear time on input that is in order either way round.
    if keys.len() < RADIX_FROM || keys.is_sorted() || keys.iter().rev().is_sorted() {
        keys.sort_unstable();
    } else {
        radsort::sort(keys);
    }
    keys.iter_mut().for_each(|key| *key = order.decode(*key));
    Ok(())
}

/// Stable. Returns the sorted keys and their values.
pub(crate) fn sort_pairs(keys: &[u32], value_at: &dyn Fn(usize) -> u32, order: KeyOrder) -> Result<[Vec<u32>; 2]> {
    let mut pairs = super::collect(keys.iter().enumerate().map(|(index, key)| (order.encode(*key), value_at(index))))?;
    drop(super::reserve::<(u32, u32)>(pairs.len())?);
    radsort::sort_by_key(&mut pairs, |pair| pair.0);
    let keys = super::collect(pairs.iter().map(|pair| order.decode(pair.0)))?;
    Ok([keys, super::collect(pairs.iter().map(|pair| pair.1))?])
}
