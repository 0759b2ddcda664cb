//! A loop's arguments, and what its plan may depend on.

use crate::base::{ElementType, Shape};
use crate::device::{RawArray, RawHost};

#[derive(Clone)]
pub(crate) enum Value {
    Number(f64),
    Array(Array),
}

#[derive(Clone)]
pub(crate) enum Array {
    Host(RawHost),
    Device(RawArray),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ValueShape {
    /// Its bits, which tell -0 from 0, and let a NaN equal itself.
    Number(u64),
    /// `memory` is the first argument in the same memory, and `offset` counts from the lowest one there.
    Array { element: ElementType, length: usize, memory: usize, offset: usize },
}

impl Value {
    pub(crate) fn array(&self) -> Option<&Array> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }
}

impl Array {
    pub(super) fn shape(&self) -> Shape {
        match self {
            Self::Host(host) => host.shape,
            Self::Device(array) => array.shape(),
        }
    }

    fn byte_offset(&self) -> u64 {
        match self {
            Self::Host(host) => host.bytes().start,
            Self::Device(array) => array.byte_offset(),
        }
    }

    fn shares_memory(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Host(own), Self::Host(others)) => own.shares_memory(others),
            (Self::Device(own), Self::Device(others)) => own.shares_memory(others),
            _ => false,
        }
    }
}

pub(super) fn shapes_of(values: &[Value]) -> Vec<ValueShape> {
    let shape_of = |(index, value): (usize, &Value)| {
        let array = match value {
            Value::Number(number) => return ValueShape::Number(number.to_bits()),
            Value::Array(array) => array,
        };
        let (mut memory, mut lowest) = (index, array.byte_offset());
        for (at, other) in values.iter().enumerate().filter(|(at, _)| *at != index) {
            if let Some(other) = other.array().filter(|other| other.shares_memory(array)) {
                (memory, lowest) = (memory.min(at), lowest.min(other.byte_offset()));
            }
        }
        let Shape { element, length } = array.shape();
        ValueShape::Array { element, length, memory, offset: ((array.byte_offset() - lowest) / 4) as usize }
    };
    values.iter().enumerate().map(shape_of).collect()
}
