//! An operation on a device's own arrays.

use std::sync::Arc;

use wgpu::BufferUsages;

use super::raw_array::Storage;
use super::{Device, RawArray, cpu_call};
use crate::base::{Error, Result, Shape};
use crate::engine::{Engine, GpuArray, Play};
use crate::recording::{
    Operand, Operation, Overlap, Recordable, Recording, Role, Setting, Slot, Trial, Usage, check_operands,
};
use crate::tuning::Tuning;

type Arguments = Vec<(GpuArray, Usage)>;

/// Copies one array into another of the same size.
#[derive(Clone, PartialEq)]
struct Copying(u64);

impl Recordable for Copying {
    fn record(&self, _: Setting) -> Recording {
        let mut recording = Recording::default();
        recording.copy(Slot::argument(0), Slot::argument(1), self.0);
        recording
    }

    fn trial(&self, _: Tuning) -> Option<Trial> {
        None
    }
}

impl Device {
    /// Checks the call, and queues it. There is an array for each operand.
    pub(crate) fn call(&self, operation: &dyn Operation, arrays: &[&RawArray]) -> Result<()> {
        let operands = operation.operands();
        let overlap = |one: usize, other: usize| arrays[one].overlap(arrays[other]);
        self.check_call(&operands, &|index| Some(arrays[index].shape()), &overlap)?;
        self.perform(operation, &operands, arrays)
    }

    pub(crate) fn check_call(
        &self,
        operands: &[Operand],
        given: &dyn Fn(usize) -> Option<Shape>,
        overlap: &dyn Fn(usize, usize) -> Overlap,
    ) -> Result<()> {
        self.check_open()?;
        check_operands(operands, given, overlap, self.info().max_elements)
    }

    /// Queues a call that has been checked.
    pub(crate) fn perform(&self, operation: &dyn Operation, operands: &[Operand], arrays: &[&RawArray]) -> Result<()> {
        let mut storage = Vec::with_capacity(arrays.len());
        for (operand, array) in operands.iter().zip(arrays) {
            storage.push(self.storage_of(operand, array)?);
        }
        if is_empty(operands) {
            return Ok(());
        }
        let Some(engine) = self.engine() else { return cpu_call::perform(operation, operands, arrays, storage) };
        let in_place = (0..arrays.len())
            .any(|index| operands[index].role == Role::Input && output_of(operands, arrays, index).is_some());
        let mut arguments = Vec::with_capacity(arrays.len());
        for ((operand, array), storage) in operands.iter().zip(arrays).zip(storage) {
            if let Storage::Gpu(whole) = storage {
                // A matrix may use far less than its array.
                let used = operand.shape().bytes().min(array.shape().bytes());
                arguments.push((array.within(whole).part(0, used), operand.usage(array.len())));
            }
        }
        engine.work().play(self.play(operation, in_place), &arguments)
    }

    /// Checks that the array can be this operand.
    pub(crate) fn storage_of(&self, operand: &Operand, array: &RawArray) -> Result<Storage> {
        let usage = if operand.role == Role::Unread { BufferUsages::empty() } else { BufferUsages::STORAGE };
        array.storage_for(self, operand.name, usage)
    }

    pub(super) fn play<'a>(&'a self, work: &'a dyn Recordable, in_place: bool) -> Play<'a> {
        Play { work, setting: Setting { tuning: self.tuning(), in_place }, distrust: self.fallback(), microseconds: 0 }
    }

    /// Queues work that only a GPU can do, and that may take `microseconds` beyond the cost that its recording states.
    pub(crate) fn queue(&self, work: &dyn Recordable, arrays: &[(&RawArray, Usage)], microseconds: u64) -> Result<()> {
        let (engine, arguments) = self.on_gpu(arrays)?;
        engine.work().play(Play { microseconds, ..self.play(work, false) }, &arguments)
    }

    /// The same for work that may find one of the `faults`, and whose first array is its status.
    #[cfg(library_js)]
    pub(crate) fn queue_checked(
        &self,
        work: &dyn Recordable,
        arrays: &[(&RawArray, Usage)],
        faults: &Arc<crate::recording::Faults>,
    ) -> Result<()> {
        let (engine, arguments) = self.on_gpu(arrays)?;
        engine.work().play_checked(self.play(work, false), &arguments, faults)
    }

    fn on_gpu(&self, arrays: &[(&RawArray, Usage)]) -> Result<(&Arc<Engine>, Arguments)> {
        let engine = self.engine().ok_or_else(|| Error::unsupported("a compute shader needs WebGPU"))?;
        let mut arguments = Vec::with_capacity(arrays.len());
        for (array, usage) in arrays {
            arguments.push((array.on_gpu(self, "an array")?, *usage));
        }
        Ok((engine, arguments))
    }

    pub(crate) fn copy(&self, from: &RawArray, to: &RawArray) -> Result<()> {
        let arrays = [(from, Usage { reads: true, writes: false }), (to, Usage { reads: false, writes: true })];
        self.queue(&Copying(from.shape().bytes()), &arrays, 0)
    }
}

/// The output that is the same array as the operand at `index`.
pub(super) fn output_of(operands: &[Operand], arrays: &[&RawArray], index: usize) -> Option<usize> {
    (0..arrays.len()).find(|output| operands[*output].is_output() && arrays[*output].is(arrays[index]))
}

pub(super) fn is_empty(operands: &[Operand]) -> bool {
    operands.iter().all(|operand| !operand.is_output() || operand.shape().length == 0)
}
