use std::cmp::Ordering;

use bytemuck::cast_slice;

use super::*;
use crate::recording::Step;
use crate::tests::*;
use crate::tuning::radix::{ARRIVAL_16_LONG, NIBBLES_9, RadixTile};
use crate::tuning::{RADIX_POLICIES, RadixPolicy};
use crate::{Backend, DeviceArray, HostArray, Number, Task, TaskGraph, ToDevice, ToHost};

/// Numbers in their order, then NaNs with a clear sign by rising bits, then the others by falling bits.
fn float_order(x: &f32, y: &f32) -> Ordering {
    let class = |number: &f32| (number.is_nan(), number.is_nan() && number.is_sign_negative());
    class(x).cmp(&class(y)).then(x.total_cmp(y))
}

fn wide_float_order(x: &f64, y: &f64) -> Ordering {
    let class = |number: &f64| (number.is_nan(), number.is_nan() && number.is_sign_negative());
    class(x).cmp(&class(y)).then(x.total_cmp(y))
}

fn keys(random: &mut Seeded, length: usize) -> Vec<u32> {
    const AWKWARD: [u32; 10] =
        [0, 1, 0x7f80_0000, 0x7f80_0001, 0x7fff_ffff, 0x8000_0000, 0x8000_0001, 0xff80_0000, 0xffc0_0000, u32::MAX];
    let (kind, constant) = (random.below(7), random.word());
    let key = |index: u32| match kind {
        0 => random.pick(&AWKWARD),
        1 => constant,
        2 => index,
        3 => !index,
        4 => random.word() & constant & 0x0f0f_0f0f,
        _ => random.word(),
    };
    (0..length as u32).map(key).collect()
}

fn check<K: Number>(device: &Device, keys: &[K], order: fn(&K, &K) -> Ordering, options: SortOptions) {
    let mut indices: Vec<u32> = (0..keys.len() as u32).collect();
    indices.sort_by(|i, j| {
        let ascending = order(&keys[*i as usize], &keys[*j as usize]);
        if options.descending { ascending.reverse() } else { ascending }
    });
    let bits = |keys: &[K]| cast_slice::<K, u32>(keys).to_vec();
    let sorted = bits(&indices.iter().map(|index| keys[*index as usize]).collect::<Vec<_>>());
    let case = format!("{} keys, {options:?}, {:?}, {device:?}", keys.len(), device.tuning());
    assert!(bits(&block_on(device.sort_wide(keys, options)).unwrap()) == sorted, "sort of {case}");
    assert!(block_on(device.argsort_wide(keys, options)).unwrap() == indices, "argsort of {case}");

    let values: Vec<u32> = (0..keys.len() as u32).map(|index| !index).collect();
    let inputs = (&device.upload_wide(keys).unwrap(), &device.upload(&values).unwrap());
    let outputs = (&device.zeros_wide(keys.len()).unwrap(), &device.zeros(keys.len()).unwrap());
    device.sort_pairs_into(inputs, outputs, options).unwrap();
    assert!(bits(&block_on(outputs.0.read()).unwrap()) == sorted, "keys of {case}");
    assert!(block_on(outputs.1.read()).unwrap().into_iter().eq(indices.iter().map(|index| !index)), "values of {case}");
    assert!(block_on(inputs.1.read()).unwrap() == values, "inputs of {case}");
    if size_of::<K>() == 8 {
        device.sort_pairs_into(inputs, inputs, options).unwrap();
        assert!(bits(&block_on(inputs.0.read()).unwrap()) == sorted, "keys in place of {case}");
        assert!(block_on(inputs.1.read()).unwrap() == block_on(outputs.1.read()).unwrap(), "values in place of {case}");
    }
}

fn check_random(device: &Device, random: &mut Seeded, length: usize, algorithm: SortAlgorithm) {
    let keys = keys(random, length);
    let options = SortOptions::default().algorithm(algorithm).descending(random.coin());
    match random.below(3) {
        0 => check(device, &keys, u32::cmp, options),
        1 => check(device, cast_slice(&keys), i32::cmp, options),
        _ => check(device, cast_slice(&keys), float_order, options),
    }
}

