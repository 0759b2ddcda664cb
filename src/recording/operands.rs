//! What an operation declares of each array, and the one check of a call against that.

use std::ops::Range;

use crate::base::{Batch, ElementType, Error, Result, Shape};

/// Whether work depends on an array's contents, and whether it changes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Usage {
    pub reads: bool,
    pub writes: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Operand {
    /// As JavaScript writes it, such as "keys" or "out.values".
    pub name: &'static str,
    pub element: ElementType,
    pub extent: Extent,
    pub role: Role,
}

#[derive(Clone, Copy)]
pub(crate) enum Extent {
    /// The length of the input that is named.
    Like(&'static str, usize),
    /// The same, for an output of which the work may write only the start.
    AtMost(&'static str, usize),
    /// The array may be longer, and its padding is left alone.
    Matrix(Batch<()>),
    /// A length, and in words what it comes from.
    Exactly(&'static str, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Input,
    /// An input that this call has no use for.
    Unread,
    /// It may be exactly one of these inputs, and overlaps nothing else. A host call works in the first of them.
    Output {
        may_be: &'static [usize],
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overlap {
    Apart,
    Same,
    Partial,
}

impl Overlap {
    /// Of two ranges of one memory.
    pub(crate) fn of(one: Range<u64>, other: Range<u64>) -> Self {
        if one == other {
            Self::Same
        } else if one.start.max(other.start) < one.end.min(other.end) {
            Self::Partial
        } else {
            Self::Apart
        }
    }
}

impl Operand {
    pub(crate) fn input(name: &'static str, Shape { element, length }: Shape) -> Self {
        Self { name, element, extent: Extent::Like(name, length), role: Role::Input }
    }

    /// An output of the same type and length.
    pub(crate) fn output(self, name: &'static str, may_be: &'static [usize]) -> Self {
        Self { name, role: Role::Output { may_be }, ..self }
    }

    /// For an operand that cannot be 64-bit. Its check then refuses an array that is, and asks for the 32-bit kind.
    pub(crate) fn narrow(self) -> Self {
        use ElementType::{F32, F64, I32, I64, U32, U64};
        let element = match self.element {
            F32 | F64 => F32,
            U32 | U64 => U32,
            I32 | I64 => I32,
        };
        Self { element, ..self }
    }

    pub(crate) fn is_output(&self) -> bool {
        matches!(self.role, Role::Output { .. })
    }

    pub(crate) fn keeps_its_end(&self) -> bool {
        matches!(self.extent, Extent::AtMost(..))
    }

    /// The input that an output takes the place of.
    pub(crate) fn own_input(&self) -> Option<usize> {
        if let Role::Output { may_be } = self.role { may_be.first().copied() } else { None }
    }

    pub(crate) fn matrix(&self) -> Option<Batch<()>> {
        if let Extent::Matrix(matrix) = self.extent { Some(matrix) } else { None }
    }

    fn span(&self) -> u64 {
        match self.extent {
            Extent::Like(_, length) | Extent::AtMost(_, length) => length as u64,
            Extent::Matrix(matrix) => matrix.span(),
            Extent::Exactly(_, length) => length as u64,
        }
    }

    /// The least array that will do, once the operand is checked.
    pub(crate) fn shape(&self) -> Shape {
        Shape { element: self.element, length: self.span() as usize }
    }

    /// What is left of an output's old contents counts as read.
    pub(crate) fn usage(&self, length: usize) -> Usage {
        let is_partial = self.matrix().is_some_and(|matrix| matrix.rows() * matrix.first.cols != length);
        Usage {
            reads: self.role == Role::Input || (self.is_output() && (is_partial || self.keeps_its_end())),
            writes: self.is_output(),
        }
    }

    fn check(&self, given: Shape) -> Result<()> {
        let name = self.name;
        if given.element != self.element {
            let data = if self.matrix().is_some() { ".data" } else { "" };
            let found = format_args!("of type {}", given.element.class());
            return Err(Error::invalid(format_args!("{name}{data}"), found, self.element.class()));
        }
        match self.extent {
            Extent::Matrix(matrix) => matrix.check(name, given.length),
            Extent::Like(_, length) | Extent::AtMost(_, length) if length == given.length => Ok(()),
            Extent::Like(other, length) | Extent::AtMost(other, length) => {
                let expected = format_args!("{length}, the same as {other}.length");
                Err(Error::invalid(format_args!("{name}.length"), given.length, expected))
            }
            Extent::Exactly(_, length) if length == given.length => Ok(()),
            Extent::Exactly(why, length) => {
                Err(Error::invalid(format_args!("{name}.length"), given.length, format_args!("{length}, {why}")))
            }
        }
    }
}

/// `given` has no shape for an output that is yet to be allocated.
pub(crate) fn check_operands(
    operands: &[Operand],
    given: &dyn Fn(usize) -> Option<Shape>,
    overlap: &dyn Fn(usize, usize) -> Overlap,
    max_elements: usize,
) -> Result<()> {
    for (index, operand) in operands.iter().enumerate() {
        let shape = given(index);
        shape.map_or(Ok(()), |shape| operand.check(shape))?;
        let most = (max_elements / operand.element.words()) as u64;
        Error::check_limit(format_args!("the length of {}", operand.name), operand.span(), most)?;
        let Role::Output { may_be } = operand.role else { continue };
        if shape.is_none() || operand.span() == 0 {
            continue;
        }
        for (earlier, other) in operands[..index].iter().enumerate().filter(|(_, other)| other.role != Role::Unread) {
            let found = match overlap(index, earlier) {
                Overlap::Apart => continue,
                Overlap::Same if may_be.contains(&earlier) => continue,
                Overlap::Same => "the same array",
                Overlap::Partial => "in the same memory",
            };
            let found = format_args!("{found} as {}", other.name);
            return Err(Error::invalid(operand.name, found, "arrays that do not overlap"));
        }
    }
    Ok(())
}
