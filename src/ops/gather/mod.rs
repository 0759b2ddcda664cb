//! Elements by their indices.

mod api;
#[cfg(library_js)]
pub(super) mod js;
#[cfg(test)]
pub(super) mod tests;

use crate::base::{ElementType, Result, Shape};
use crate::recording::Access::{Read, Write};
use crate::recording::{
    CpuArrays, Dispatch, Operand, Operation, Recordable, Recording, Setting, Shader, Slot, Trial, params, scrambled,
    wgsl,
};
use crate::tuning::Tuning;

const THREADS: u32 = 256;
const EACH: u32 = 4;
/// A scattered load fetches a whole line of the cache.
const COST_AN_ELEMENT: u64 = 300;

params! {
    struct GatherParams { data_length: u32, count: u32 }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gather {
    pub data: Shape,
    pub count: usize,
}

impl Operation for Gather {
    fn operands(&self) -> Vec<Operand> {
        let indices = Operand::input("indices", Shape { element: ElementType::U32, length: self.count });
        vec![
            Operand::input("data", self.data),
            indices,
            Operand { element: self.data.element, ..indices.output("out", &[]) },
        ]
    }

    fn on_cpu(&self, arrays: &mut CpuArrays<'_>) -> Result<()> {
        if self.data.element.is_wide() {
            gather::<u64>(arrays);
        } else {
            gather::<u32>(arrays);
        }
        Ok(())
    }
}

fn gather<T: bytemuck::Pod>(arrays: &mut CpuArrays<'_>) {
    let (data, indices) = (arrays.apart::<T>(0).unwrap_or_default(), arrays.apart::<u32>(1).unwrap_or_default());
    for (out, &index) in arrays.output(2).iter_mut().zip(indices) {
        *out = data.get(index as usize).copied().unwrap_or(T::zeroed());
    }
}

impl Recordable for Gather {
    fn record(&self, _: Setting) -> Recording {
        let (mut recording, count) = (Recording::default(), self.count as u32);
        let item = if self.data.element.is_wide() { wgsl!("gather/wide") } else { wgsl!("gather/narrow") };
        recording.dispatch(Dispatch {
            shader: Shader::new("gather", &[wgsl!("gather/gather"), item])
                .numbers(&[("THREADS", THREADS), ("EACH", EACH)]),
            params: GatherParams { data_length: self.data.length as u32, count }.into(),
            bindings: vec![Read(Slot::argument(0)), Read(Slot::argument(1)), Write(Slot::argument(2))],
            groups: count.div_ceil(THREADS * EACH),
            cost_a_group: COST_AN_ELEMENT * u64::from(THREADS * EACH),
        });
        recording
    }

    /// Whole workgroups and a partial one, with some indices past the end.
    fn trial(&self, _: Tuning) -> Option<Trial> {
        let small = Self { data: Shape { length: 1001, ..self.data }, count: 2 * (THREADS * EACH) as usize + 77 };
        let word = |at| if at % 5 == 0 { scrambled(at) } else { scrambled(at) % 1100 };
        Some(Trial { name: "gather", small: Box::new(small), word, is_tuned: false })
    }
}
