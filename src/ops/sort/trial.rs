//! The short sort that a call's kernels are tried on.

use super::{Method, Sort, bitonic, wide};
use crate::base::Shape;
use crate::recording::{Trial, scrambled};
use crate::tuning::Tuning;

/// Whole tiles and a partial one, with repeated keys. The first tile of a radix pass has but one digit.
pub(super) fn of(sort: &Sort, tuning: Tuning) -> Trial {
    let narrow = if sort.is_wide() { wide::by_one_word(sort) } else { *sort };
    let (method, radix, tile) = (sort.method(tuning), tuning.radix, bitonic::tile(&narrow));
    let (name, length) = match method {
        Method::Radix(span) | Method::WholeWide(span) => (radix.name, 4 * span.tile(sort, radix).keys() + 77),
        Method::Bitonic if sort.length() <= tile => ("bitonic sort", tile - 23),
        Method::Bitonic => ("bitonic sort", 2 * tile + 77),
        Method::Merge => ("merge sort", 2 * tile + 77),
    };
    // A count comes after whole arrays, so with these lengths its place among the words is a multiple of 1,001.
    let (length, word): (u32, fn(u32) -> u32) = match (sort.count, method) {
        (Some(_), _) if length <= 1001 => (1001, |at| if at % 1001 == 0 { 900 } else { repeating(at) }),
        (Some(_), _) => (17_017, |at| if at % 1001 == 0 { 16_500 } else { repeating(at) }),
        (None, Method::Radix(_) | Method::WholeWide(_)) => {
            (length, |at| repeating(at) & if at < 10_752 { 0x7fff_ff00 } else { !0 })
        }
        (None, _) => (length, repeating),
    };
    let small = Box::new(Sort {
        keys: Shape { length: length as usize, ..sort.keys },
        method: Some(method),
        // An odd number of passes, the last of them short.
        bits: if sort.has_spare_bits() { 19 } else { sort.bits },
        count: sort.count.map(|_| 1),
        is_trial: true,
        ..*sort
    });
    Trial { name, small, word, is_tuned: !matches!(method, Method::Bitonic | Method::Merge) }
}

fn repeating(at: u32) -> u32 {
    scrambled(scrambled(at) % 3001)
}
