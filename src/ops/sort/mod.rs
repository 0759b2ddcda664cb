//! Sorts of keys, of pairs, and of indices.

mod api;
mod bitonic;
pub(crate) mod cpu;
#[cfg(library_js)]
pub(super) mod js;
mod merge;
mod on_cpu;
mod options;
mod order;
mod radix;
mod steps;
#[cfg(test)]
pub(super) mod tests;
mod trial;
mod wide;

pub use options::{SortAlgorithm, SortOptions};
pub(crate) use order::{KeyOrder, WideOrder};
use radix::Span;
use steps::Steps;

use crate::base::{ElementType, Error, Result, Shape};
use crate::recording::{CpuArrays, Extent, Operand, Operation, Recordable, Recording, Setting, Slot, Trial};
use crate::tuning::Tuning;

const KEYS: Slot = Slot::argument(0);
const BITS: &str = "a whole number from 1 to 32";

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
    Radix(Span),
    /// One run of passes over bare 64-bit keys, with no split before it and no join after.
    WholeWide(Span),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sort {
    keys: Shape,
    descending: bool,
    payload: Payload,
    /// With none, the fastest for the length.
    method: Option<Method>,
    /// How many of a word's lowest bits count.
    bits: u32,
    /// The length of the array whose first number says how many keys to sort.
    count: Option<usize>,
    /// A trial is short, but takes the paths of a long sort.
    is_trial: bool,
}

impl Operation for Sort {
    fn operands(&self) -> Vec<Operand> {
        let keys = Operand::input("keys", self.keys);
        let extent = if self.count.is_some() { Extent::AtMost("keys", self.keys.length) } else { keys.extent };
        let mut operands = match self.payload {
            Payload::None => vec![keys, keys.output("out", &[0])],
            Payload::Indices => {
                let may_be: &[usize] = if self.is_wide() { &[] } else { &[0] };
                vec![keys, Operand { element: ElementType::U32, ..keys.output("out", may_be) }]
            }
            Payload::Values(element) => {
                let values = Operand { name: "values", element, ..keys }.narrow();
                vec![keys, values, keys.output("out.keys", &[0, 1]), values.output("out.values", &[1, 0])]
            }
        };
        let outputs = operands.len() / 2;
        operands[outputs..].iter_mut().for_each(|output| output.extent = extent);
        if let Some(length) = self.count {
            operands.insert(outputs, Operand::input("count", Shape::of::<u32>(length)));
        }
        operands
    }

    fn on_cpu(&self, arrays: &mut CpuArrays<'_>) -> Result<()> {
        on_cpu::sort(self, arrays)
    }
}

impl Recordable for Sort {
    fn record(&self, Setting { tuning, in_place }: Setting) -> Recording {
        let mut steps = Steps::new(self, tuning);
        match self.method(tuning) {
            Method::WholeWide(span) => radix::record(&mut steps, span, in_place),
            _ if self.is_wide() => wide::record(&mut steps, in_place),
            Method::Bitonic => bitonic::record(&mut steps, in_place),
            Method::Merge => merge::record(&mut steps),
            Method::Radix(span) => radix::record(&mut steps, span, in_place),
        }
        steps.recording
    }

    fn trial(&self, tuning: Tuning) -> Option<Trial> {
        Some(trial::of(self, tuning))
    }
}

impl Sort {
    pub(crate) fn new(keys: Shape, payload: Payload, options: SortOptions) -> Self {
        let method = match options.algorithm {
            SortAlgorithm::Auto => None,
            // The longest tiles that the length calls for.
            SortAlgorithm::Radix => Some(Method::Radix(Span::Long)),
            SortAlgorithm::Bitonic => Some(Method::Bitonic),
        };
        let (descending, bits) = (options.descending, options.bits.unwrap_or(u32::BITS));
        Self { keys, descending, payload, method, bits, count: None, is_trial: false }
    }

    /// Takes the same shaders at every length, so that work which includes it can try them on a short input.
    pub(crate) fn by_radix(keys: Shape, payload: Payload, descending: bool) -> Self {
        let options = SortOptions::default().descending(descending);
        Self { method: Some(Method::Radix(Span::Usual)), ..Self::new(keys, payload, options) }
    }

    /// For options that come from the caller.
    fn checked(keys: Shape, payload: Payload, count: Option<Shape>, options: SortOptions) -> Result<Self> {
        match options.bits {
            Some(bits) if !(1..=u32::BITS).contains(&bits) => Err(Error::invalid("bits", bits, BITS)),
            Some(bits) if keys.element != ElementType::U32 => {
                let found = format_args!("{bits}, for keys of type {}", keys.element.class());
                Err(Error::invalid("bits", found, "keys of type Uint32Array"))
            }
            _ if count.is_some_and(|count| count.length == 0) => Err(Error::invalid("count.length", 0, "1 or more")),
            _ => Ok(Self { count: count.map(|count| count.length), ..Self::new(keys, payload, options) }),
        }
    }

    fn method(&self, tuning: Tuning) -> Method {
        if self.is_wide() {
            let is_whole = self.payload == Payload::None && self.length() >= wide::WHOLE_FROM;
            return match wide::by_one_word(self).method(tuning) {
                Method::Radix(span) if is_whole => Method::WholeWide(span),
                method => method,
            };
        }
        match self.method {
            Some(Method::Radix(Span::Long)) if !self.is_trial => Method::Radix(Span::usual_or_long(self, tuning)),
            Some(method) => method,
            None if self.length() <= bitonic::tile(self) => Method::Bitonic,
            None if merge::suits(self, tuning.units) => Method::Merge,
            None if radix::is_short(self, tuning.units) => Method::Radix(Span::Short),
            None => Method::Radix(Span::usual_or_long(self, tuning)),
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

    /// Whether a radix pass moves a second word with each key.
    fn carries_words(&self) -> bool {
        self.payload != Payload::None || self.is_wide()
    }

    fn has_spare_bits(&self) -> bool {
        self.bits < u32::BITS
    }

    fn mask(&self) -> u32 {
        u32::MAX >> (u32::BITS - self.bits)
    }

    /// Whether the order of equal keys can be seen.
    fn shows_ties(&self) -> bool {
        self.payload != Payload::None || self.has_spare_bits()
    }

    fn inputs(&self) -> usize {
        1 + usize::from(self.has_own_values()) + usize::from(self.count.is_some())
    }

    /// An argsort reads no values, but something must be bound.
    fn values_in(&self) -> Slot {
        Slot::argument(self.has_own_values().into())
    }

    fn count_in(&self) -> Option<Slot> {
        self.count.map(|_| Slot::argument(self.inputs() - 1))
    }

    /// An argsort has no use for the sorted keys.
    fn keys_out(&self) -> Option<Slot> {
        (self.payload != Payload::Indices).then(|| Slot::argument(self.inputs()))
    }

    fn values_out(&self) -> Option<Slot> {
        (self.payload != Payload::None).then(|| Slot::argument(self.inputs() + usize::from(self.has_own_values())))
    }
}