#[test]
fn lengths_around_every_tile_and_threshold() {
    let mut random = Seeded(1);
    for device in every_backend() {
        for edge in [1, 8, 16, 32, 256, 1024, 2048, 3584, 4096, 7168, 8192, 16_384, 32_768] {
            for algorithm in [SortAlgorithm::Auto, SortAlgorithm::Radix, SortAlgorithm::Bitonic] {
                (edge - 1..=edge + 1).for_each(|length| check_random(&device, &mut random, length, algorithm));
            }
        }
    }
}

#[test]
fn every_policy() {
    let mut random = Seeded(2);
    for radix in RADIX_POLICIES {
        let device = open(gpu().tuning(Tuning { radix, units: 1, ..plain_tuning() }));
        if device.tuning().radix != radix {
            assert_eq!(Some(device.tuning().radix), radix.stand_in);
            continue;
        }
        let tile = radix.tile.keys() as usize;
        for round in 0..12 {
            let length = if radix.name.contains("long") { 70_000 } else { [tile, 2 * tile, 9 * tile][round % 3] };
            let length = random.near(&[length]);
            check_random(&device, &mut random, length, SortAlgorithm::Radix);
        }
        // Each variant takes seconds to compile, and the other policies differ from these only in size.
        if ["arrival-14", "nibbles-13-x8"].contains(&radix.name) {
            let options = SortOptions::default().algorithm(SortAlgorithm::Radix).bits(11);
            let words: Vec<_> = (0..9 * tile).map(|_| random.word()).collect();
            let plan = Part { count: Some(5 * tile as u32 + 1), options, in_place: true };
            check_part(&device, &words, &|x, y| (x % 2048).cmp(&(y % 2048)), plan);
        }
    }
}

/// No software adapter has the memory for the tiles of `arrival-16-longer`, so these stand in for its many threads.
#[test]
fn tiles_of_more_threads_than_digits() {
    const TILE: RadixTile = RadixTile { threads: 512, keys_a_thread: 5 };
    static WIDE: RadixPolicy = RadixPolicy { long_tiles: [TILE; 2], ..ARRIVAL_16_LONG };
    let device = tuned(Tuning { radix: &WIDE, units: 1, ..plain_tuning() });
    let mut random = Seeded(8);
    let keys: Vec<u32> = (0..70_001).map(|_| random.word() & 0xff0f_00ff).collect();
    check(&device, &keys, u32::cmp, SortOptions::default());
}

/// Tiles this small make blocks of three, and a shared digit is read only in the first.
#[test]
fn digits_that_all_keys_share_or_all_but_one() {
    const TILE: RadixTile = RadixTile { threads: 256, keys_a_thread: 1 };
    static BYTES: RadixPolicy = RadixPolicy { tile: TILE, long_tiles: [TILE; 2], ..ARRIVAL_16_LONG };
    static NIBBLES: RadixPolicy = RadixPolicy { tile: TILE, long_tiles: [TILE; 2], ..NIBBLES_9 };
    let (mut random, length) = (Seeded(9), 140_001);
    for radix in [&BYTES, &NIBBLES] {
        let device = tuned(Tuning { radix, units: 1, ..plain_tuning() });
        for odd_one in [None, Some(0), Some(700), Some(length - 1)] {
            let mut keys: Vec<u32> = (0..length).map(|_| random.word() & 0x000f_00ff | 0xc530_a700).collect();
            odd_one.inspect(|&at| keys[at] ^= 0x4000_1000);
            let mut sorted = keys.clone();
            sorted.sort_unstable();
            assert!(block_on(device.sort(&keys, SortOptions::default())).unwrap() == sorted, "{odd_one:?}, {radix:?}");
            // All are negative, so as floats their order is the same downwards.
            let floats = block_on(device.sort::<f32>(cast_slice(&keys), SortOptions::default().descending(true)));
            assert!(cast_slice::<f32, u32>(&floats.unwrap()) == sorted, "floats, {odd_one:?}, {radix:?}");
        }
    }
    // What the low words share says nothing of the high words.
    let device = tuned(Tuning { radix: &BYTES, units: 1, ..plain_tuning() });
    let mut wide: Vec<u64> = (0..wide::WHOLE_FROM).map(|_| u64::from(random.word() & 0xff00_ffff) << 32 | 7).collect();
    let sorted = block_on(device.sort_wide(&wide, SortOptions::default())).unwrap();
    wide.sort_unstable();
    assert!(sorted == wide);
}

