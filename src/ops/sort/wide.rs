//! 64-bit keys on the GPU: a stable sort by their low words, and then one by their high words.

use super::{KEYS, Payload, Sort};
use crate::base::{ElementType, Shape};
use crate::ops::gather::Gather;
use crate::recording::Access::{Read, Write};
use crate::recording::{Dispatch, Recordable, Recording, Setting, Shader, Slot, params, wgsl};

const THREADS: u32 = 256;
const COST_A_KEY: u64 = 100;

params! {
    struct HalvesParams { length: u32, is_float: bool, is_signed: bool, descending: bool }
}

/// The sort of pairs that each word takes.
pub(super) fn by_one_word(sort: &Sort) -> Sort {
    let keys = Shape::of::<u32>(sort.keys.length);
    Sort { keys, descending: false, payload: Payload::Values(ElementType::U32), ..*sort }
}

pub(super) fn record(sort: &Sort, setting: Setting) -> Recording {
    let (length, order, pairs) = (sort.length(), sort.wide_order(), by_one_word(sort));
    let (is_float, is_signed, descending) = (order.is_float, order.is_signed, order.descending);
    let convert = |name, file, bindings| Dispatch {
        shader: Shader::new(name, &[file, wgsl!("sort/wide/halves")]).numbers(&[("THREADS", THREADS)]),
        params: HalvesParams { length, is_float, is_signed, descending }.into(),
        bindings,
        groups: length.div_ceil(THREADS),
        cost_a_group: COST_A_KEY * u64::from(THREADS),
    };
    let in_place = |work: &dyn Recordable| work.record(Setting { in_place: true, ..setting });
    let gather = |data| Gather { data, count: sort.keys.length }.record(setting);

    let mut recording = Recording::default();
    let [low, high] = [(); 2].map(|()| recording.scratch::<u32>(length));
    recording.dispatch(convert("split keys", wgsl!("sort/wide/split"), vec![Read(KEYS), Write(low), Write(high)]));
    if sort.payload == Payload::None {
        recording.include(in_place(&pairs), &[low, high, low, high]);
        recording.include(in_place(&pairs), &[high, low, high, low]);
        let bindings = vec![Read(low), Read(high), Write(Slot::argument(1))];
        recording.dispatch(convert("join keys", wgsl!("sort/wide/join"), bindings));
        return recording;
    }

    let indices = if sort.has_own_values() { recording.scratch::<u32>(length) } else { sort.values_out() };
    recording.include(Sort { payload: Payload::Indices, ..pairs }.record(setting), &[low, indices]);
    recording.include(gather(pairs.keys), &[high, indices, low]);
    recording.include(in_place(&pairs), &[low, indices, low, indices]);
    if sort.has_own_values() {
        // Through scratch, as an output may be its input.
        let keys = recording.scratch::<u64>(length);
        for (shape, input, aside, output) in
            [(sort.keys, KEYS, keys, Slot::argument(2)), (pairs.keys, sort.values_in(), low, sort.values_out())]
        {
            recording.include(gather(shape), &[input, indices, aside]);
            recording.copy(aside, output, shape.bytes());
        }
    }
    recording
}
