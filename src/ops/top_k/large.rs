//! A k that is too large for a workgroup, by way of the radix sort.

use super::small::{self, MAX_FAN_BITS, MIN_FAN_BITS};
use super::{KEYS, KeyOrder, Method, OUT_INDICES, OUT_KEYS, THREADS, TopK};
use crate::base::{ElementType, Shape};
use crate::ops::sort::{Payload, Sort};
use crate::recording::Access::{self, Read, Write};
use crate::recording::{Dispatch, Recordable, Recording, Setting, Slot, params, wgsl};
use crate::tuning::Tuning;

/// From so many keys for each winner, the level and the winners' children are at most a quarter of the row.
pub(super) const PRUNES_FROM: u32 = 1 << (2 * MIN_FAN_BITS);
const COST_A_NUMBER: u64 = 300;

params! {
    struct PlacesParams { length: u32, k: u32, fan_bits: u32, order: KeyOrder, count: u32 }
}

/// As many cells as winners' children.
fn fan_bits(top: &TopK) -> u32 {
    let [_, length, k] = top.sizes();
    ((length / k).ilog2() / 2).min(MAX_FAN_BITS)
}

fn step(top: &TopK, file: &'static str, count: u32, bindings: Vec<Access>) -> Dispatch {
    let [_, length, k] = top.sizes();
    Dispatch {
        shader: top.shader("top k's places", &[file, wgsl!("top_k/large/places")]),
        params: PlacesParams { length, k, fan_bits: fan_bits(top), order: top.order(), count }.into(),
        bindings,
        groups: count.div_ceil(THREADS),
        cost_a_group: COST_A_NUMBER * u64::from(THREADS),
    }
}

/// Sorts all rows as one list, and then parts them.
pub(super) fn sort(top: &TopK, tuning: Tuning) -> Recording {
    let (mut recording, [rows, length, k]) = (Recording::default(), top.sizes());
    // One algorithm at every length, so that one trial stands for all.
    let order = recording.scratch::<u32>(rows * length);
    let by_key = Sort::by_radix(top.keys, Payload::Indices, !top.smallest);
    recording.include(by_key.record(Setting { tuning, in_place: false }), &[KEYS, order]);
    if rows > 1 {
        let labels = recording.scratch::<u32>(rows * length);
        recording.dispatch(step(top, wgsl!("top_k/large/label_rows"), rows * length, vec![Read(order), Write(labels)]));
        let by_row = Sort::by_radix(Shape::of::<u32>(top.keys.length), Payload::Values(ElementType::U32), false);
        recording.include(by_row.record(Setting { tuning, in_place: true }), &[labels, order, labels, order]);
    }
    let bindings = vec![Read(KEYS), Read(order), Write(OUT_KEYS), Write(OUT_INDICES)];
    recording.dispatch(step(top, wgsl!("top_k/large/take_first"), rows * k, bindings));
    recording
}

/// Finds the best k cells of one level, and then the best k of their children.
pub(super) fn prune(top: &TopK, tuning: Tuning) -> Recording {
    let (mut recording, [rows, length, k], fan_bits) = (Recording::default(), top.sizes(), fan_bits(top));
    let least = |recording: &mut Recording, element, length: u32, arguments: [Slot; 3]| {
        let keys = Shape { element, length: (rows * length) as usize };
        recording.include(sort(&TopK { keys, smallest: true, method: Some(Method::Sort), ..*top }, tuning), &arguments);
    };
    let ordered = if top.keys.element.is_wide() { ElementType::U64 } else { ElementType::U32 };
    let (level, _) = small::build_tree(top, &mut recording, fan_bits, 1);
    least(&mut recording, ordered, small::level_length(length, fan_bits, 1), [level, OUT_KEYS, OUT_INDICES]);

    // In the row's order, which decides ties. The outputs serve as scratch until the end.
    let cells = recording.scratch::<u32>(rows * k);
    least(&mut recording, ElementType::U32, k, [OUT_INDICES, cells, OUT_KEYS]);
    let count = (rows * k) << fan_bits;
    let children = top.scratch_keys(&mut recording, count);
    recording.dispatch(step(
        top,
        wgsl!("top_k/large/list_children"),
        count,
        vec![Read(KEYS), Read(cells), Write(children)],
    ));
    least(&mut recording, ordered, k << fan_bits, [children, OUT_KEYS, OUT_INDICES]);

    let bindings = vec![Read(KEYS), Read(cells), Write(OUT_KEYS), Write(OUT_INDICES)];
    recording.dispatch(step(top, wgsl!("top_k/large/take_children"), rows * k, bindings));
    recording
}
