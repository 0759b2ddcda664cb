//! A call's arguments, as the compiler is told of them.

use super::specialise::ArrayRef;
use super::{Held, State};
use crate::ir::{Element, Function};
use crate::kernel::Array;
use crate::op::Scalar;
use crate::refusal::{Code, Refusal, Result};
use serde::Deserialize;

#[derive(Clone, Deserialize, PartialEq)]
pub struct Shape {
    pub number: Option<String>,
    #[serde(rename = "type")]
    pub element: Option<Element>,
    #[serde(default)]
    pub length: usize,
    /// Arrays over one buffer have the same.
    #[serde(default)]
    pub memory: usize,
    #[serde(default)]
    pub offset: usize,
}

pub fn bind(function: &Function, shapes: &[Shape]) -> Result<(State, Vec<Array>)> {
    if shapes.len() < function.required {
        let (missing, needed) = (&function.parameter_names[shapes.len()], function.required);
        let reason =
            format!("`{missing}` is missing: the function takes {needed} arguments, and was given {}", shapes.len());
        return Err(Refusal::at(Code::InvalidArgument, function.line, reason));
    }
    let mut arrays = vec![Array { name: String::new(), element: Element::F32, length: 0 }; shapes.len()];
    let mut state = State::default();
    for (at, (&var, name)) in function.parameters.iter().zip(&function.parameter_names).enumerate() {
        let held = match shapes.get(at) {
            Some(shape @ Shape { element: Some(element), length, .. }) => {
                let first = shapes.iter().position(|other| other == shape && *length > 0).unwrap_or(at);
                let name =
                    if first == at { name.clone() } else { format!("{}`, also given as `{name}", arrays[first].name) };
                arrays[first] = Array { name, element: *element, length: *length };
                Held::Array(ArrayRef::Memory(first))
            }
            Some(Shape { number: Some(text), .. }) => Held::Known(text.parse().unwrap_or(f64::NAN).into()),
            _ => Held::Known(Scalar::UNDEFINED),
        };
        state.held.insert(var, held);
    }
    Ok((state, arrays))
}

/// Another argument that has some, but not just all, of this one's elements.
pub fn overlapping(shapes: &[Shape], at: usize, among: impl Fn(usize) -> bool) -> Option<usize> {
    let ours = shapes.get(at)?;
    (0..shapes.len()).filter(|&other| among(other)).find(|&other| {
        let theirs = &shapes[other];
        let end = (ours.offset.saturating_add(ours.length)).min(theirs.offset.saturating_add(theirs.length));
        theirs != ours && theirs.memory == ours.memory && ours.offset.max(theirs.offset) < end
    })
}
