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
    /// What each argument starts with.
    pub arguments: Vec<Bytes>,
    /// What the last of them, the outputs, must end with.
    pub expected: Vec<Bytes>,
}

impl Trial {
    pub(crate) fn record(&self, setting: Setting) -> Recording {
        let operands = self.small.operands();
        let mut slots = Vec::from_iter((0..operands.len()).map(Slot::argument));
        for (index, operand) in operands.iter().enumerate().filter(|_| setting.in_place) {
            operand.own_input().inspect(|input| slots[*input] = slots[index]);
        }
        let mut recording = Recording::default();
        recording.include(self.small.record(setting), &slots);
        recording
    }

    pub(crate) fn answer(&self, setting: Setting) -> Result<KnownAnswer> {
        let (mut arguments, mut expected) = (Vec::<Bytes>::new(), Vec::new());
        let mut words = (0..).map(self.word);
        for operand in self.small.operands() {
            let mut bytes = Bytes::zeros(operand.shape().bytes())?;
            if let Some(input) = operand.own_input().filter(|_| setting.in_place) {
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
        Ok(KnownAnswer { arguments, expected })
    }
}

/// Scattered bits that are the same on every run.
pub(crate) fn scrambled(index: u32) -> u32 {
    let mixed = (index ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b1);
    (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b).rotate_left(11)
}
