//! The compiler's plan for one call, as a recording.

use std::sync::Arc;

use super::ValueShape;
use super::shaders::shader;
use crate::base::Error;
use crate::recording::{
    Access, CustomShader, Dispatch, Faults, Params, Recordable, Recording, STATUS_WORDS, Setting, Slot, Step, Trial,
    Usage,
};
use crate::tuning::Tuning;

/// Far more than any submission holds, and low enough that sums of costs fit.
const MAX_COST: u64 = 1 << 44;

/// A `LoopPlan` of www/library/loops/protocol.ts, which numbers its buffers.
pub(crate) struct Outline {
    pub usage: Vec<Usage>,
    pub scratch: Vec<u32>,
    pub shaders: Vec<String>,
    pub steps: Vec<OutlineStep>,
    pub returns: bool,
    pub faults: Vec<Error>,
}

pub(crate) enum OutlineStep {
    Clear {
        buffer: usize,
        words: u64,
    },
    /// Each end is a buffer, and a word of it.
    Copy {
        from: (usize, u64),
        to: (usize, u64),
        words: u64,
    },
    Dispatch {
        shader: usize,
        params: Vec<u32>,
        bindings: Vec<Binding>,
        groups: u32,
        cost: u64,
    },
}

pub(crate) struct Binding {
    pub buffer: usize,
    pub writes: bool,
}

/// Clones are equal, and no others.
#[derive(Clone)]
pub(crate) struct Plan(Arc<Parts>);

pub(crate) struct Parts {
    /// The arguments whose elements are used, each array once. They are the recording's, after any status.
    pub arrays: Vec<(usize, Usage)>,
    pub(super) returns: bool,
    pub(super) faults: Option<Arc<Faults>>,
    pub(super) shaders: Vec<Arc<CustomShader>>,
    recording: Recording,
}

impl Plan {
    pub(super) fn new(outline: Outline, shapes: &[ValueShape]) -> Self {
        let faults = (!outline.faults.is_empty()).then(|| Arc::new(Faults(outline.faults)));
        let arrays = used_arrays(&outline.usage, shapes);
        let mut parts =
            Parts { arrays, returns: outline.returns, faults, shaders: Vec::new(), recording: Recording::default() };
        let mut buffers = Buffers::new(&parts, shapes, &outline.scratch);
        let mut shaders = vec![None; outline.shaders.len()];
        let recording = &mut parts.recording;
        for step in outline.steps {
            match step {
                OutlineStep::Clear { words: 0, .. } | OutlineStep::Copy { words: 0, .. } => {}
                OutlineStep::Clear { buffer, words } => {
                    let slot = buffers.slot(buffer, recording);
                    recording.clear(slot, 4 * words);
                }
                OutlineStep::Copy { from, to, words } => {
                    let [from, to] =
                        [from, to].map(|(buffer, at)| buffers.slot(buffer, recording).range(4 * at, 4 * words));
                    recording.copy(from, to, 4 * words);
                }
                OutlineStep::Dispatch { shader: index, params, bindings, groups, cost } => {
                    let bind = |Binding { buffer, writes }| {
                        let slot = buffers.slot(buffer, recording);
                        if writes { Access::Write(slot) } else { Access::Read(slot) }
                    };
                    let (params, bindings) = (Params { words: params }, bindings.into_iter().map(bind).collect());
                    let dispatch =
                        Dispatch { shader: (), params, bindings, groups, cost_a_group: cost.clamp(1, MAX_COST) };
                    let code = shaders[index].get_or_insert_with(|| shader(&outline.shaders[index], dispatch.slots()));
                    recording.steps.push(Step::Generated(dispatch.with_shader(Arc::clone(code))));
                }
            }
        }
        parts.shaders = shaders.into_iter().flatten().collect();
        Self(Arc::new(parts))
    }
}

impl Parts {
    pub(super) fn steps(&self) -> usize {
        self.recording.steps.len()
    }

    pub(super) fn has_status(&self) -> bool {
        self.returns || self.faults.is_some()
    }
}

fn used_arrays(usages: &[Usage], shapes: &[ValueShape]) -> Vec<(usize, Usage)> {
    let mut arrays = Vec::<(usize, Usage)>::new();
    for (index, (usage, shape)) in usages.iter().zip(shapes).enumerate() {
        if !matches!(shape, ValueShape::Array { length: 1.., .. }) || *usage == Usage::default() {
            continue;
        }
        match arrays.iter_mut().find(|(earlier, _)| shapes[*earlier] == *shape) {
            Some((_, all)) => *all = Usage { reads: all.reads || usage.reads, writes: all.writes || usage.writes },
            None => arrays.push((index, *usage)),
        }
    }
    arrays
}

/// By their numbers. Scratch is made on first use, and also stands in for an array that is bound but not used.
struct Buffers(Vec<Result<Slot, u32>>);

impl Buffers {
    fn new(parts: &Parts, shapes: &[ValueShape], scratch: &[u32]) -> Self {
        let first = usize::from(parts.has_status());
        let argument = |shape| parts.arrays.iter().position(|(index, _)| shapes[*index] == shape);
        let arguments = shapes.iter().map(|shape| argument(*shape).map(|at| Slot::argument(first + at)).ok_or(1));
        let status = if parts.has_status() { Ok(Slot::argument(0)) } else { Err(STATUS_WORDS as u32) };
        Self(arguments.chain([status]).chain(scratch.iter().copied().map(Err)).collect())
    }

    fn slot(&mut self, buffer: usize, recording: &mut Recording) -> Slot {
        let slot = self.0[buffer].unwrap_or_else(|words| recording.scratch::<u32>(words));
        self.0[buffer] = Ok(slot);
        slot
    }
}

impl std::ops::Deref for Plan {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Recordable for Plan {
    fn record(&self, _: Setting) -> Recording {
        self.recording.clone()
    }

    fn trial(&self, _: Tuning) -> Option<Trial> {
        None
    }
}
