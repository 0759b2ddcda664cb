use std::sync::Arc;

use super::{BufferKind, BufferSlot, CustomShader, Params, Shader};
use crate::base::limits::MAX_GROUPS_A_DISPATCH;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Memory {
    /// One of the arrays that the caller passes.
    Argument(usize),
    /// Memory that lasts for one playing, and starts with anything in it.
    Scratch(usize),
}

/// A buffer, or a range of its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub memory: Memory,
    pub offset: u64,
    /// With none it runs to the buffer's end, which may lie past the array's.
    pub bytes: Option<u64>,
}

impl Slot {
    pub(crate) const fn argument(index: usize) -> Self {
        Self { memory: Memory::Argument(index), offset: 0, bytes: None }
    }

    /// A range of this. To be bound it must start at a multiple of 256.
    pub(crate) fn range(self, offset: u64, bytes: u64) -> Self {
        Self { offset: self.offset + offset, bytes: Some(bytes), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read(Slot),
    Write(Slot),
}

impl Access {
    pub(crate) fn slot(mut self) -> Slot {
        *self.slot_mut()
    }

    fn slot_mut(&mut self) -> &mut Slot {
        let (Self::Read(slot) | Self::Write(slot)) = self;
        slot
    }
}

/// A row of independent workgroups. The engine may run it in pieces: binding 0 is a uniform of `first_group`, the
/// number of the piece's first workgroup, and then `params`.
#[derive(Clone, Debug)]
pub(crate) struct Dispatch<Code = Shader> {
    pub shader: Code,
    pub params: Params,
    /// From binding 1.
    pub bindings: Vec<Access>,
    pub groups: u32,
    /// About how long one workgroup takes, counted in the multiply-adds that the tuned product does in that time.
    pub cost_a_group: u64,
}

impl<Code> Dispatch<Code> {
    /// How many workgroups run at a time where the GPU counts them. That cannot follow the speed that is measured, so
    /// it is what a weak phone does in a fifth of a second.
    pub(crate) fn indirect_piece(&self) -> u32 {
        ((1 << 31) / self.cost_a_group.max(1)).clamp(1, MAX_GROUPS_A_DISPATCH.into()) as u32
    }

    #[cfg(library_js)]
    pub(crate) fn with_shader<Other>(self, shader: Other) -> Dispatch<Other> {
        let Self { params, bindings, groups, cost_a_group, .. } = self;
        Dispatch { shader, params, bindings, groups, cost_a_group }
    }

    /// What its shader declares.
    pub(crate) fn slots(&self) -> Vec<BufferSlot> {
        let mut slots = vec![BufferSlot { group: 0, binding: 0, kind: BufferKind::Uniform }];
        for (binding, access) in (1..).zip(&self.bindings) {
            let kind = if let Access::Write(_) = access { BufferKind::Writable } else { BufferKind::ReadOnly };
            slots.push(BufferSlot { group: 0, binding, kind });
        }
        slots
    }
}

/// Copies bytes, or with no `from` clears them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub from: Option<Slot>,
    pub to: Slot,
    pub bytes: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Transfer(Transfer),
    /// With `counts`, the GPU reads three counts of workgroups there for each [`Dispatch::indirect_piece`] of `groups`,
    /// which is then their bound.
    Dispatch {
        dispatch: Dispatch,
        counts: Option<Slot>,
    },
    /// A dispatch of a shader that the compiler wrote for a plain loop.
    #[cfg(library_js)]
    Generated(Dispatch<Arc<CustomShader>>),
    /// A user's shader, with an array for each of its slots. Its workgroups know their places, so it is never cut.
    Custom {
        shader: Arc<CustomShader>,
        arrays: Vec<Slot>,
        groups: [u32; 3],
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Recording {
    /// The size of each scratch buffer, in bytes.
    pub scratch: Vec<u64>,
    pub steps: Vec<Step>,
}

impl Recording {
    /// Scratch for `count` of `T`.
    pub(crate) fn scratch<T>(&mut self, count: u32) -> Slot {
        self.scratch.push(size_of::<T>() as u64 * u64::from(count));
        Slot { memory: Memory::Scratch(self.scratch.len() - 1), offset: 0, bytes: None }
    }

    pub(crate) fn clear(&mut self, to: Slot, bytes: u64) {
        self.steps.push(Step::Transfer(Transfer { from: None, to, bytes }));
    }

    pub(crate) fn copy(&mut self, from: Slot, to: Slot, bytes: u64) {
        self.steps.push(Step::Transfer(Transfer { from: Some(from), to, bytes }));
    }

    pub(crate) fn dispatch(&mut self, dispatch: Dispatch) {
        self.steps.push(Step::Dispatch { dispatch, counts: None });
    }

    /// Adds the steps of `other`, with these slots for its arguments and scratch of its own.
    pub(crate) fn include(&mut self, mut other: Self, arguments: &[Slot]) {
        let first_scratch = self.scratch.len();
        let place = |slot: &mut Slot| match slot.memory {
            Memory::Scratch(index) => slot.memory = Memory::Scratch(first_scratch + index),
            Memory::Argument(index) => {
                let Slot { memory, offset, bytes } = arguments[index];
                let rest = bytes.map(|bytes| bytes - slot.offset);
                *slot = Slot { memory, offset: offset + slot.offset, bytes: slot.bytes.or(rest) };
            }
        };
        for step in &mut other.steps {
            match step {
                Step::Transfer(Transfer { from, to, .. }) => from.iter_mut().chain([to]).for_each(place),
                Step::Dispatch { dispatch, counts } => {
                    dispatch.bindings.iter_mut().map(Access::slot_mut).chain(counts).for_each(place);
                }
                #[cfg(library_js)]
                Step::Generated(dispatch) => dispatch.bindings.iter_mut().map(Access::slot_mut).for_each(place),
                Step::Custom { arrays, .. } => arrays.iter_mut().for_each(place),
            }
        }
        self.scratch.append(&mut other.scratch);
        self.steps.append(&mut other.steps);
    }

    #[cfg(test)]
    pub(crate) fn dispatches(&self) -> impl Iterator<Item = &Dispatch> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Dispatch { dispatch, .. } = step { Some(dispatch) } else { None })
    }
}