#[test]
fn the_longest_sorts_whose_scatters_count_ahead() {
    let (device, mut random) = (tuned(Tuning { units: 128, ..plain_tuning() }), Seeded(7));
    for length in [65_537, 200_001, 1 << 18] {
        check_random(&device, &mut random, length, SortAlgorithm::Auto);
    }
    // Every counter is as full as it can be.
    check(&device, &vec![u32::MAX; 1 << 18], u32::cmp, SortOptions::default());
}

#[test]
fn the_widest_merge() {
    let (device, mut random) = (tuned(Tuning { units: 128, ..plain_tuning() }), Seeded(3));
    for length in [4097, 18_000, 65_535, 65_536] {
        check_random(&device, &mut random, length, SortAlgorithm::Auto);
    }
}

/// Long enough for blocks of several tiles, a deep tree, several chunks to read, and dispatches cut into pieces.
#[test]
fn two_million_keys() {
    let mut random = Seeded(4);
    let keys: Vec<u32> = (0..2_000_003).map(|_| random.word()).collect();
    check(&open(gpu()), cast_slice(&keys), float_order, SortOptions::default());
}

/// Each word is of one of the kinds above, so keys tie in either half, in short runs and in long ones.
#[test]
fn wide_keys() {
    let mut random = Seeded(5);
    for device in every_backend() {
        for round in 0..45 {
            let length = random.near(&[1, 64, 300, 2048, 9000]);
            let (low, high) = (keys(&mut random, length), keys(&mut random, length));
            let mut bits: Vec<_> =
                low.iter().zip(high).map(|(&low, high)| u64::from(high) << 32 | u64::from(low)).collect();
            let edges = [f64::NEG_INFINITY, f64::INFINITY, -0.0, 0.0, f64::NAN, -f64::NAN].map(f64::to_bits);
            for (key, edge) in bits.iter_mut().zip(edges).take(random.pick(&[0, 6])) {
                *key = edge + random.below(2) as u64;
            }
            let algorithm = random.pick(&[SortAlgorithm::Auto, SortAlgorithm::Radix, SortAlgorithm::Bitonic]);
            let options = SortOptions::default().algorithm(algorithm).descending(random.coin());
            match round % 3 {
                0 => check(&device, &bits, u64::cmp, options),
                1 => check(&device, cast_slice(&bits), i64::cmp, options),
                _ => check(&device, cast_slice(&bits), wide_float_order, options),
            }
        }
    }
}

#[test]
fn long_wide_keys_are_sorted_whole() {
    let (device, mut random) = (open(gpu()), Seeded(8));
    let words = keys(&mut random, 40_000).into_iter().flat_map(|high| [random.word(), high]).collect::<Vec<_>>();
    let floats: Vec<f64> = bytemuck::pod_collect_to_vec(&words);
    let mut sorted = floats.clone();
    sorted[..30_001].sort_by(|x, y| wide_float_order(y, x));
    let room = [floats, vec![0.0; wide::WHOLE_FROM as usize]].concat();
    let (array, count) = (device.upload_wide(&room).unwrap(), device.upload(&[30_001]).unwrap());
    device.sort_counted_into(&array, &count, &array, SortOptions::default().descending(true)).unwrap();
    assert!(cast_slice::<f64, u64>(&block_on(array.read()).unwrap()[..40_000]) == cast_slice::<f64, u64>(&sorted));
}

