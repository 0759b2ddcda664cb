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

/// What a recording asks of each argument.
#[derive(Default)]
pub(super) struct Needs(Vec<Need>);

#[derive(Clone, Copy)]
struct Need {
    usages: BufferUsages,
    /// The `bit` of each argument that shares a step with this one.
    company: u64,
}

const NO_NEED: Need = Need { usages: BufferUsages::empty(), company: 0 };

fn bit(argument: usize) -> u64 {
    1 << (argument % 64)
}

impl Needs {
    pub(super) fn of(steps: &[Step]) -> Self {
        let mut needs = Vec::new();
        for step in steps {
            let mut used = Vec::new();
            let mut note = |slot: Slot, usage| {
                if let Memory::Argument(index) = slot.memory {
                    used.push((index, usage));
                }
            };
            match step {
                Step::Transfer(transfer) => {
                    transfer.from.into_iter().for_each(|from| note(from, BufferUsages::COPY_SRC));
                    note(transfer.to, BufferUsages::COPY_DST);
                }
                Step::Dispatch { dispatch, counts } => {
                    dispatch.bindings.iter().for_each(|access| note(access.slot(), BufferUsages::STORAGE));
                    counts.iter().for_each(|counts| note(*counts, BufferUsages::INDIRECT));
                }
                #[cfg(library_js)]
                Step::Generated(dispatch) => {
                    dispatch.bindings.iter().for_each(|access| note(access.slot(), BufferUsages::STORAGE));
                }
                Step::Custom { shader, arrays, .. } => {
                    arrays.iter().zip(&shader.slots).for_each(|(array, slot)| note(*array, usage_of(slot.kind)));
                }
            }
            let company = used.iter().fold(0, |company, (index, _)| company | bit(*index));
            for (index, usage) in used {
                needs.resize(needs.len().max(index + 1), NO_NEED);
                needs[index].usages |= usage;
                needs[index].company |= company;
            }
        }
        Self(needs)
    }

    /// Of all the `arguments` that are `array`, taken together.
    fn of_array(&self, array: &GpuArray, arguments: &[(GpuArray, Usage)]) -> Use {
        let mut all = Use { first: usize::MAX, bits: 0, need: NO_NEED, usage: Usage::default() };
        for (index, (_, usage)) in arguments.iter().enumerate().filter(|(_, (other, _))| other.is(array)) {
            let need = self.0.get(index).unwrap_or(&NO_NEED);
            (all.first, all.bits) = (all.first.min(index), all.bits | bit(index));
            all.need = Need { usages: all.need.usages | need.usages, company: all.need.company | need.company };
            all.usage = Usage { reads: all.usage.reads || usage.reads, writes: all.usage.writes || usage.writes };
        }
        all
    }
}

struct Use {
    first: usize,
    bits: u64,
    need: Need,
    usage: Usage,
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
            let Use { first, need, usage, .. } = needs.of_array(array, arguments);
            if first < index || need.usages.is_empty() {
                continue;
            }
            // One step cannot write a buffer and use it otherwise, however far apart. The last output keeps it.
            let is_in_the_way = arguments.iter().any(|(other, _)| {
                other.id() == array.id() && !other.is(array) && {
                    let other = needs.of_array(other, arguments);
                    other.usage.writes && other.bits & need.company != 0 && (!usage.writes || other.first > first)
                }
            });
            let Allocation { buffer, offset, .. } = &array.allocation;
            let reach = if reads_vectors { array.bytes.max(1).next_multiple_of(16) } else { array.bytes };
            let fits = offset.is_multiple_of(BINDING_STEP) && offset + reach <= buffer.size();
            if fits && !is_in_the_way && buffer.usage().contains(need.usages) {
                continue;
            }
            let stand_in = self.borrow_scratch(array.bytes);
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
