//! Every dispatch of a sort is recorded here, so that it can follow a count that only the GPU knows.

use super::Sort;
use crate::base::Shape;
use crate::recording::Access::{Read, Write};
use crate::recording::{Dispatch, Params, Recording, Shader, Slot, Step, params, wgsl};
use crate::tuning::Tuning;

const SIZING_THREADS: u32 = 64;
const PICK_THREADS: u32 = 256;
/// A scattered load fetches a whole line of the cache.
const COST_A_PICK: u64 = 300;

/// Chromium takes about a quarter of a millisecond to check an indirect dispatch. A wider GPU runs more idle workgroups at
/// once, and is quicker with each.
fn most_idle_groups(units: u32) -> u32 {
    units * (units / 2).max(4)
}

params! {
    struct SizingParams { length: u32, keys_a_group: u32, most_groups: u32, groups_a_piece: u32 }
}

params! {
    struct PickParams { length: u32, words: u32, by_index: bool }
}

/// A sort's recording, in the making.
pub(super) struct Steps<'a> {
    pub sort: &'a Sort,
    pub tuning: Tuning,
    pub recording: Recording,
    /// The sizes that are already worked out, by the parameters that gave them.
    sizes: Vec<(Vec<u32>, Slot)>,
}

impl<'a> Steps<'a> {
    pub(super) fn new(sort: &'a Sort, tuning: Tuning) -> Self {
        Self { sort, tuning, recording: Recording::default(), sizes: Vec::new() }
    }

    /// Scratch of a word a key.
    pub(super) fn words(&mut self) -> Slot {
        self.recording.scratch::<u32>(self.sort.length())
    }

    /// The output, or scratch in place of one that the call has no use for.
    pub(super) fn or_scratch(&mut self, output: Option<Slot>) -> Slot {
        output.unwrap_or_else(|| self.words())
    }

    /// Gives the shader its `key_count()`. With a count, a workgroup for every `keys_a_group` keys must be enough, and
    /// any more must do no harm.
    pub(super) fn dispatch(&mut self, dispatch: Dispatch, keys_a_group: u32) {
        let is_long = self.sort.is_trial || dispatch.groups > most_idle_groups(self.tuning.units);
        let counts = (self.sort.count.is_some() && is_long).then(|| self.sizes_of(&dispatch, keys_a_group));
        self.push(dispatch, counts);
    }

    /// `to[i] = from[indices[i]]` for the keys that are sorted, or with no `indices` a copy of those places.
    pub(super) fn pick(&mut self, shape: Shape, from: Slot, indices: Option<Slot>, to: Slot) {
        if indices.is_none() && self.sort.count.is_none() {
            return self.recording.copy(from, to, shape.bytes());
        }
        let length = self.sort.length();
        let dispatch = Dispatch {
            shader: Shader::new("pick", &[wgsl!("sort/pick")]).numbers(&[("THREADS", PICK_THREADS)]),
            params: PickParams { length, words: shape.element.words() as u32, by_index: indices.is_some() }.into(),
            bindings: vec![Read(from), Read(indices.unwrap_or(from)), Write(to)],
            groups: length.div_ceil(PICK_THREADS),
            cost_a_group: COST_A_PICK * u64::from(PICK_THREADS),
        };
        self.dispatch(dispatch, PICK_THREADS);
    }

    fn sizes_of(&mut self, dispatch: &Dispatch, keys_a_group: u32) -> Slot {
        let (length, most_groups, groups_a_piece) = (self.sort.length(), dispatch.groups, dispatch.indirect_piece());
        let params = Params::from(SizingParams { length, keys_a_group, most_groups, groups_a_piece });
        if let Some((_, known)) = self.sizes.iter().find(|(words, _)| *words == params.words) {
            return *known;
        }
        let sizes = self.recording.scratch::<[u32; 3]>(most_groups.div_ceil(groups_a_piece));
        self.sizes.push((params.words.clone(), sizes));
        let shader =
            Shader::new("size dispatch", &[wgsl!("sort/length/size_dispatch")]).numbers(&[("THREADS", SIZING_THREADS)]);
        self.push(Dispatch { shader, params, bindings: vec![Write(sizes)], groups: 1, cost_a_group: 1 }, None);
        sizes
    }

    fn push(&mut self, mut dispatch: Dispatch, counts: Option<Slot>) {
        dispatch.shader = if let Some(count) = self.sort.count_in() {
            dispatch.bindings.push(Read(count));
            let binding = ("COUNT_BINDING", dispatch.bindings.len() as u32);
            dispatch.shader.file(wgsl!("sort/length/counted")).numbers(&[binding])
        } else {
            dispatch.shader.file(wgsl!("sort/length/fixed"))
        };
        self.recording.steps.push(Step::Dispatch { dispatch, counts });
    }
}