#[test]
fn a_graph_sorts_and_gathers_wide_columns() {
    for device in every_backend() {
        let times = HostArray::from_wide(&[1_700_000_000_002_i64, 1_700_000_000_001, -5]);
        let (prices, order) = (HostArray::from_wide(&[0.1, 0.2, 0.3]), HostArray::zeros(3));
        let ordered = HostArray::zeros_wide(3);
        let graph = TaskGraph::new("table")
            .transfer_to_device(ToDevice::First, &times)
            .transfer_to_device(ToDevice::First, &prices)
            .task("order", Task::argsort(&times, &order, SortOptions::default()))
            .task("gather", Task::gather(&prices, &order, &ordered))
            .task("sort", Task::sort(&times, &times, SortOptions::default()))
            .transfer_to_host(ToHost::Every, &times)
            .transfer_to_host(ToHost::Every, &ordered);
        block_on(device.plan(&graph.snapshot()).unwrap().execute()).unwrap();
        assert_eq!(times.to_vec(), [-5, 1_700_000_000_001, 1_700_000_000_002]);
        assert_eq!(ordered.to_vec(), [0.3_f64, 0.2, 0.1]);
    }
}

#[test]
fn a_float_literal_still_means_f32_and_a_wide_key_counts_twice() {
    for device in every_backend() {
        assert_eq!(size_of_val(&block_on(device.sort(&[1.0], SortOptions::default())).unwrap()[0]), 4);
        assert_eq!(device.upload(&[1.0]).unwrap().raw.shape().element, ElementType::F32);
        assert_eq!(HostArray::from_iter([1.0]).raw.shape.element, ElementType::F32);
        let most = device.info().max_elements / 2;
        let refusal = device.zeros_wide::<f64>(most + 1).unwrap_err();
        assert!(matches!(refusal, crate::Error::TooLarge { limit, .. } if limit == most as u64), "{refusal}");
    }
}

pub(crate) fn every_wide_sort(length: usize) -> Vec<(Sort, Setting)> {
    let widen = |(sort, setting)| (Sort { keys: Shape::of::<f64>(length), ..sort }, setting);
    every_sort(length).into_iter().map(widen).collect()
}

#[test]
fn wide_scratch_is_as_stated() {
    for (sort, setting) in every_wide_sort(1 << 20) {
        let copies = match sort.payload {
            Payload::None => 3.0,
            Payload::Indices => 3.5,
            Payload::Values(_) => 5.0,
        };
        let bytes: u64 = sort.record(setting).scratch.into_iter().sum();
        assert!(bytes as f64 <= 1.1 * copies * sort.keys.bytes() as f64, "{bytes} bytes for {sort:?}");
    }
}

/// Sorts with a count or by the lowest bits, in every form of call, and holds the outputs whole against `order`.
fn check_part<K: Number>(device: &Device, keys: &[K], order: &dyn Fn(&K, &K) -> Ordering, plan: Part) {
    let Part { count, options, in_place } = plan;
    let mut indices: Vec<u32> = (0..count.unwrap_or(u32::MAX).min(keys.len() as u32)).collect();
    indices.sort_by(|i, j| {
        let ascending = order(&keys[*i as usize], &keys[*j as usize]);
        if options.descending { ascending.reverse() } else { ascending }
    });
    let case = format!("{} keys of {}, {plan:?}, {:?}, {device:?}", keys.len(), K::TYPE.class(), device.tuning());
    let values: Vec<u32> = (0..keys.len() as u32).map(|index| !index).collect();
    let old_keys: Vec<K> = if in_place { keys.to_vec() } else { keys.iter().rev().copied().collect() };
    let mut sorted = old_keys.clone();
    sorted.iter_mut().zip(&indices).for_each(|(key, index)| *key = keys[*index as usize]);
    let then_old = |start: Vec<u32>| [&start, &values[start.len()..]].concat();
    let has_sorted = |out: &DeviceArray<K>| cast_slice::<K, u32>(&block_on(out.read()).unwrap()) == cast_slice(&sorted);

    let count = count.map(|count| device.upload(&[count, 5]).unwrap());
    for payload in [Payload::None, Payload::Values(ElementType::U32), Payload::Indices] {
        let outputs = (&device.upload_wide(&old_keys).unwrap(), &device.upload(&values).unwrap());
        let apart = (&device.upload_wide(keys).unwrap(), &device.upload(&values).unwrap());
        let inputs = if in_place { outputs } else { apart };
        match (payload, &count) {
            (Payload::None, None) => device.sort_into(inputs.0, outputs.0, options),
            (Payload::None, Some(count)) => device.sort_counted_into(inputs.0, count, outputs.0, options),
            (Payload::Values(_), None) => device.sort_pairs_into(inputs, outputs, options),
            (Payload::Values(_), Some(count)) => device.sort_pairs_counted_into(inputs, count, outputs, options),
            (Payload::Indices, None) => device.argsort_into(inputs.0, outputs.1, options),
            (Payload::Indices, Some(count)) => device.argsort_counted_into(inputs.0, count, outputs.1, options),
        }
        .unwrap();
        assert!(payload == Payload::Indices || has_sorted(outputs.0), "keys for {payload:?} of {case}");
        let expected = then_old(match payload {
            Payload::None => Vec::new(),
            Payload::Values(_) => indices.iter().map(|index| !index).collect(),
            Payload::Indices => indices.clone(),
        });
        assert!(block_on(outputs.1.read()).unwrap() == expected, "values for {payload:?} of {case}");
    }
}

