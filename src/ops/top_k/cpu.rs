//! The tree's method on the CPU: one pass for the best key of each run, and then sorts of the few that can still win.

use super::{KeyOrder, TopK};
use crate::base::{Result, memory};
use crate::ops::sort::{WideOrder, cpu};

/// Up to these, keeping the winners in order beats a sort, even if every key is a new best.
const LONGEST_INSERTED: usize = 256;
const MOST_INSERTED: usize = 32;
/// From so many keys for each winner, a level saves more than it costs.
const PRUNES_FROM: usize = 16;
const MAX_FAN_BITS: u32 = 8;

struct Search {
    /// Of a key. A 64-bit one has two.
    words: usize,
    order: KeyOrder,
    wide_order: WideOrder,
}

pub(super) fn top_k(top: &TopK, keys: &[u32], out_keys: &mut [u32], out_indices: &mut [u32]) -> Result<()> {
    let words = top.keys.element.words();
    let search = Search { words, order: top.order(), wide_order: WideOrder::new(top.keys.element, !top.smallest) };
    let outputs = out_keys.chunks_mut(top.k * words).zip(out_indices.chunks_mut(top.k));
    for (row, (out_keys, places)) in keys.chunks(keys.len() / top.rows).zip(outputs) {
        search.find(row, places)?;
        for (at, word) in out_keys.iter_mut().enumerate() {
            *word = row[places[at >> (words - 1)] as usize * words + (at & (words - 1))];
        }
    }
    Ok(())
}

impl Search {
    /// Fills `places` with those of the best keys, best first.
    fn find(&self, keys: &[u32], places: &mut [u32]) -> Result<()> {
        let (length, k) = (keys.len() / self.words, places.len());
        if length <= LONGEST_INSERTED && k <= MOST_INSERTED {
            self.insert(keys, places);
        } else if length / k >= PRUNES_FROM {
            self.prune(keys, places, ((length / k).ilog2() / 2).min(MAX_FAN_BITS))?;
        } else if self.words == 2 {
            places.copy_from_slice(&cpu::argsort_wide(keys.as_chunks().0, self.wide_order)?[..k]);
        } else {
            cpu::unzip(&cpu::sort_pairs(keys, None, self.order)?[..k], None, places);
        }
        Ok(())
    }

    fn insert(&self, keys: &[u32], places: &mut [u32]) {
        let mut winners = [0; MOST_INSERTED];
        for (place, key) in keys.chunks_exact(self.words).enumerate() {
            let key = match *key {
                [low, high] => self.wide_order.encode([low, high]),
                _ => self.order.encode(key[0]).into(),
            };
            let mut at = place.min(places.len());
            while at > 0 && key < winners[at - 1] {
                if at < places.len() {
                    (winners[at], places[at]) = (winners[at - 1], places[at - 1]);
                }
                at -= 1;
            }
            if at < places.len() {
                (winners[at], places[at]) = (key, place as u32);
            }
        }
    }

    fn prune(&self, keys: &[u32], places: &mut [u32], fan_bits: u32) -> Result<()> {
        let Self { words, order, wide_order } = *self;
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
        let mut cells = memory::zeros(places.len())?;
        self.find(&level, &mut cells)?;
        // In the row's order, which decides ties.
        cpu::sort(None, &mut cells, KeyOrder::default())?;
        let mut children = memory::reserve(cells.len() * run)?;
        for start in cells.iter().map(|cell| *cell as usize * run) {
            children.extend_from_slice(&keys[start..keys.len().min(start + run)]);
        }
        self.find(&children, places)?;
        for place in places {
            *place = cells[(*place >> fan_bits) as usize] << fan_bits | *place & ((1 << fan_bits) - 1);
        }
        Ok(())
    }
}
