//! Known answers, because drivers miscompile.

use super::{CpuArray, CpuArrays, Operation, Recording, Setting, Slot};
use crate::base::{Bytes, Result};

/// Small work that is held against its CPU form, bit for bit.
pub(crate) struct Trial {
    /// What a failure calls the kernel.
    pub name: &'static str,
    /// It keeps every option that picks a shader, or a branch in one. Calls with equal `small` share a trial.
    pub small: Box<dyn Operation>,
    /// Gives the word at each place of the inputs.
    pub word: fn(u32) -> u32,
    /// Its kernel is one of the tuning's, so the portable tuning may have another.
    pub is_tuned: bool,
}

pub(crate) struct KnownAnswer {
    pub recording: Recording,
    /// What each argument starts with.
    pub arguments: Vec<Bytes>,
    /// What the last of them, the outputs, must end with.
    pub expected: Vec<Bytes>,
}

impl Trial {
    pub(crate) fn prepare(&self, setting: Setting) -> Result<KnownAnswer> {
        let (mut arguments, mut expected, mut slots) = (Vec::<Bytes>::new(), Vec::new(), Vec::new());
        let mut words = (0..).map(self.word);
        for (index, operand) in self.small.operands().into_iter().enumerate() {
            let mut bytes = Bytes::zeros(operand.shape().bytes())?;
            slots.push(Slot::argument(index));
            if let Some(input) = operand.own_input().filter(|_| setting.in_place) {
                slots[input] = slots[index];
                bytes.items_mut::<u32>().copy_from_slice(arguments[input].items());
            } else {
                bytes.items_mut().iter_mut().zip(&mut words).for_each(|(cell, word)| *cell = word);
            }
            if operand.is_output() {
                expected.push(Bytes::copy_of::<u32>(bytes.items())?);
            }
            arguments.push(bytes);
        }
        let inputs = arguments[..arguments.len() - expected.len()].iter().map(|bytes| CpuArray::Input(bytes.items()));
        self.small.on_cpu(&mut CpuArrays(inputs.chain(expected.iter_mut().map(CpuArray::Output)).collect()))?;
        let mut recording = Recording::default();
        recording.include(self.small.record(setting), &slots);
        Ok(KnownAnswer { recording, arguments, expected })
    }
}

/// Scattered bits that are the same on every run.
pub(crate) fn scrambled(index: u32) -> u32 {
    let mixed = (index ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b1);
    (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b).rotate_left(11)
}