#[derive(Clone, Copy, Debug)]
struct Part {
    count: Option<u32>,
    options: SortOptions,
    in_place: bool,
}

fn check_random_part(device: &Device, random: &mut Seeded, length: usize, algorithm: SortAlgorithm) {
    let counts = [0, 1, random.below(length), random.below(length), random.near(&[2048, 4096]), length - 1, length];
    let count = if random.below(8) == 0 { u32::MAX } else { random.pick(&counts) as u32 };
    let options = SortOptions::default().algorithm(algorithm).descending(random.coin());
    let plan = Part { count: Some(count), options, in_place: random.coin() };
    let (words, bits) = (keys(random, 2 * length), 1 + random.below(32) as u32);
    let by_bits = |x: &u32, y: &u32| (x << (32 - bits)).cmp(&(y << (32 - bits)));
    let (narrow, options) = (&words[..length], options.bits(bits));
    match random.below(4) {
        0 => check_part(device, narrow, &by_bits, Part { options, ..plan }),
        1 => check_part(device, narrow, &by_bits, Part { options, count: None, ..plan }),
        2 => check_part(device, cast_slice(narrow), &float_order, plan),
        _ => check_part(device, &bytemuck::pod_collect_to_vec(&words), &wide_float_order, plan),
    }
}

#[test]
fn counts_and_lowest_bits() {
    let mut random = Seeded(6);
    for device in
        [open(gpu().backend(Backend::Cpu)), tuned(plain_tuning()), tuned(Tuning { units: 64, ..plain_tuning() })]
    {
        for algorithm in [SortAlgorithm::Auto, SortAlgorithm::Radix, SortAlgorithm::Bitonic] {
            for edge in [2, 300, 1024, 2048, 4096, 9000, 20_000, 20_000, 40_000] {
                let length = random.near(&[edge]);
                check_random_part(&device, &mut random, length, algorithm);
            }
        }
    }
}

/// The pick of a copy has 256 keys a workgroup, so the count falls in its second piece.
#[test]
fn a_count_reaches_into_later_pieces_of_a_dispatch() {
    let (device, length, count) = (open(gpu()), 7_300_000, 7_200_001);
    let keys = device.upload(&Vec::from_iter((0..length).map(|index| u32::from(index % 2 == 0)))).unwrap();
    let options = SortOptions::default().bits(1);
    let sort = Sort { count: Some(1), ..Sort::new(keys.raw.shape(), Payload::None, options) };
    let last = sort.record(Setting { tuning: device.tuning(), in_place: true }).dispatches().last().unwrap().clone();
    assert!(last.indirect_piece() * 256 < count);
    device.sort_counted_into(&keys, &device.upload(&[count]).unwrap(), &keys, options).unwrap();
    let expected = (0..length).map(|index| u32::from(if index < count { index >= count / 2 } else { index % 2 == 0 }));
    assert!(block_on(keys.read()).unwrap().into_iter().eq(expected));
}

