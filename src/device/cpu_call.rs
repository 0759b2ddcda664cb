//! An operation on the arrays of a CPU device.

use std::sync::Arc;

use super::RawArray;
use super::call::output_of;
use super::raw_array::{Storage, unshared};
use crate::base::{Bytes, Error, HostSource, Result};
use crate::recording::{CpuArray, CpuArrays, Operand, Operation};

enum Place {
    /// With the operand's first word.
    Input(Arc<Bytes>, usize),
    /// An output that is a part of its array, and is written back at the end.
    Copy(Bytes),
    /// An output that is a whole array, or an input that is this output too.
    Output(usize),
}

/// Takes the storage of each array.
pub(super) fn perform(
    operation: &dyn Operation,
    operands: &[Operand],
    arrays: &[&RawArray],
    storage: Vec<Storage>,
) -> Result<()> {
    let mut places = Vec::with_capacity(arrays.len());
    for (index, (array, storage)) in arrays.iter().zip(storage).enumerate() {
        let Storage::Cpu(bytes) = storage else { unreachable!("only a kernel has other arrays") };
        let (words, is_output) = (array.words(), operands[index].is_output());
        let copy = || Bytes::copy_of::<u32>(&bytes.items()[words.clone()]);
        // A snapshot of an output would make it copy itself before it is written.
        places.push(match output_of(operands, arrays, index) {
            _ if is_output && array.is_part() => Place::Copy(copy()?),
            Some(output) => Place::Output(if is_output { index } else { output }),
            // A graph may view 32-bit numbers as 64-bit ones.
            None if !words.start.is_multiple_of(array.shape().element.words()) => Place::Input(Arc::new(copy()?), 0),
            None => Place::Input(bytes, words.start),
        });
    }
    compute(operation, operands, arrays, &mut places)?;
    // Only the copies outlive this, so no snapshot makes a whole array copy itself.
    places.iter_mut().filter(|place| matches!(place, Place::Input(..))).for_each(|place| *place = Place::Output(0));
    for (array, place) in arrays.iter().zip(places) {
        if let Place::Copy(bytes) = place {
            array.write(&HostSource::Slice(bytes.items()))?;
        }
    }
    Ok(())
}

fn compute(operation: &dyn Operation, operands: &[Operand], arrays: &[&RawArray], places: &mut [Place]) -> Result<()> {
    let is_whole_output = |index: &usize| matches!(places[*index], Place::Output(own) if own == *index);
    let mut outputs: Vec<_> = (0..arrays.len()).filter(is_whole_output).map(|index| (index, None)).collect();
    let mut held = 0;
    while let Some((index, guard)) = outputs
        .iter_mut()
        .filter(|(index, _)| arrays[*index].rank() > held)
        .min_by_key(|(index, _)| arrays[*index].rank())
    {
        (*guard, held) = (Some(arrays[*index].lock()), arrays[*index].rank());
    }
    let mut given = Vec::with_capacity(arrays.len());
    for (array, place) in arrays.iter().zip(places) {
        given.push(match place {
            Place::Input(bytes, start) => CpuArray::Input(&bytes.items()[*start..][..array.shape().words()]),
            Place::Copy(bytes) => CpuArray::Output(bytes),
            Place::Output(output) => CpuArray::Shared(*output),
        });
    }
    for (index, guard) in &mut outputs {
        let Some(Some(Storage::Cpu(bytes))) = guard.as_deref_mut() else {
            return Err(Error::destroyed(operands[*index].name));
        };
        given[*index] = CpuArray::Output(unshared(bytes)?);
    }
    operation.on_cpu(&mut CpuArrays(given))
}
