//! An operation on a device's own arrays.

use std::sync::Arc;

use super::raw_array::Storage;
use super::{Device, RawArray};
use crate::base::{Bytes, Error, Result, Shape};
use crate::engine::Play;
use crate::recording::{
    CpuArray, CpuArrays, Operand, Operation, Overlap, Recordable, Recording, Role, Setting, Slot, Trial, Usage,
    check_operands,
};
use crate::tuning::Tuning;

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
        let overlap =
            |one: usize, other: usize| if arrays[one].is(arrays[other]) { Overlap::Same } else { Overlap::Apart };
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
        let is_output = |index: &usize| operands[*index].is_output();
        // For each input, the output that it is too.
        let output_of =
            |input: usize| (0..arrays.len()).filter(is_output).find(|output| arrays[*output].is(arrays[input]));
        let mut storage = Vec::with_capacity(arrays.len());
        for (operand, array) in operands.iter().zip(arrays) {
            storage.push(array.storage(self, operand.name)?);
        }
        if is_empty(operands) {
            return Ok(());
        }
        if let Some(engine) = self.engine() {
            let in_place =
                (0..arrays.len()).any(|index| operands[index].role == Role::Input && output_of(index).is_some());
            let mut arguments = Vec::with_capacity(arrays.len());
            for ((operand, array), storage) in operands.iter().zip(arrays).zip(storage) {
                if let Storage::Gpu(buffer) = storage {
                    arguments.push((buffer, operand.usage(array.len())));
                }
            }
            return engine.work().play(self.play(operation, in_place), &arguments);
        }

        // A snapshot of an output would make it copy itself before it is written.
        let snapshot = |(index, storage)| match (output_of(index), storage) {
            (None, Storage::Cpu(bytes)) => Ok(bytes),
            (output, _) => Err(output.unwrap_or(index)),
        };
        let inputs: Vec<_> = storage.into_iter().enumerate().map(snapshot).collect();
        let mut places: Vec<_> = inputs
            .iter()
            .map(|input| input.as_ref().map_or_else(|to| CpuArray::Shared(*to), |it| CpuArray::Input(it)))
            .collect();
        let mut outputs: Vec<_> = (0..arrays.len()).filter(is_output).map(|index| (index, None)).collect();
        let mut held = 0;
        while let Some((index, guard)) = outputs
            .iter_mut()
            .filter(|(index, _)| arrays[*index].rank() > held)
            .min_by_key(|(index, _)| arrays[*index].rank())
        {
            (*guard, held) = (Some(arrays[*index].lock()), arrays[*index].rank());
        }
        for (index, guard) in &mut outputs {
            let Some(Some(Storage::Cpu(bytes))) = guard.as_deref_mut() else {
                return Err(Error::destroyed(operands[*index].name));
            };
            if Arc::get_mut(bytes).is_none() {
                *bytes = Arc::new(Bytes::copy_of::<u32>(bytes.items())?);
            }
            places[*index] = Arc::get_mut(bytes).map_or(CpuArray::Shared(*index), CpuArray::Output);
        }
        operation.on_cpu(&mut CpuArrays(places))
    }

    pub(super) fn play<'a>(&'a self, work: &'a dyn Recordable, in_place: bool) -> Play<'a> {
        Play { work, setting: Setting { tuning: self.tuning(), in_place }, distrust: self.fallback(), microseconds: 0 }
    }

    /// Queues work that only a GPU can do, and that may take `microseconds` beyond the cost that its recording states.
    pub(crate) fn queue(&self, work: &dyn Recordable, arrays: &[(&RawArray, Usage)], microseconds: u64) -> Result<()> {
        let engine = self.engine().ok_or_else(|| Error::unsupported("a compute shader needs WebGPU"))?;
        let mut arguments = Vec::with_capacity(arrays.len());
        for (array, usage) in arrays {
            arguments.push((array.on_gpu(self, "an array")?, *usage));
        }
        engine.work().play(Play { microseconds, ..self.play(work, false) }, &arguments)
    }

    pub(crate) fn copy(&self, from: &RawArray, to: &RawArray) -> Result<()> {
        let arrays = [(from, Usage { reads: true, writes: false }), (to, Usage { reads: false, writes: true })];
        self.queue(&Copying(from.shape().bytes()), &arrays, 0)
    }
}

pub(super) fn is_empty(operands: &[Operand]) -> bool {
    operands.iter().all(|operand| !operand.is_output() || operand.shape().length == 0)
}
