//! Plain data that says what the GPU is to do. Operations write recordings, and the engine plays them.

use crate::shader::Shader;

/// Work that can be planned. Equal operations give equal recordings, so the engine plans each once.
pub(crate) trait Operation: Copy + PartialEq + Send + 'static {
    fn record(&self) -> Recording;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    /// One of the arrays that the caller passes.
    Argument(usize),
    /// Memory that lasts for one playing, and starts with anything in it.
    Scratch(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read(Slot),
    Write(Slot),
}

impl Access {
    pub(crate) fn slot(self) -> Slot {
        let (Self::Read(slot) | Self::Write(slot)) = self;
        slot
    }

    pub(crate) fn writes(self) -> bool {
        matches!(self, Self::Write(_))
    }
}

/// A row of independent workgroups. The engine may run it in pieces: binding 0 is a uniform of `first_group`, the
/// number of the piece's first workgroup, and then `params`.
#[derive(Clone, Debug)]
pub(crate) struct Dispatch {
    pub shader: Shader,
    pub params: Vec<u32>,
    /// From binding 1.
    pub bindings: Vec<Access>,
    pub groups: u32,
    /// About how long one workgroup takes, counted in the multiply-adds that the tuned product does in that time.
    pub cost_a_group: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Step<D = Dispatch> {
    Clear { slot: Slot, words: u32 },
    Copy { from: Slot, to: Slot, words: u32 },
    Dispatch(D),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Recording {
    /// The size of each scratch buffer, in words.
    pub scratch: Vec<u32>,
    pub steps: Vec<Step>,
}

impl Recording {
    pub(crate) fn scratch(&mut self, words: u32) -> Slot {
        self.scratch.push(words);
        Slot::Scratch(self.scratch.len() - 1)
    }

    pub(crate) fn copy_to_scratch(&mut self, from: Slot, words: u32) -> Slot {
        let to = self.scratch(words);
        self.steps.push(Step::Copy { from, to, words });
        to
    }

    pub(crate) fn dispatch(&mut self, dispatch: Dispatch) {
        self.steps.push(Step::Dispatch(dispatch));
    }

    #[cfg(test)]
    pub(crate) fn dispatches(&self) -> impl Iterator<Item = &Dispatch> {
        self.steps.iter().filter_map(|step| if let Step::Dispatch(dispatch) = step { Some(dispatch) } else { None })
    }
}
