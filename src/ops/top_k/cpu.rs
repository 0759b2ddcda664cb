//! The tree's method on the CPU: one pass for the best key of each run, and then sorts of the few that can still win.

use super::TopK;
use crate::base::{Result, memory};
use crate::ops::sort::{WideOrder, cpu};

/// From so many keys for each winner, and in rows this long, a level saves more than it costs.
const PRUNES_FROM: usize = 16;
const SHORTEST_PRUNED: usize = 64;
const MAX_FAN_BITS: u32 = 8;

pub(super) fn top_k(top: &TopK, keys: &[u32], out_keys: &mut [u32], out_indices: &mut [u32]) -> Result<()> {
    let words = top.keys.element.words();
    let outputs = out_keys.chunks_mut(top.k * words).zip(out_indices.chunks_mut(top.k));
    for (row, (out_keys, out_indices)) in keys.chunks(keys.len() / top.rows).zip(outputs) {
        out_indices.copy_from_slice(&best(top, row)?);
        for (at, word) in out_keys.iter_mut().enumerate() {
            *word = row[out_indices[at >> (words - 1)] as usize * words + (at & (words - 1))];
        }
    }
    Ok(())
}

/// The places of the best k, best first. A 64-bit key is two words of `keys`.
fn best(top: &TopK, keys: &[u32]) -> Result<Vec<u32>> {
    let (words, order, wide_order) =
        (top.keys.element.words(), top.order(), WideOrder::new(top.keys.element, !top.smallest));
    let length = keys.len() / words;
    if length < SHORTEST_PRUNED || length / top.k < PRUNES_FROM {
        let mut places = memory::zeros(top.k)?;
        if words == 2 {
            places.copy_from_slice(&cpu::argsort_wide(bytemuck::cast_slice(keys), wide_order)?[..top.k]);
        } else {
            cpu::unzip(&cpu::sort_pairs(keys, None, order)?[..top.k], None, &mut places);
        }
        return Ok(places);
    }

    let fan_bits = ((length / top.k).ilog2() / 2).min(MAX_FAN_BITS);
    let run = words << fan_bits;
    let mut level = memory::reserve(keys.len().div_ceil(run) * words)?;
    for children in keys.chunks(run) {
        if words == 2 {
            let ordered = children.as_chunks().0.iter().map(|key| wide_order.encode(*key));
            level.extend(wide_order.decode(ordered.fold(u64::MAX, u64::min)));
        } else {
            level.push(order.decode(children.iter().map(|key| order.encode(*key)).fold(u32::MAX, u32::min)));
        }
    }
    // In the row's order, which decides ties.
    let mut cells = best(top, &level)?;
    cpu::sort(None, &mut cells, super::KeyOrder::default())?;
    let mut children = memory::reserve(top.k * run)?;
    for start in cells.iter().map(|cell| *cell as usize * run) {
        children.extend_from_slice(&keys[start..keys.len().min(start + run)]);
    }
    let mut places = best(top, &children)?;
    for place in &mut places {
        *place = cells[(*place >> fan_bits) as usize] << fan_bits | *place & ((1 << fan_bits) - 1);
    }
    Ok(places)
}
