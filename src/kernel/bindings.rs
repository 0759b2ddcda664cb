//! The values that a user has given a kernel, and whether they fit its shader.

use super::number::decimal;
use super::output::Output;
use crate::base::{ElementType, Error, Result};
use crate::compiler::{Buffer, Interface, Named, Target};
use crate::device::{RawArray, RawHost};
use crate::recording::BufferKind;

#[derive(Clone)]
pub(crate) enum Value {
    Numbers(Vec<f64>),
    /// The kernel's own copy.
    Host(RawHost),
    /// The same, already on the GPU.
    #[cfg_attr(not(library_js), expect(dead_code, reason = "Rust's values are copies before they meet a device"))]
    Sent(RawArray),
    Array(RawArray),
    Kernel(Output),
}

#[derive(Clone)]
pub(super) struct Binding {
    pub name: String,
    pub value: Value,
    /// Tells this setting from every other.
    pub stamp: u64,
    /// Whether a shader has known the name. If so, a later shader may ignore it.
    pub was_known: bool,
}

impl Value {
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Numbers(numbers) if numbers.len() == 1 => decimal(numbers[0]),
            Self::Numbers(numbers) => format!("a list of {} numbers", numbers.len()),
            Self::Host(array) => format!("an array of {} {}", array.shape.length, array.shape.element.name()),
            Self::Sent(array) => format!("an array of {} {}", array.len(), array.shape().element.name()),
            Self::Array(array) => format!("a device array of {} {}", array.len(), array.shape().element.name()),
            Self::Kernel(_) => "a kernel".into(),
        }
    }

    pub(super) fn number(&self, name: impl std::fmt::Display) -> Result<f64> {
        match self {
            Self::Numbers(numbers) if numbers.len() == 1 => Ok(numbers[0]),
            _ => Err(Error::invalid(name, self.describe(), "a number")),
        }
    }

    /// The words for `cells` of a uniform, in their order.
    pub(super) fn cells(&self, named: &Named, cells: &[(usize, ElementType)]) -> Result<Vec<u32>> {
        let numbers = match self {
            Self::Numbers(numbers) if numbers.len() == cells.len() => numbers.clone(),
            Self::Host(array) if array.shape.length == cells.len() => {
                let words = array.with_source(&named.name, |source| source.to_vec())?;
                words.iter().map(|word| from_word(array.shape.element, *word)).collect()
            }
            _ if cells.len() == 1 => return Err(Error::invalid(named, self.describe(), "a number")),
            _ => return Err(Error::invalid(named, self.describe(), format_args!("{} numbers", cells.len()))),
        };
        numbers.into_iter().zip(cells).map(|(number, (_, element))| to_word(named, *element, number)).collect()
    }

    pub(super) fn is_resident(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Kernel(_))
    }

    pub(super) fn check(&self, interface: &Interface, target: Target) -> Result<()> {
        match target {
            Target::Storage(index) => self.check_buffer(&interface.buffers[index]),
            Target::Member(index) => {
                let member = &interface.members[index];
                let buffer = &interface.buffers[member.buffer];
                if self.is_resident() && member.cells.len() == buffer.cells.len() {
                    return self.check_buffer(buffer);
                }
                self.cells(&member.named, &buffer.cells[member.cells.clone()]).map(drop)
            }
            Target::Override(index) => {
                let constant = &interface.overrides[index];
                let number = self.number(&constant.named)?;
                if !(number as f32).is_finite() {
                    return Err(Error::invalid(&constant.named, decimal(number), "a finite number"));
                }
                to_word(&constant.named, constant.element, number).map(drop)
            }
            Target::Ignored => Ok(()),
        }
    }

    pub(super) fn check_buffer(&self, buffer: &Buffer) -> Result<()> {
        let (element, length) = match self {
            Self::Numbers(numbers) => (stored_as(buffer, numbers).map(|(element, _)| element)?, numbers.len()),
            Self::Host(array) => (array.shape.element, array.shape.length),
            Self::Sent(array) | Self::Array(array) => (array.shape().element, array.len()),
            // Its output is known only when this one runs.
            Self::Kernel(_) => return Ok(()),
        };
        let is_exact = buffer.slot.kind == BufferKind::Uniform;
        let fits = if is_exact { length == buffer.least_words } else { length >= buffer.least_words };
        if fits && buffer.element.is_none_or(|wanted| wanted == element) {
            return Ok(());
        }
        Err(Error::invalid(&buffer.named, self.describe(), expectation(buffer)))
    }
}

pub(super) fn expectation(buffer: &Buffer) -> String {
    let kind = buffer.element.map_or("numbers", ElementType::name);
    match (buffer.slot.kind, buffer.least_words) {
        (BufferKind::Uniform, words) => format!("an array of {words} {kind}, padding included"),
        (_, words) => format!("an array of {kind}, at least {words} long"),
    }
}

/// Plain numbers, in the type of the storage array that they are bound to.
pub(super) fn stored_as(buffer: &Buffer, numbers: &[f64]) -> Result<(ElementType, Vec<u32>)> {
    let mixed = || Error::invalid(&buffer.named, "plain numbers", "a typed array, as its members' types differ");
    let element = buffer.element.ok_or_else(mixed)?;
    Ok((element, numbers.iter().map(|number| to_word(&buffer.named, element, *number)).collect::<Result<_>>()?))
}

fn to_word(named: &Named, element: ElementType, number: f64) -> Result<u32> {
    let word = match element {
        ElementType::F32 => return Ok((number as f32).to_bits()),
        ElementType::I32 => number as i32 as u32,
        _ => number as u32,
    };
    if from_word(element, word) == number {
        return Ok(word);
    }
    Err(Error::invalid(named, decimal(number), format_args!("a whole number that fits {}", element.name())))
}

fn from_word(element: ElementType, word: u32) -> f64 {
    match element {
        ElementType::F32 => f32::from_bits(word).into(),
        ElementType::I32 => (word as i32).into(),
        _ => word.into(),
    }
}
