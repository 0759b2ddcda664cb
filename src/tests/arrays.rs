use super::*;
use crate::{DeviceArray, Error, MatmulOptions, Matrix, SortOptions};

#[test]
fn calls_take_effect_in_order_within_a_batch_too() {
    for device in every_backend() {
        let (keys, order) = (device.zeros::<i32>(3).unwrap(), device.zeros(3).unwrap());
        let sorted = device.batch(|| {
            keys.write(&[5, -9, 7]).unwrap();
            device.argsort_into(&keys, &order, SortOptions::default()).unwrap();
            device.sort_into(&keys, &keys, SortOptions::default().descending(true)).unwrap();
            let copy = device.zeros(3).unwrap();
            device.sort_into(&keys, &copy, SortOptions::default()).unwrap();
            keys.write(&[1, 1, 1]).unwrap();
            copy.read()
        });
        assert_eq!(block_on(sorted).unwrap(), [-9, 5, 7]);
        assert_eq!(block_on(order.read()).unwrap(), [1, 0, 2]);
    }
}

#[test]
fn views_of_one_array_serve_one_call() {
    for device in every_backend() {
        let all = device.upload_wide(&[9.0_f64, 3.0, 1.0, 2.0, 8.0, 8.0, 8.0, 7.0]).unwrap();
        let part = |range| all.subarray(range).unwrap();
        device.sort_into(&part(1..4), &part(4..7), SortOptions::default()).unwrap();
        part(7..8).write(&[6.0]).unwrap();
        assert_eq!(block_on(all.read()).unwrap(), [9.0, 3.0, 1.0, 2.0, 1.0, 2.0, 3.0, 6.0]);
        let inner = part(2..8).subarray(1..=2).unwrap();
        assert_eq!((inner.byte_offset(), block_on(inner.read()).unwrap()), (24, vec![2.0, 1.0]));

        let overlap = device.sort_into(&part(0..4), &part(2..6), SortOptions::default()).unwrap_err();
        assert_eq!(overlap.to_string(), "out is in the same memory as keys; expected arrays that do not overlap");
        assert_eq!(all.subarray(5..9).unwrap_err().to_string(), "range is 5..9; expected one within 0..8");
        all.destroy();
        assert_eq!(block_on(inner.read()).unwrap_err().code(), "destroyed");
    }
}

#[test]
fn a_graph_takes_views_of_what_it_transferred() -> crate::Result<()> {
    use crate::{HostArray, Task, TaskGraph, ToDevice, ToHost};
    for device in every_backend() {
        let all: HostArray<i32> = [9, 3, 1, 2, 0, 0, 0].into_iter().collect();
        let (keys, out) = (all.subarray(1..4)?, all.subarray(4..)?);
        let graph = TaskGraph::new("views")
            .transfer_to_device(ToDevice::First, &all)
            .task("sort", Task::sort(&keys, &out, SortOptions::default()))
            .transfer_to_host(ToHost::Every, &out);
        let profile = block_on(device.plan(&graph.snapshot())?.execute())?;
        assert_eq!((profile.bytes_in, profile.bytes_out, out.to_vec()), (28, 12, vec![1, 2, 3]));
        assert_eq!(all.to_vec(), [9, 3, 1, 2, 1, 2, 3]);
    }
    Ok(())
}

#[test]
fn threads_share_a_device() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Device, DeviceArray<f32>, Error)>();
    let device = open(gpu());
    std::thread::scope(|scope| {
        for seed in 0..4 {
            let device = &device;
            scope.spawn(move || {
                let mut random = Seeded(seed);
                for _ in 0..20 {
                    let mut keys: Vec<u32> = (0..random.below(5000)).map(|_| random.word()).collect();
                    let sorted = block_on(device.sort(&keys, SortOptions::default())).unwrap();
                    keys.sort_unstable();
                    assert!(sorted == keys);
                }
            });
        }
    });
}

#[test]
fn misuse_is_named() {
    let other = open(gpu()).zeros::<f32>(4).unwrap();
    for device in every_backend() {
        let (array, options) = (device.zeros::<f32>(4).unwrap(), SortOptions::default());
        let message = |result: crate::Result<()>| result.unwrap_err().to_string();
        assert_eq!(message(array.write(&[1.0])), "data.length is 1; expected 4, the array's length");
        let foreign = message(device.sort_into(&array, &other, options));
        assert_eq!(foreign, "out is an array of another device; expected an array of this device");
        let square = Matrix::new(2, 2, &array);
        let overlap = message(device.matmul_into(square, square, square, MatmulOptions::default()));
        assert_eq!(overlap, "out is the same array as a; expected arrays that do not overlap");

        let limit = device.info().max_elements;
        let too_large = Error::TooLarge {
            argument: "the length of the array".into(),
            value: limit as u64 + 1,
            limit: limit as u64,
        };
        assert_eq!(device.zeros::<u32>(limit + 1).unwrap_err(), too_large);

        array.destroy();
        assert_eq!(message(device.sort_into(&array, &array, options)), "keys was destroyed");
        device.destroy();
        assert_eq!(message(block_on(device.finish())), "the device was destroyed");
    }
}

#[test]
fn a_tuning_is_restored_from_its_values() {
    let stored = Tuning::restore(1, "arrival-16", "128x128x16-8x16", 128).unwrap();
    assert_eq!((stored.sort(), stored.matmul(), stored.units()), ("arrival-16", "128x128x16-8x16", 128));
    assert_eq!(Tuning::restore(2, "", "", 1).unwrap_err().to_string(), "profile.version is 2; expected 1");
    // On a device with no room for its tiles it still opens.
    assert_eq!(open(gpu().portable(true).tuning(stored)).tuning(), Tuning { units: 128, ..plain_tuning() });
}
