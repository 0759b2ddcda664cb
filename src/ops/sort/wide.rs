//! 64-bit keys on the GPU: a stable sort by their low words, and then one by their high words.

use super::{KEYS, KeyOrder, Payload, Sort, Steps};
use crate::base::{ElementType, Shape};
use crate::recording::Access::{Read, Write};
use crate::recording::{Access, Dispatch, Recordable, Setting, Shader, Slot, params, wgsl};

const THREADS: u32 = 256;
const COST_A_KEY: u64 = 100;

/// From here the split and the join cost more than compiling two more scatters.
pub(super) const WHOLE_FROM: u32 = 1 << 21;

params! {
    struct HalvesParams { length: u32, unused: u32, unused_too: u32, order: KeyOrder }
}

/// The sort of pairs that each word takes.
pub(super) fn by_one_word(sort: &Sort) -> Sort {
    let keys = Shape::of::<u32>(sort.keys.length);
    Sort { keys, descending: false, payload: Payload::Values(ElementType::U32), ..*sort }
}

pub(super) fn record(steps: &mut Steps<'_>, in_place: bool) {
    let (sort, pairs) = (steps.sort, by_one_word(steps.sort));
    let [low, high] = [(); 2].map(|()| steps.words());
    convert(steps, "split keys", wgsl!("sort/wide/split"), vec![Read(KEYS), Write(low), Write(high)]);
    let Some(values_out) = sort.values_out() else {
        include(steps, pairs, &[low, high], &[low, high]);
        include(steps, pairs, &[high, low], &[high, low]);
        let out = Slot::argument(sort.inputs());
        return convert(steps, "join keys", wgsl!("sort/wide/join"), vec![Read(low), Read(high), Write(out)]);
    };

    let indices = if sort.has_own_values() { steps.words() } else { values_out };
    include(steps, Sort { payload: Payload::Indices, ..pairs }, &[low], &[indices]);
    steps.pick(pairs.keys, high, Some(indices), low);
    include(steps, pairs, &[low, indices], &[low, indices]);
    let Some(keys_out) = sort.keys_out() else { return };
    let keys_aside = if in_place { steps.recording.scratch::<u64>(sort.length()) } else { keys_out };
    let values_aside = if in_place { low } else { values_out };
    steps.pick(sort.keys, KEYS, Some(indices), keys_aside);
    steps.pick(pairs.keys, sort.values_in(), Some(indices), values_aside);
    if in_place {
        steps.pick(sort.keys, keys_aside, None, keys_out);
        steps.pick(pairs.keys, values_aside, None, values_out);
    }
}

fn include(steps: &mut Steps<'_>, sort: Sort, inputs: &[Slot], outputs: &[Slot]) {
    let arguments = [inputs, steps.sort.count_in().as_slice(), outputs].concat();
    steps.recording.include(sort.record(Setting { tuning: steps.tuning, in_place: inputs == outputs }), &arguments);
}

fn convert(steps: &mut Steps<'_>, name: &'static str, file: &'static str, bindings: Vec<Access>) {
    let (length, order) = (steps.sort.length(), steps.sort.order());
    let files = [file, wgsl!("sort/wide/params"), wgsl!("sort/wide/order"), wgsl!("sort/key_order")];
    let dispatch = Dispatch {
        shader: Shader::new(name, &files).numbers(&[("THREADS", THREADS)]),
        params: HalvesParams { length, unused: 0, unused_too: 0, order }.into(),
        bindings,
        groups: length.div_ceil(THREADS),
        cost_a_group: COST_A_KEY * u64::from(THREADS),
    };
    steps.dispatch(dispatch, THREADS);
}