#[test]
fn with_a_count_no_step_grows_with_the_capacity() {
    for (sort, setting) in [every_sort(1 << 24), every_wide_sort(1 << 24)].concat() {
        let setting = Setting { tuning: Tuning { units: 32, ..setting.tuning }, ..setting };
        for step in (Sort { count: Some(1), ..sort }).record(setting).steps {
            match step {
                Step::Dispatch { dispatch, counts } => assert!(counts.is_some() || dispatch.groups <= 512, "{sort:?}"),
                Step::Transfer(transfer) => assert!(transfer.bytes <= 1 << 19, "{sort:?}"),
                Step::Custom { .. } => unreachable!(),
            }
        }
    }
}

#[test]
fn a_graph_keeps_the_end_of_an_output_that_it_never_transferred() {
    for device in every_backend() {
        let (keys, count) = (HostArray::from_iter([0x13_u32, 0x21, 0x03, 0]), HostArray::from_iter([3_u32]));
        let out = HostArray::from_iter([9_u32; 4]);
        let graph = TaskGraph::new("counted")
            .transfer_to_device(ToDevice::First, &keys)
            .transfer_to_device(ToDevice::Every, &count)
            .task("sort", Task::sort_counted(&keys, &count, &out, SortOptions::default().bits(4)))
            .transfer_to_host(ToHost::Every, &out);
        block_on(device.plan(&graph.snapshot()).unwrap().execute()).unwrap();
        assert_eq!(out.to_vec(), [0x21, 0x13, 0x03, 9]);
    }
}

/// Those of `sorts` with a count, by the lowest bits where the keys allow, and with both.
pub(crate) fn in_part(sorts: Vec<(Sort, Setting)>) -> Vec<(Sort, Setting)> {
    let forms = |(sort, setting): (Sort, Setting)| {
        let bits = if sort.is_wide() { 32 } else { 20 };
        [(Some(1), 32), (None, bits), (Some(1), bits)].map(|(count, bits)| (Sort { count, bits, ..sort }, setting))
    };
    sorts.into_iter().flat_map(forms).collect()
}

/// Every method, payload and policy.
pub(crate) fn every_sort(length: usize) -> Vec<(Sort, Setting)> {
    let mut sorts = Vec::new();
    for radix in RADIX_POLICIES {
        for payload in [Payload::None, Payload::Values(ElementType::U32), Payload::Indices] {
            for algorithm in [SortAlgorithm::Auto, SortAlgorithm::Radix, SortAlgorithm::Bitonic] {
                let sort = Sort::new(Shape::of::<f32>(length), payload, SortOptions::default().algorithm(algorithm));
                sorts.push((sort, Setting { tuning: Tuning { radix, units: 128, ..plain_tuning() }, in_place: true }));
            }
        }
    }
    sorts
}

#[test]
fn scratch_is_one_more_copy_and_a_tenth() {
    for length in (1 << 20..1 << 23).step_by(99_991).chain([1 << 24, 1 << 27, 1 << 30]) {
        for (sort, setting) in every_sort(length) {
            let arrays = match sort.payload {
                Payload::None => 1,
                Payload::Values(_) => 2,
                Payload::Indices => 3,
            };
            let bytes: u64 = sort.record(setting).scratch.into_iter().sum();
            assert!(10 * bytes <= 11 * arrays * sort.keys.bytes(), "{bytes} bytes for {sort:?}");
        }
    }
}

#[test]
fn short_arrays_take_few_dispatches() {
    for (length, dispatches) in [(2048, 1), (4097, 2), (1 << 16, 2), (1 << 18, 5), (1 << 20, 8)] {
        let is_usual =
            |(sort, setting): &(Sort, Setting)| sort.method.is_none() && setting.tuning.radix.digit_bits() == 8;
        for (sort, setting) in every_sort(length).into_iter().filter(is_usual) {
            assert_eq!(sort.record(setting).dispatches().count(), dispatches, "{sort:?}");
        }
    }
}
