use super::*;
use crate::tests::*;
use crate::{HostArray, Task, TaskGraph, ToDevice, ToHost};

pub(crate) fn every_scan() -> Vec<(Scan, Setting)> {
    let shapes = [1, 1 << 24].into_iter().flat_map(|length| [Shape::of::<f32>(length), Shape::of::<i32>(length)]);
    let setting = Setting { tuning: plain_tuning(), in_place: false };
    shapes.map(|shape| (Scan::new(shape, ScanOptions::default()), setting)).collect()
}

/// The last length has blocks of two tiles, and more blocks than a workgroup has threads.
#[test]
fn integers_wrap_around_every_tile_and_block() {
    let mut random = Seeded(1);
    for device in every_backend() {
        for length in [0, 1, 3, 4, 5, 8, 9, 2047, 2048, 2049, 4096, 4097, 300_003, (1 << 22) + 2051] {
            let data: Vec<i32> = (0..length).map(|_| random.word().cast_signed()).collect();
            let mut sums = vec![0_i32];
            data.iter().for_each(|number| sums.push(sums[sums.len() - 1].wrapping_add(*number)));
            assert!(block_on(device.scan(&data, ScanOptions::default())).unwrap() == sums[1..], "{length}, {device:?}");

            let (input, out) = (device.upload(&data).unwrap(), device.zeros(length).unwrap());
            device.scan_into(&input, &out, ScanOptions::default().exclusive(true)).unwrap();
            assert!(block_on(out.read()).unwrap() == sums[..length], "{length}, exclusive, {device:?}");
            assert!(block_on(input.read()).unwrap() == data);
        }
    }
}

#[test]
fn floats_stay_near_the_exact_sums_and_keep_a_small_one_beside_a_large_number() {
    let mut random = Seeded(2);
    let data: Vec<f32> = (0..1_000_003).map(|_| random.word() as f32 / 4e9).collect();
    for device in every_backend() {
        let sums = block_on(device.scan(&data, ScanOptions::default())).unwrap();
        let mut exact = 0.0;
        for (number, sum) in data.iter().zip(&sums) {
            exact += f64::from(*number);
            assert!((f64::from(*sum) - exact).abs() <= 2e-6 * exact, "{sum} for {exact} on {device:?}");
        }
        assert!(block_on(device.scan(&data, ScanOptions::default())).unwrap() == sums);
        let exclusive = block_on(device.scan(&[1.0, 1e20, 5.0_f32], ScanOptions::default().exclusive(true)));
        assert_eq!(exclusive.unwrap(), [0.0, 1.0, 1e20]);
    }
}

#[test]
fn the_rest_of_a_callers_buffer_is_neither_added_nor_written() {
    let device = open(gpu());
    let whole = device.upload(&[1.0, 2.0, 3.0, 4.0, 5.0, f32::MAX, 7.0, 8.0_f32]).unwrap();
    let head = device.wrap_buffer::<f32>(whole.buffer().unwrap(), 5).unwrap();
    device.scan_into(&head, &head, ScanOptions::default()).unwrap();
    assert_eq!(block_on(whole.read()).unwrap(), [1.0, 3.0, 6.0, 10.0, 15.0, f32::MAX, 7.0, 8.0]);
}

#[test]
fn it_is_a_task() {
    for device in every_backend() {
        let counts = HostArray::from_iter([2_u32, 0, 5]);
        let graph = TaskGraph::new("offsets")
            .transfer_to_device(ToDevice::Every, &counts)
            .task("scan", Task::scan(&counts, &counts, ScanOptions::default().exclusive(true)))
            .transfer_to_host(ToHost::Every, &counts);
        block_on(device.plan(&graph.snapshot()).unwrap().execute()).unwrap();
        assert_eq!(counts.to_vec(), [0, 2, 2]);
    }
}
