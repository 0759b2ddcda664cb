//! Sorts a bucket of keys that are spread evenly over its range, with one pass and SIMD.
//!
//! Each key's value says which short run it belongs in. A run has a fixed number of slots, so nothing is counted first,
//! and a sorting network orders four runs at once.

use std::ops::RangeInclusive;

use crate::base::quad::{LANES, Quad, vectorised};
use crate::base::{Result, memory};
use crate::ops::sort::KeyOrder;

const SLOTS: usize = 16;
/// With random keys, about one run in a hundred then spills.
const KEYS_A_RUN: usize = 9;
/// Past these, the keys are not evenly spread.
const LONGEST_RUN: u32 = 48;
const KEYS_A_SPILL: usize = 16;
/// The slots of a longer bucket would not stay in the cache.
const LONGEST_BUCKET: usize = 1 << 18;

/// Four runs side by side. Empty slots hold the greatest key, and so sort last.
type Group = [[u32; LANES]; SLOTS];

pub(super) struct Slots {
    groups: Vec<Group>,
    /// Each run's length, and once it is written out, its start.
    runs: Vec<[u32; LANES]>,
    /// The keys that found their run full, each with its place in the run.
    spilt: Vec<(u32, u32)>,
}

/// Which run a key belongs in.
#[derive(Clone, Copy)]
struct Scale {
    floor: u32,
    factor: u64,
}

impl Scale {
    #[inline(always)]
    fn run_of(self, key: u32) -> usize {
        ((u64::from(key - self.floor) * self.factor) >> 32) as usize
    }
}

fn groups_for(length: usize) -> usize {
    length / (LANES * KEYS_A_RUN) + 1
}

impl Slots {
    pub(super) fn new(longest: usize) -> Result<Self> {
        let longest = longest.min(LONGEST_BUCKET);
        let (groups, spills) = (groups_for(longest), longest / KEYS_A_SPILL);
        Ok(Self { groups: memory::zeros(groups)?, runs: memory::zeros(groups)?, spilt: memory::reserve(spills)? })
    }

    /// Writes the keys of `blocks`, which are encoded and lie in `range`, to `out`, sorted and decoded. Gives false, and
    /// writes nothing, if they are too many or not evenly spread.
    pub(super) fn sort(
        &mut self,
        blocks: &mut dyn Iterator<Item = &[u32]>,
        range: RangeInclusive<u32>,
        out: &mut [u32],
        order: KeyOrder,
    ) -> bool {
        let (count, width) = (groups_for(out.len()), u64::from(range.end() - range.start()) + 1);
        if count > self.groups.len() || width < (count * LANES) as u64 {
            return false;
        }
        let scale = Scale { floor: *range.start(), factor: (((count * LANES) as u64) << 32) / width };
        let (groups, runs) = (&mut self.groups[..count], &mut self.runs[..count]);
        groups.as_flattened_mut().as_flattened_mut().fill(u32::MAX);
        runs.as_flattened_mut().fill(0);
        self.spilt.clear();
        for mut block in blocks {
            while let Some((index, place)) = deal(block, scale, groups, runs.as_flattened_mut()) {
                if place >= LONGEST_RUN || self.spilt.len() == self.spilt.capacity().min(out.len() / KEYS_A_SPILL) {
                    return false;
                }
                self.spilt.push((block[index], place));
                block = &block[index + 1..];
            }
        }

        write_sorted(groups, runs, out);
        for &(key, place) in &self.spilt {
            let run = &mut out[runs.as_flattened()[scale.run_of(key)] as usize..][..=place as usize];
            let mut at = place as usize;
            while at > 0 && run[at - 1] > key {
                (run[at], at) = (run[at - 1], at - 1);
            }
            run[at] = key;
        }
        vectorised(
            #[inline(always)]
            move || {
                for key in out {
                    *key = order.decode(*key);
                }
            },
        );
        true
    }
}

