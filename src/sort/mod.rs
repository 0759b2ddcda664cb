//! Plans sorts.

mod bitonic;
mod merge;
mod options;
mod order;
pub(crate) mod policy;
mod radix;

pub use options::{SortAlgorithm, SortOptions};
pub(crate) use order::KeyOrder;

use crate::recording::{Operation, Recording, Slot};
use policy::RadixPolicy;

// The arguments of a sort's recording. Those that a payload has no use for are never touched.
const KEYS: Slot = Slot::Argument(0);
const VALUES: Slot = Slot::Argument(1);
const KEYS_OUT: Slot = Slot::Argument(2);
const VALUES_OUT: Slot = Slot::Argument(3);

/// What travels with the keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Payload {
    None,
    Values,
    /// Each key's index in the input. The sorted keys are not wanted.
    Indices,
}

/// A sort of at least one key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sort {
    pub length: u32,
    pub order: KeyOrder,
    pub payload: Payload,
    /// Whether an output is also an input.
    pub in_place: bool,
    pub algorithm: SortAlgorithm,
    pub radix: &'static RadixPolicy,
    /// How many workgroups the GPU runs side by side.
    pub units: u32,
}

impl Operation for Sort {
    fn record(&self) -> Recording {
        match self.algorithm {
            SortAlgorithm::Radix => radix::record(self),
            SortAlgorithm::Bitonic => bitonic::record(self),
            SortAlgorithm::Auto if self.length <= bitonic::tile(self) => bitonic::record(self),
            SortAlgorithm::Auto if merge::suits(self) => merge::record(self),
            SortAlgorithm::Auto => radix::record(self),
        }
    }
}

impl Sort {
    /// Where the sorted keys go: an argsort has no use for them.
    fn keys_out(&self, recording: &mut Recording) -> Slot {
        if self.payload == Payload::Indices { recording.scratch(self.length) } else { KEYS_OUT }
    }

    /// An argsort reads no values, but something must be bound.
    fn values_in(&self) -> Slot {
        if self.payload == Payload::Values { VALUES } else { KEYS }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn every_sort(length: u32) -> impl Iterator<Item = Sort> {
        let algorithms = [SortAlgorithm::Auto, SortAlgorithm::Radix, SortAlgorithm::Bitonic];
        policy::RADIX_POLICIES.into_iter().flat_map(move |radix| {
            [Payload::None, Payload::Values, Payload::Indices].into_iter().flat_map(move |payload| {
                let order = KeyOrder::default();
                algorithms.map(|algorithm| Sort {
                    length,
                    order,
                    payload,
                    in_place: true,
                    algorithm,
                    radix,
                    units: 128,
                })
            })
        })
    }

    #[test]
    fn scratch_is_one_more_copy_and_a_tenth() {
        for length in (1 << 20..1 << 23).step_by(99_991).chain([1 << 24, 1 << 27, 1 << 30]) {
            for sort in every_sort(length) {
                let arrays = match sort.payload {
                    Payload::None => 1,
                    Payload::Values => 2,
                    Payload::Indices => 3,
                };
                let words: u64 = sort.record().scratch.into_iter().map(u64::from).sum();
                assert!(10 * words <= 11 * arrays * u64::from(length), "{words} words for {sort:?}");
            }
        }
    }

    #[test]
    fn short_arrays_take_few_dispatches() {
        for (length, dispatches) in [(2048, 1), (4097, 2), (1 << 16, 2), (1 << 20, 8)] {
            for sort in every_sort(length).filter(|sort| sort.algorithm == SortAlgorithm::Auto) {
                assert_eq!(sort.record().dispatches().count(), dispatches, "{sort:?}");
            }
        }
    }

    #[test]
    fn every_marked_loop_unrolls() {
        for sort in every_sort(9000) {
            assert!(sort.record().dispatches().all(|dispatch| !dispatch.shader.has_stray_marker()), "{sort:?}");
        }
    }
}
