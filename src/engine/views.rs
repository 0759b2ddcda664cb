//! Lets any program work on any part of any buffer. A part is bound where it lies if WebGPU allows that. Otherwise scratch
//! stands in for it, with a copy before the program and another after.

use std::sync::Arc;

use wgpu::BufferUsages;

use super::Work;
use super::buffers::{Allocation, GpuArray};
use super::programs::{BINDING_STEP, Bound, Play};
use super::shift::Shift;
use crate::base::Result;
use crate::recording::{BufferKind, Memory, Setting, Slot, Step, Usage};

/// What a recording asks of each argument's buffer.
#[derive(Default)]
pub(super) struct Needs(Vec<BufferUsages>);

impl Needs {
    pub(super) fn of(steps: &[Step]) -> Self {
        let mut needs = Vec::new();
        let mut note = |slot: Slot, usage| {
            if let Memory::Argument(index) = slot.memory {
                needs.resize(needs.len().max(index + 1), BufferUsages::empty());
                needs[index] |= usage;
            }
        };
        for step in steps {
            match step {
                Step::Transfer(transfer) => {
                    transfer.from.into_iter().for_each(|from| note(from, BufferUsages::COPY_SRC));
                    note(transfer.to, BufferUsages::COPY_DST);
                }
                Step::Dispatch { dispatch, counts } => {
                    dispatch.bindings.iter().for_each(|access| note(access.slot(), BufferUsages::STORAGE));
                    counts.iter().for_each(|counts| note(*counts, BufferUsages::INDIRECT));
                }
                Step::Custom { shader, arrays, .. } => {
                    arrays.iter().zip(&shader.slots).for_each(|(array, slot)| note(*array, usage_of(slot.kind)));
                }
            }
        }
        Self(needs)
    }

    fn get(&self, index: usize) -> BufferUsages {
        self.0.get(index).copied().unwrap_or(BufferUsages::empty())
    }
}

pub(crate) fn usage_of(kind: BufferKind) -> BufferUsages {
    if kind == BufferKind::Uniform { BufferUsages::UNIFORM } else { BufferUsages::STORAGE }
}

/// The scratch that stands in for some of a call's arguments, and the copies to and from it.
#[derive(Default)]
pub(super) struct Detour {
    /// Each with the first argument that it stands in for.
    pub stand_ins: Vec<(usize, GpuArray)>,
    pub before: Vec<Arc<Bound>>,
    pub after: Vec<Arc<Bound>>,
}

impl Detour {
    /// What the program gets for `array`, which is one of the `arguments`.
    pub(super) fn place<'a>(&'a self, array: &'a GpuArray, arguments: &[(GpuArray, Usage)]) -> &'a Allocation {
        let stand_in = self.stand_ins.iter().find(|(index, _)| arguments[*index].0.is(array));
        &stand_in.map_or(array, |(_, stand_in)| stand_in).allocation
    }
}

impl Work<'_> {
    /// Built-in shaders may read on to the end of an array's last vector, which `reads_vectors` says.
    pub(super) fn detour(
        &mut self,
        (needs, reads_vectors): (&Needs, bool),
        setting: Setting,
        arguments: &[(GpuArray, Usage)],
    ) -> Result<Detour> {
        let mut detour = Detour::default();
        for (index, (array, _)) in arguments.iter().enumerate() {
            let (mut first, mut need, mut usage) = (index, BufferUsages::empty(), Usage::default());
            // A dispatch cannot both read and write one buffer, however far apart. The last output keeps it.
            let mut is_in_the_way = false;
            for (other_index, (other, Usage { reads, writes })) in arguments.iter().enumerate() {
                if other.is(array) {
                    (first, need) = (first.min(other_index), need | needs.get(other_index));
                    usage = Usage { reads: usage.reads || *reads, writes: usage.writes || *writes };
                }
                if other.id() == array.id() && *writes {
                    is_in_the_way = !other.is(array);
                }
            }
            let Allocation { buffer, offset, .. } = &array.allocation;
            let reach = if reads_vectors { array.bytes.max(1).next_multiple_of(16) } else { array.bytes };
            let fits = offset.is_multiple_of(BINDING_STEP) && offset + reach <= buffer.size();
            if first < index || need.is_empty() || (fits && !is_in_the_way && buffer.usage().contains(need)) {
                continue;
            }
            let stand_in = self.borrow_array(array.bytes);
            if usage.reads {
                detour.before.push(self.copying(array, &stand_in, setting)?);
            }
            if usage.writes {
                detour.after.push(self.copying(&stand_in, array, setting)?);
            }
            detour.stand_ins.push((index, stand_in));
        }
        Ok(detour)
    }

    fn copying(&mut self, from: &GpuArray, to: &GpuArray, setting: Setting) -> Result<Arc<Bound>> {
        let mut ends = [from.allocation.clone(), to.allocation.clone()];
        let can_copy =
            from.require("an array", BufferUsages::COPY_SRC).and(to.require("an array", BufferUsages::COPY_DST));
        if can_copy.is_ok() || !ends.iter().all(|end| end.buffer.usage().contains(BufferUsages::STORAGE)) {
            return can_copy.map(|()| Bound::copying(ends, from.bytes));
        }
        let starts = ends.each_mut().map(|end| {
            let skipped = end.offset % BINDING_STEP;
            end.offset -= skipped;
            skipped as u32 / 4
        });
        let (work, setting) =
            (Shift { starts, count: (from.bytes / 4) as u32 }, Setting { in_place: false, ..setting });
        let program = self.program(Play { work: &work, setting, distrust: None, microseconds: 0 })?;
        Ok(self.bound(program, &ends.each_ref()))
    }
}
