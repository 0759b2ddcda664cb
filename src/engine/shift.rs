//! A copy by a shader, which needs no usage but `STORAGE`.

use crate::base::{Result, Shape};
use crate::recording::Access::{Read, Write};
use crate::recording::{
    CpuArrays, Dispatch, Operand, Operation, Recordable, Recording, Setting, Shader, Slot, Trial, params, scrambled,
    wgsl,
};
use crate::tuning::Tuning;

const THREADS: u32 = 256;
const COST_A_WORD: u64 = 40;

params! {
    struct ShiftParams { source_start: u32, destination_start: u32, count: u32 }
}

/// In words.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shift {
    pub starts: [u32; 2],
    pub count: u32,
}

impl Operation for Shift {
    fn operands(&self) -> Vec<Operand> {
        let [source, destination] =
            self.starts.map(|start| Operand::input("source", Shape::of::<u32>((start + self.count) as usize)));
        vec![source, destination.output("destination", &[])]
    }

    fn on_cpu(&self, arrays: &mut CpuArrays<'_>) -> Result<()> {
        let ([from, to], source) =
            (self.starts.map(|start| start as usize), arrays.apart::<u32>(0).unwrap_or_default());
        arrays.output(1)[to..].copy_from_slice(&source[from..]);
        Ok(())
    }
}

impl Recordable for Shift {
    fn record(&self, _: Setting) -> Recording {
        let (mut recording, Self { starts: [source_start, destination_start], count }) = (Recording::default(), *self);
        recording.dispatch(Dispatch {
            shader: Shader::new("shift", &[wgsl!("shift/shift")]).numbers(&[("THREADS", THREADS)]),
            params: ShiftParams { source_start, destination_start, count }.into(),
            bindings: vec![Read(Slot::argument(0)), Write(Slot::argument(1))],
            groups: count.div_ceil(THREADS),
            cost_a_group: COST_A_WORD * u64::from(THREADS),
        });
        recording
    }

    fn trial(&self, _: Tuning) -> Option<Trial> {
        let small = Box::new(Self { starts: [5, 3], count: THREADS + 77 });
        Some(Trial { name: "shift", small, word: scrambled, is_tuned: false })
    }
}
