//! Known answers, because drivers miscompile.

use super::{CpuArray, CpuArrays, Operation, Recording, Setting};
use crate::base::{Bytes, Result};

pub(crate) struct Trial {
    /// What a failure calls the kernel.
    pub name: &'static str,
    pub recording: Recording,
    /// What each argument starts with.
    pub arguments: Vec<Bytes>,
    /// What the last of them, the outputs, must end with.
    pub expected: Vec<Bytes>,
}

impl Trial {
    /// Holds `small` against its CPU form, bit for bit. `word` makes a word of the inputs from scattered bits.
    pub(crate) fn of(
        name: &'static str,
        small: &dyn Operation,
        setting: Setting,
        word: &dyn Fn(u32) -> u32,
    ) -> Result<Option<Self>> {
        let (mut arguments, mut expected, mut count) = (Vec::new(), Vec::new(), 0);
        for operand in small.operands() {
            let mut bytes = Bytes::zeros(operand.shape().bytes())?;
            for cell in bytes.items_mut() {
                count += 1;
                *cell = word(scrambled(count));
            }
            if operand.is_output() {
                expected.push(Bytes::copy_of::<u32>(bytes.items())?);
            }
            arguments.push(bytes);
        }
        let inputs = arguments[..arguments.len() - expected.len()].iter().map(CpuArray::Input);
        small.on_cpu(&mut CpuArrays(inputs.chain(expected.iter_mut().map(CpuArray::Output)).collect()))?;
        Ok(Some(Self { name, recording: small.record(Setting { in_place: false, ..setting }), arguments, expected }))
    }
}

/// Scattered bits that are the same on every run.
pub(crate) fn scrambled(index: u32) -> u32 {
    let mixed = (index ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b1);
    (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b).rotate_left(11)
}