/// Deals keys out until one finds its run full, and then gives its index and its place in the run.
#[inline(never)]
fn deal(keys: &[u32], scale: Scale, groups: &mut [Group], lengths: &mut [u32]) -> Option<(usize, u32)> {
    assert!(lengths.len() == groups.len() * LANES);
    for (index, &key) in keys.iter().enumerate() {
        let run = scale.run_of(key);
        let length = &mut lengths[run];
        let place = std::mem::replace(length, *length + 1);
        if place as usize >= SLOTS {
            return Some((index, place));
        }
        // SAFETY: there is a group for every four lengths.
        (unsafe { groups.get_unchecked_mut(run / LANES) })[place as usize][run % LANES] = key;
    }
    None
}

/// Writes the runs end to end, with room for what they spilt, and turns their lengths into their starts.
fn write_sorted(groups: &[Group], runs: &mut [[u32; LANES]], out: &mut [u32]) {
    vectorised(
        #[inline(always)]
        move || {
            let mut end = 0;
            for (group, runs) in groups.iter().zip(runs) {
                let sorted = sort_group(group);
                for lane in 0..LANES {
                    let rest = &mut out[end as usize..];
                    end += std::mem::replace(&mut runs[lane], end);
                    // A run's empty slots are written too, which takes no branch. The next run overwrites them.
                    let mut near_the_end = std::mem::MaybeUninit::uninit();
                    let (to, is_near_the_end) = match rest.first_chunk_mut::<SLOTS>() {
                        Some(to) => (to, false),
                        None => (near_the_end.write([0; SLOTS]), true),
                    };
                    for (quarter, to) in to.as_chunks_mut().0.iter_mut().enumerate() {
                        sorted[quarter][lane].store(to);
                    }
                    if is_near_the_end {
                        let run = *to;
                        rest.copy_from_slice(&run[..rest.len()]);
                    }
                }
            }
        },
    );
}

/// Gives each quarter of the slots, sorted, for each of the four runs.
#[inline(always)]
fn sort_group(group: &Group) -> [[Quad; LANES]; SLOTS / LANES] {
    let mut slots = [Quad::load(&group[0]); SLOTS];
    for (slot, keys) in slots.iter_mut().zip(group) {
        *slot = Quad::load(keys);
    }
    macro_rules! network {
        ($($low:literal:$high:literal)*) => {
            $((slots[$low], slots[$high]) = slots[$low].min_and_max(slots[$high]);)*
        };
    }
    // The fewest comparisons known for 16 inputs: 60, in ten layers.
    network! {
        0:13 1:12 2:15 3:14 4:8 5:6 7:11 9:10
        0:5 1:7 2:9 3:4 6:13 8:14 10:15 11:12
        0:1 2:3 4:5 6:8 7:9 10:11 12:13 14:15
        0:2 1:3 4:10 5:11 6:7 8:9 12:14 13:15
        1:2 3:12 4:6 5:7 8:10 9:11 13:14
        1:4 2:6 5:8 7:10 9:13 11:14
        2:4 3:6 9:12 11:13
        3:5 6:8 7:9 10:12
        3:4 5:6 7:8 9:10 11:12
        6:7 8:9
    }
    let (quarters, _) = slots.as_chunks();
    [
        Quad::transpose(quarters[0]),
        Quad::transpose(quarters[1]),
        Quad::transpose(quarters[2]),
        Quad::transpose(quarters[3]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A network that sorts every input of zeros and ones sorts everything.
    #[test]
    fn the_network_sorts_every_input() {
        for first in (0..1_u32 << SLOTS).step_by(LANES) {
            let group = std::array::from_fn(|slot| std::array::from_fn(|lane| (first + lane as u32) >> slot & 1));
            let sorted = sort_group(&group);
            for lane in 0..LANES {
                let mut run = [[0; LANES]; SLOTS / LANES];
                sorted.iter().zip(&mut run).for_each(|(quarter, to)| quarter[lane].store(to));
                let ones = (first + lane as u32).count_ones();
                assert!(run.as_flattened().is_sorted() && run.as_flattened().iter().sum::<u32>() == ones);
            }
        }
    }
}
