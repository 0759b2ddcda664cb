//! Sorts of keys, of pairs, and of indices.

mod api;
mod bitonic;
pub(crate) mod cpu;
#[cfg(library_js)]
pub(super) mod js;
mod merge;
mod options;
mod order;
mod radix;
#[cfg(test)]
pub(super) mod tests;
mod wide;

pub use options::{SortAlgorithm, SortOptions};
pub(crate) use order::{KeyOrder, WideOrder};

use crate::base::{ElementType, Result, Shape, memory};
use crate::recording::{CpuArrays, Operand, Operation, Recordable, Recording, Setting, Slot, Trial, scrambled};
use crate::tuning::Tuning;

const KEYS: Slot = Slot::argument(0);

/// What travels with the keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Payload {
    None,
    Values(ElementType),
    /// Each key's index in the input. The sorted keys are not wanted.
    Indices,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Bitonic,
    Merge,
    Radix,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sort {
    keys: Shape,
    descending: bool,
    payload: Payload,
    /// With none, the fastest for the length.
    method: Option<Method>,
    /// Of a radix pass. A trial has fewer, so that its blocks have several tiles.
    max_blocks: u32,
}

impl Operation for Sort {
    fn operands(&self) -> Vec<Operand> {
        let keys = Operand::input("keys", self.keys);
        match self.payload {
            Payload::None => vec![keys, keys.output("out", &[0])],
            Payload::Indices => {
                let may_be: &[usize] = if self.is_wide() { &[] } else { &[0] };
                vec![keys, Operand { element: ElementType::U32, ..keys.output("out", may_be) }]
            }
            Payload::Values(element) => {
                let values = Operand { name: "values", element, ..keys }.narrow();
                vec![keys, values, keys.output("out.keys", &[0, 1]), values.output("out.values", &[1, 0])]
            }
        }
    }

    fn on_cpu(&self, arrays: &mut CpuArrays<'_>) -> Result<()> {
        match self.payload {
            Payload::None if self.is_wide() => cpu::sort_wide(arrays.apart(0), arrays.output(1), self.wide_order())?,
            Payload::Indices if self.is_wide() => {
                let indices = cpu::argsort_wide(arrays.input(0), self.wide_order())?;
                arrays.output(1).copy_from_slice(&indices);
            }
            Payload::Values(_) if self.is_wide() => {
                let mut indices = cpu::argsort_wide(arrays.input(0), self.wide_order())?;
                let (keys, values) = (arrays.input::<u64>(0), arrays.input::<u32>(1));
                let sorted = memory::collect(indices.iter().map(|&index| keys[index as usize]))?;
                indices.iter_mut().for_each(|index| *index = values[*index as usize]);
                arrays.output(2).copy_from_slice(&sorted);
                arrays.output(3).copy_from_slice(&indices);
            }
            Payload::None => cpu::sort(arrays.apart(0), arrays.output(1), self.order())?,
            Payload::Indices => {
                cpu::unzip(&cpu::sort_pairs(arrays.input(0), None, self.order())?, None, arrays.output(1))
            }
            Payload::Values(_) => {
                let pairs = cpu::sort_pairs(arrays.input(0), Some(arrays.input(1)), self.order())?;
                let [keys, values] = arrays.outputs([2, 3]);
                cpu::unzip(&pairs, Some(keys), values);
            }
        }
        Ok(())
    }
}

impl Recordable for Sort {
    fn record(&self, setting @ Setting { tuning, in_place }: Setting) -> Recording {
        if self.is_wide() {
            return wide::record(self, setting);
        }
        match self.method(tuning) {
            Method::Bitonic => bitonic::record(self, in_place),
            Method::Merge => merge::record(self),
            Method::Radix => radix::record(self, tuning.radix),
        }
    }

    /// Whole tiles and a partial one, with repeated keys. The first tile of a radix pass has but one digit.
    fn trial(&self, tuning: Tuning) -> Option<Trial> {
        let narrow = if self.is_wide() { wide::by_one_word(self) } else { *self };
        let (method, radix, tile) = (narrow.method(tuning), tuning.radix, bitonic::tile(&narrow));
        let (name, length) = match method {
            Method::Radix => (radix.name, 4 * radix.tile() + 77),
            Method::Bitonic if self.length() <= tile => ("bitonic sort", tile - 23),
            Method::Bitonic => ("bitonic sort", 2 * tile + 77),
            Method::Merge => ("merge sort", 2 * tile + 77),
        };
        let keys = Shape { length: length as usize, ..self.keys };
        let small = Box::new(Self { keys, method: Some(method), max_blocks: 3, ..*self });
        let word: fn(u32) -> u32 = match method {
            Method::Radix => |at| scrambled(scrambled(at) % 3001) & if at < 8192 { 0x7fff_ff00 } else { !0 },
            _ => |at| scrambled(scrambled(at) % 3001),
        };
        Some(Trial { name, small, word, is_tuned: method == Method::Radix })
    }
}

impl Sort {
    pub(crate) fn new(keys: Shape, payload: Payload, options: SortOptions) -> Self {
        let method = match options.algorithm {
            SortAlgorithm::Auto => None,
            SortAlgorithm::Radix => Some(Method::Radix),
            SortAlgorithm::Bitonic => Some(Method::Bitonic),
        };
        Self { keys, descending: options.descending, payload, method, max_blocks: radix::MAX_BLOCKS }
    }

    fn method(&self, tuning: Tuning) -> Method {
        match self.method {
            Some(method) => method,
            None if self.length() <= bitonic::tile(self) => Method::Bitonic,
            None if merge::suits(self, tuning.units) => Method::Merge,
            None => Method::Radix,
        }
    }

    fn is_wide(&self) -> bool {
        self.keys.element.is_wide()
    }

    fn order(&self) -> KeyOrder {
        KeyOrder::new(self.keys.element, self.descending)
    }

    fn wide_order(&self) -> WideOrder {
        WideOrder::new(self.keys.element, self.descending)
    }

    fn length(&self) -> u32 {
        self.keys.length as u32
    }

    fn has_own_values(&self) -> bool {
        matches!(self.payload, Payload::Values(_))
    }

    /// Where the sorted keys go: an argsort has no use for them.
    fn keys_out(&self, recording: &mut Recording) -> Slot {
        match self.payload {
            Payload::None => Slot::argument(1),
            Payload::Values(_) => Slot::argument(2),
            Payload::Indices => recording.scratch::<u32>(self.length()),
        }
    }

    /// An argsort reads no values, but something must be bound.
    fn values_in(&self) -> Slot {
        Slot::argument(self.has_own_values().into())
    }

    fn values_out(&self) -> Slot {
        Slot::argument(if self.has_own_values() { 3 } else { 1 })
    }
}
