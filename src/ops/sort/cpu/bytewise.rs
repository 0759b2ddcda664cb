//! A stable radix sort, a byte at a time from the lowest up.

use super::{Item, vectorised};
use crate::base::{Result, memory};

type Counts = [u32; 256];

/// Takes items in, and then gives them out sorted, any number of times.
pub(super) struct Bytewise<T> {
    items: Vec<T>,
    /// The bits that are set in any key, and in every key.
    any: u32,
    every: u32,
}

impl<T: Item> Bytewise<T> {
    pub(super) fn new(longest: usize) -> Result<Self> {
        Ok(Self { items: memory::reserve(longest)?, any: 0, every: u32::MAX })
    }

    /// Takes `items` in, each with its key put through `encode`.
    pub(super) fn load(&mut self, items: &[T], encode: impl Fn(u32) -> u32 + Copy) {
        let (mut any, mut every, length) = (self.any, self.every, self.items.len());
        let room = &mut self.items.spare_capacity_mut()[..items.len()];
        (self.any, self.every) = vectorised(
            #[inline(always)]
            move || {
                for (to, item) in room.iter_mut().zip(items) {
                    let key = encode(item.key());
                    to.write(item.with_key(key));
                    (any, every) = (any | key, every & key);
                }
                (any, every)
            },
        );
        // SAFETY: that many more items were just written.
        unsafe { self.items.set_len(length + items.len()) };
    }

    /// Writes all that was loaded to `out`, sorted, each with its key put through `decode`.
    pub(super) fn finish(&mut self, out: &mut [T], decode: impl Fn(u32) -> u32 + Copy) {
        let sorted = (!self.sort(out)).then_some(&self.items[..]);
        vectorised(
            #[inline(always)]
            move || match sorted {
                Some(sorted) => {
                    for (to, item) in out.iter_mut().zip(sorted) {
                        *to = item.with_key(decode(item.key()));
                    }
                }
                None => {
                    for item in out {
                        *item = item.with_key(decode(item.key()));
                    }
                }
            },
        );
        self.items.clear();
        (self.any, self.every) = (0, u32::MAX);
    }

    /// The items go to and fro. Gives whether they end in `other`.
    fn sort(&mut self, other: &mut [T]) -> bool {
        assert!(other.len() == self.items.len());
        // A byte in which no keys differ takes no pass.
        let differing = (self.any ^ self.every).to_le_bytes();
        let in_memory = |byte| if cfg!(target_endian = "little") { byte } else { 3 - byte };
        let mut bytes = (0..4).filter(|&byte| differing[byte] != 0).map(in_memory).peekable();
        let (mut from, mut to, mut is_in_other) = (&mut self.items[..], other, false);
        let mut counts = bytes.peek().map_or([0; 256], |&byte| count(from, byte));
        while let Some(byte) = bytes.next() {
            // SAFETY: the slices are equally long, and `counts` are of this byte in the same items.
            counts = unsafe {
                match bytes.peek() {
                    Some(&following) => pass::<T, true>(from, to, byte, &counts, following),
                    None => pass::<T, false>(from, to, byte, &counts, byte),
                }
            };
            (from, to, is_in_other) = (to, from, !is_in_other);
        }
        is_in_other
    }
}

#[inline(always)]
fn digit<T: Item>(item: &T, byte: usize) -> usize {
    usize::from(bytemuck::bytes_of(item)[byte % 4])
}

/// Unrolled, since browsers check for an interrupt in every round of a loop.
#[inline(always)]
fn for_each<T>(items: &[T], mut visit: impl FnMut(&T)) {
    let (fours, rest) = items.as_chunks::<4>();
    for four in fours {
        for item in four {
            visit(item);
        }
    }
    for item in rest {
        visit(item);
    }
}

#[inline(never)]
fn count<T: Item>(items: &[T], byte: usize) -> Counts {
    let mut counts = [0; 256];
    for_each(items, |item| counts[digit(item, byte)] += 1);
    counts
}

/// Moves the items into the order of one byte. With `COUNTS_ON`, it counts the `following` byte on the way.
///
/// # Safety
/// `to` is as long as `from`, and `counts` are those of `byte` in `from`.
#[inline(never)]
unsafe fn pass<T: Item, const COUNTS_ON: bool>(
    from: &[T],
    to: &mut [T],
    byte: usize,
    counts: &Counts,
    following: usize,
) -> Counts {
    let mut start = to.as_mut_ptr();
    let mut places = [start; 256];
    for (place, &count) in places.iter_mut().zip(counts) {
        (*place, start) = (start, start.wrapping_add(count as usize));
    }
    let mut later_counts = [0; 256];
    for_each(
        from,
        #[inline(always)]
        |item| {
            let (place, later, item) = (&mut places[digit(item, byte)], digit(item, following), *item);
            let at = std::mem::replace(place, place.wrapping_add(1));
            // SAFETY: each digit has as many places as it has items.
            unsafe { at.write(item) };
            if COUNTS_ON {
                later_counts[later] += 1;
            }
        },
    );
    later_counts
}
