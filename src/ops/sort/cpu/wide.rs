//! 64-bit keys: a sort of pairs by the 32 highest bits in which they differ, and then one of each run that ties in those.

use super::{RADIX_FROM, radix, sort_pairs};
use crate::base::{Result, memory};
use crate::ops::sort::{KeyOrder, WideOrder};

/// A key's two words, the low one first.
type Key = [u32; 2];

/// Sorts `keys` into `out`, or with none, `out` in place. A failure leaves `out` as it was.
pub(crate) fn sort_wide(keys: Option<&[Key]>, out: &mut [Key], order: WideOrder) -> Result<()> {
    let Sorted { pairs, least, shift } = sort_by_heads(keys.unwrap_or(out), order, false)?;
    for (out, [head, tail]) in out.iter_mut().zip(pairs) {
        *out = order.decode(least + (u64::from(head) << shift | u64::from(tail)));
    }
    Ok(())
}

/// Stable. The second of each pair is a key's index.
pub(crate) fn argsort_wide(keys: &[Key], order: WideOrder) -> Result<Vec<[u32; 2]>> {
    Ok(sort_by_heads(keys, order, true)?.pairs)
}

/// A key's distance from the `least` is cut at bit `shift` into a head and a tail.
struct Sorted {
    /// Each head, with its tail or its index.
    pairs: Vec<[u32; 2]>,
    least: u64,
    shift: u32,
}

fn sort_by_heads(keys: &[Key], order: WideOrder, wants_indices: bool) -> Result<Sorted> {
    let (mut least, mut most) = (u64::MAX, 0);
    for &key in keys {
        (least, most) = (least.min(order.encode(key)), most.max(order.encode(key)));
    }
    let shift = 32_u32.saturating_sub(most.wrapping_sub(least).leading_zeros());
    let (mut heads, mut tails) = (memory::zeros(keys.len())?, memory::zeros(keys.len())?);
    for ((head, tail), &key) in heads.iter_mut().zip(&mut tails).zip(keys) {
        let distance = order.encode(key) - least;
        (*head, *tail) = ((distance >> shift) as u32, (distance & ((1 << shift) - 1)) as u32);
    }
    let mut pairs = sort_pairs(&heads, (!wants_indices).then_some(&tails), KeyOrder::default())?;
    for run in pairs.chunk_by_mut(|one, next| one[0] == next[0]).filter(|run| run.len() > 1) {
        let head = run[0][0];
        run.iter_mut().for_each(|pair| pair[0] = if wants_indices { tails[pair[1] as usize] } else { pair[1] });
        sort_run(run)?;
        run.iter_mut().for_each(|pair| pair[0] = head);
    }
    Ok(Sorted { pairs, least, shift })
}

fn sort_run(run: &mut [[u32; 2]]) -> Result<()> {
    if run.len() >= RADIX_FROM / 4 && !run.is_sorted_by_key(|pair| pair[0]) {
        return radix(None, run, KeyOrder::default());
    }
    for next in 1..run.len() {
        let (pair, mut at) = (run[next], next);
        while at > 0 && run[at - 1][0] > pair[0] {
            run[at] = run[at - 1];
            at -= 1;
        }
        run[at] = pair;
    }
    Ok(())
}
