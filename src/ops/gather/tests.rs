use super::*;
use crate::tests::*;
use crate::{HostArray, SortOptions, Task, TaskGraph, ToDevice, ToHost};

pub(crate) fn every_gather() -> Vec<(Gather, Setting)> {
    let setting = Setting { tuning: plain_tuning(), in_place: false };
    [Shape::of::<f32>(9), Shape::of::<f64>(9)].map(|data| (Gather { data, count: 9 }, setting)).into()
}

#[test]
fn bits_are_kept_and_an_index_past_the_end_gives_zero() {
    let mut random = Seeded(1);
    for device in every_backend() {
        for (length, count) in [(0, 5), (5, 0), (1, 1), (3, 1023), (1025, 1024), (70_001, 1025), (999, 300_003)] {
            let data: Vec<u32> = (0..length).map(|_| random.word() | random.pick(&[0, 0x7f80_0000])).collect();
            let index = |_| if random.below(9) == 0 { random.word() } else { random.below(length + 4) as u32 };
            let indices: Vec<u32> = (0..count).map(index).collect();
            let found = block_on(device.gather::<f32>(bytemuck::cast_slice(&data), &indices)).unwrap();
            let expected = indices.iter().map(|&index| if index < length as u32 { data[index as usize] } else { 0 });
            assert!(found.iter().map(|number| number.to_bits()).eq(expected), "{count} of {length} on {device:?}");
        }
    }
}

#[test]
fn the_output_is_neither_input() {
    for device in every_backend() {
        let [data, indices] = [(); 2].map(|()| device.upload(&[1_u32, 0]).unwrap());
        for (out, name) in [(&data, "data"), (&indices, "indices")] {
            let refusal = device.gather_into(&data, &indices, out).unwrap_err().to_string();
            assert_eq!(refusal, format!("out is the same array as {name}; expected arrays that do not overlap"));
        }
    }
}

#[test]
fn a_graph_orders_one_column_by_another() {
    for device in every_backend() {
        let (ages, heights) = (HostArray::from_iter([40, 7, 19]), HostArray::from_iter([1.8_f32, 1.2, 1.7]));
        let (order, ordered) = (HostArray::zeros(3), HostArray::zeros(3));
        let graph = TaskGraph::new("table")
            .transfer_to_device(ToDevice::First, &ages)
            .transfer_to_device(ToDevice::First, &heights)
            .task("order", Task::argsort::<i32>(&ages, &order, SortOptions::default()))
            .task("gather", Task::gather(&heights, &order, &ordered))
            .transfer_to_host(ToHost::Every, &ordered);
        block_on(device.plan(&graph.snapshot()).unwrap().execute()).unwrap();
        assert_eq!(ordered.to_vec(), [1.2, 1.7, 1.8]);
    }
}
