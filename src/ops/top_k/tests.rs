use super::*;
use crate::base::Number;
use crate::tests::*;
use crate::{HostArray, SortOptions, Task, TaskGraph, ToDevice, ToHost};

fn top(keys: Shape, k: u64, rows: u64) -> TopK {
    TopK::new(keys, k, rows, false).unwrap()
}

fn plain() -> Setting {
    Setting { tuning: plain_tuning(), in_place: false }
}

pub(crate) fn every_top_k() -> Vec<(TopK, Setting)> {
    let sizes = [(1, 8), (10, 300), (10, 1 << 22), (1024, 1 << 22), (1025, 1025), (1025, 1 << 22)];
    let calls = sizes.into_iter().flat_map(|(k, length)| {
        [1, 3].map(|rows| [Shape::of::<f32>, Shape::of::<i64>].map(|shape| top(shape(rows * length), k, rows as u64)))
    });
    calls.flatten().map(|top| (top, plain())).collect()
}

/// Words that are the ends of some type's order, or a half of one.
const AWKWARD: [u32; 8] = [0, 1, 0x7f80_0000, 0x7fff_ffff, 0x8000_0000, 0xfff0_0000, 0xff80_0001, 0xffff_ffff];

/// Holds every backend against the CPU's stable sort of each row.
fn check<K: Number + bytemuck::Pod>(devices: &[Device; 3], random: &mut Seeded, [rows, length, k]: [usize; 3]) {
    let (pattern, smallest, constant) = (random.below(5), random.coin(), random.pick(&AWKWARD));
    let mut keys = vec![K::zeroed(); rows * length];
    for (at, word) in (0..).zip(bytemuck::cast_slice_mut(&mut keys)) {
        *word = [random.word(), random.pick(&AWKWARD), constant, at, !at][pattern];
    }
    let (mut best, mut indices) = (Vec::new(), Vec::new());
    for row in keys.chunks(length) {
        let order = block_on(devices[2].argsort_wide(row, SortOptions::default().descending(!smallest))).unwrap();
        best.extend(order[..k].iter().map(|index| row[*index as usize]));
        indices.extend(&order[..k]);
    }
    for device in devices {
        let found = block_on(device.top_k(&keys, k, TopKOptions::default().rows(rows).smallest(smallest))).unwrap();
        let is_right = found.1 == indices && bytemuck::cast_slice::<K, u32>(&found.0) == bytemuck::cast_slice(&best);
        assert!(is_right, "{k} of {rows} by {length}, pattern {pattern}, {}, {device:?}", std::any::type_name::<K>());
    }
}

#[test]
fn every_method_gives_the_start_of_a_stable_sort() {
    let (devices, mut random) = (every_backend(), Seeded(1));
    let checks = [check::<f32>, check::<f64>, check::<i32>, check::<i64>, check::<u32>, check::<u64>];
    let sizes = [
        [700, 1, 1],
        [70, 7, 3],
        [3, 160, 160],
        [2, 300, 0],
        [3, 161, 1],
        [2, 2048, 256],
        [2, 2049, 256],
        [1, 16_385, 129],
        [1, 262_145, 10],
        [2, 257, 257],
        [2, 8193, 1024],
        [1, 65_537, 513],
        [1, 1025, 1025],
        [3, 3000, 1025],
        [2, 65_601, 1025],
    ];
    for sizes in sizes {
        for check in checks {
            check(&devices, &mut random, sizes);
        }
    }
}

#[test]
fn scratch_is_what_the_docs_say() {
    let share = |k, rows| {
        let keys = Shape::of::<f32>(1 << 24);
        top(keys, k, rows).record(plain()).scratch.iter().sum::<u64>() as f64 / keys.bytes() as f64
    };
    assert!(share(128, 1 << 17) == 0.0 && share(10, 64) < 0.01 && share(1024, 1) < 0.15);
    assert!(share(2048, 1) < 0.2 && share(1 << 18, 1) < 1.5 && share(1 << 16, 4) < 2.2);
    assert!(share(1 << 24, 1) < 4.5 && share(1 << 12, 1 << 12) < 7.5);
}

#[test]
fn what_is_wrong_is_named() {
    for device in every_backend() {
        let [keys, out, other] = [6, 6, 2].map(|length| device.zeros::<u32>(length).unwrap());
        for (k, rows, outputs, expected) in [
            (4, 2, (&out, &other), "k is 4; expected at most the length of a row, 3"),
            (1, 4, (&out, &other), "rows is 4; expected a divisor of keys.length, 6"),
            (1, 0, (&out, &other), "rows is 0; expected a divisor of keys.length, 6"),
            (3, 2, (&out, &other), "out.indices.length is 2; expected 6, rows times k"),
            (3, 2, (&keys, &out), "out.keys is the same array as keys; expected arrays that do not overlap"),
        ] {
            let refusal = device.top_k_into(&keys, k, outputs, TopKOptions::default().rows(rows)).unwrap_err();
            assert_eq!(refusal.to_string(), expected);
        }
    }
}

#[test]
fn it_is_a_task() {
    for device in every_backend() {
        let (scores, best, places) =
            (HostArray::from_iter([4, 9, 9, -1, -3, -2]), HostArray::zeros(4), HostArray::zeros(4));
        let graph = TaskGraph::new("search")
            .transfer_to_device(ToDevice::Every, &scores)
            .task("best", Task::top_k(&scores, 2, (&best, &places), TopKOptions::default().rows(2)))
            .transfer_to_host(ToHost::Every, &best)
            .transfer_to_host(ToHost::Every, &places);
        block_on(device.plan(&graph.snapshot()).unwrap().execute()).unwrap();
        assert_eq!((best.to_vec(), places.to_vec()), (vec![9, 9, -1, -2], vec![1, 2, 0, 2]));
    }
}
