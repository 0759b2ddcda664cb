//! The one description of an operation, from which come its checks, its calls on either backend, and its task.

use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use bytemuck::Pod;

use super::{Operand, Recording, Trial};
use crate::base::{Bytes, Result};
use crate::tuning::Tuning;

/// What a recording depends on, apart from the work itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setting {
    pub tuning: Tuning,
    /// An output is also an input.
    pub in_place: bool,
}

/// Equal work in equal settings gives equal recordings, so the engine records each once.
pub(crate) trait Recordable: Key {
    fn record(&self, setting: Setting) -> Recording;

    /// None only where the recording runs no built-in shader that computes.
    fn trial(&self, tuning: Tuning) -> Option<Trial>;
}

/// A call's options and shapes, without its arrays. Its recording's arguments are its operands.
pub(crate) trait Operation: Recordable + RefUnwindSafe {
    /// The inputs, and then the outputs.
    fn operands(&self) -> Vec<Operand>;

    /// Neither this nor `record` is called where the outputs are empty.
    fn on_cpu(&self, arrays: &mut CpuArrays<'_>) -> Result<()>;

    /// The same with no padding in its outputs, if they have any.
    fn packed(&self) -> Option<Arc<dyn Operation>> {
        None
    }
}

pub(crate) trait Key: Any + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn boxed(&self) -> Box<dyn Any + Send>;
}

impl<T: Any + Clone + PartialEq + Send + Sync> Key for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn boxed(&self) -> Box<dyn Any + Send> {
        Box::new(self.clone())
    }
}

pub(crate) enum CpuArray<'a> {
    /// Aligned for its type.
    Input(&'a [u32]),
    Output(&'a mut Bytes),
    /// An input that is this output too.
    Shared(usize),
}

/// The operands of a call on the CPU, by their places.
pub(crate) struct CpuArrays<'a>(pub Vec<CpuArray<'a>>);

impl<'a> CpuArrays<'a> {
    pub(crate) fn input<T: Pod>(&self, index: usize) -> &[T] {
        match &self.0[index] {
            CpuArray::Input(words) => bytemuck::cast_slice(words),
            CpuArray::Output(bytes) => bytes.items(),
            CpuArray::Shared(output) => self.input(*output),
        }
    }

    /// An input that can be read while an output is written. None where it is the output.
    pub(crate) fn apart<T: Pod>(&self, index: usize) -> Option<&'a [T]> {
        if let CpuArray::Input(words) = self.0[index] { Some(bytemuck::cast_slice(words)) } else { None }
    }

    pub(crate) fn output<T: Pod>(&mut self, index: usize) -> &mut [T] {
        let [output] = self.outputs([index]);
        output
    }

    pub(crate) fn outputs<T: Pod, const N: usize>(&mut self, indices: [usize; N]) -> [&mut [T]; N] {
        let Ok(arrays) = self.0.get_disjoint_mut(indices) else { unreachable!("each output is named once") };
        arrays.map(|array| match array {
            CpuArray::Output(bytes) => bytes.items_mut(),
            _ => unreachable!("only an output is written"),
        })
    }
}
