//! The engine, driven by operations made for these tests.

use super::*;
use crate::base::{Error, HostSource, Result, Shape};
use crate::recording::Access::{Read, Write};
use crate::recording::{CpuArrays, Dispatch, Operand, Operation, Params, Recordable, Recording, Setting};
use crate::recording::{Shader, Slot, Step, Trial};
use crate::{DeviceArray, SortOptions};

const ADD: &str = "
    @group(0) @binding(0) var<uniform> first_group: u32;
    @group(0) @binding(1) var<storage> source: array<u32>;
    @group(0) @binding(2) var<storage, read_write> sums: array<u32>;
    @compute @workgroup_size(1) fn main(@builtin(workgroup_id) group: vec3u) {
        sums[first_group + group.x] = source[first_group + group.x] + ADDEND;
    }";

fn add(addend: u32, from: Slot, to: Slot, groups: u32) -> Dispatch {
    let shader = Shader::new("add", &[ADD]).numbers(&[("ADDEND", addend)]);
    Dispatch { shader, params: Params::default(), bindings: vec![Read(from), Write(to)], groups, cost_a_group: 1 }
}

/// Adds one to each number, but for a driver's mistake.
#[derive(Clone, PartialEq)]
struct Increment {
    length: usize,
    miscompiled_under: Tuning,
}

impl Operation for Increment {
    fn operands(&self) -> Vec<Operand> {
        let data = Operand::input("data", Shape::of::<u32>(self.length));
        vec![data, data.output("out", &[0])]
    }

    fn on_cpu(&self, arrays: &mut CpuArrays<'_>) -> Result<()> {
        let sums: Vec<u32> = arrays.input::<u32>(0).iter().map(|number| number.wrapping_add(1)).collect();
        arrays.output(1).copy_from_slice(&sums);
        Ok(())
    }
}

impl Recordable for Increment {
    fn record(&self, setting: Setting) -> Recording {
        let (mut recording, length) = (Recording::default(), self.length as u32);
        let aside = recording.scratch::<u32>(length);
        recording.copy(Slot::argument(0), aside, 4 * u64::from(length));
        recording.dispatch(add(
            1 + u32::from(setting.tuning == self.miscompiled_under),
            aside,
            Slot::argument(1),
            length,
        ));
        recording
    }

    fn trial(&self, _: Tuning) -> Option<Trial> {
        Some(Trial { name: "increment", small: Box::new(Self { length: 9, ..*self }), word: |at| at, is_tuned: true })
    }
}

fn wrong_result<T>() -> Result<T> {
    Err(Error::WrongResult { kernel: "increment".into() })
}

fn fast_tuning() -> Tuning {
    Tuning { radix: &crate::tuning::radix::ARRIVAL_14, ..plain_tuning() }
}

fn on_host(device: &Device, increment: &Increment) -> Result<Vec<u32>> {
    block_on(device.call_on_slices(std::sync::Arc::new(increment.clone()), &[HostSource::Slice(&[5, 6])]))
}

#[test]
fn nothing_that_a_wrong_kernel_computed_can_be_read() {
    let (device, increment) = (tuned(plain_tuning()), Increment { length: 2, miscompiled_under: plain_tuning() });
    let [data, out, sorted]: [DeviceArray<u32>; 3] = [(); 3].map(|()| device.upload(&[5, 6]).unwrap());
    for _ in 0..2 {
        assert_eq!(on_host(&device, &increment), wrong_result());
        device.call(&increment, &[&data.raw, &out.raw]).unwrap();
        device.sort_into(&out, &sorted, SortOptions::default()).unwrap();
        assert_eq!([block_on(sorted.read()), block_on(out.read())], [wrong_result(), wrong_result()]);
    }
    _ = block_on(device.finish());
    assert_eq!(block_on(data.read()), Ok(vec![5, 6]));
}

#[test]
fn a_wrong_kernel_gives_way_to_the_portable_one() {
    let increment = Increment { length: 2, miscompiled_under: fast_tuning() };
    let device = tuned(fast_tuning());
    assert_eq!(on_host(&device, &increment), Ok(vec![6, 7]));
    let reason = "the kernel increment gave a wrong result in its self-check";
    assert_eq!((device.tuning().sort(), device.info().portable_reason.as_deref()), ("masks-14", Some(reason)));
    assert_eq!(block_on(device.finish()), Ok(()));

    let device = tuned(fast_tuning());
    let [data, out] = [(); 2].map(|()| device.upload(&[5_u32, 6]).unwrap());
    let call = || device.call(&increment, &[&data.raw, &out.raw]).and_then(|()| block_on(out.read()));
    assert_eq!([call(), call()], [wrong_result(), Ok(vec![6, 7])]);

    let device = tuned(fast_tuning());
    let [data, out] = [(); 2].map(|()| device.upload(&[5_u32, 6]).unwrap());
    device.call(&increment, &[&data.raw, &out.raw]).unwrap();
    assert_eq!([(); 2].map(|()| block_on(device.finish())), [wrong_result(), Ok(())]);
}

/// Adds 10 to as many numbers from element 64 on as element 0 says, through a recording that knows neither place.
#[derive(Clone, PartialEq)]
struct Nested;

impl Recordable for Nested {
    fn record(&self, _: Setting) -> Recording {
        let mut inner = Recording::default();
        let (numbers, aside) = (Slot::argument(0), inner.scratch::<u32>(8));
        inner.copy(numbers, aside, 32);
        inner.steps.push(Step::Dispatch { dispatch: add(10, aside, numbers, 8), counts: Some(Slot::argument(1)) });

        let mut outer = Recording::default();
        let counts = outer.scratch::<u32>(4).range(4, 12);
        outer.copy(Slot::argument(0), counts, 12);
        outer.include(inner, &[Slot::argument(0).range(256, 32), counts]);
        outer
    }

    fn trial(&self, _: Tuning) -> Option<Trial> {
        None
    }
}

#[test]
fn a_recording_uses_another_on_a_range_and_dispatches_indirectly() {
    let (device, mut numbers) = (open(gpu()), vec![1_u32; 80]);
    numbers[0] = 3;
    let array = device.upload(&numbers).unwrap();
    device.queue(&Nested, &[(&array.raw, crate::recording::Usage { reads: true, writes: true })], 0).unwrap();
    numbers[64..67].fill(11);
    assert_eq!(block_on(array.read()), Ok(numbers));
}

#[test]
fn one_threads_batch_does_not_hold_back_anothers_call() {
    let device = open(gpu());
    let (keys, copy) = (device.upload(&[2_u32, 1]).unwrap(), device.zeros::<u32>(2).unwrap());
    device.batch(|| {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                device.sort_into(&keys, &keys, SortOptions::default()).unwrap();
                // As a renderer would, which counts on the sort being on the queue.
                let (gpu, queue) = device.wgpu().unwrap();
                let mut encoder = gpu.create_command_encoder(&Default::default());
                encoder.copy_buffer_to_buffer(&keys.buffer().unwrap(), 0, &copy.buffer().unwrap(), 0, None);
                queue.submit([encoder.finish()]);
            });
        });
    });
    assert_eq!(block_on(copy.read()), Ok(vec![1, 2]));
}

#[test]
fn destroying_a_device_fails_its_pending_calls() {
    for device in every_backend() {
        let array = device.upload(&[1_u32]).unwrap();
        let (reading, finishing) = (array.read(), device.finish());
        device.destroy();
        let destroyed = Error::Destroyed { what: "the device".into() };
        assert_eq!((block_on(reading), block_on(finishing)), (Err(destroyed.clone()), Err(destroyed)));
    }
}

#[test]
fn held_calls_keep_their_order_and_start_by_themselves() {
    let (device, increment) = (tuned(plain_tuning()), Increment { length: 2, miscompiled_under: fast_tuning() });
    let (data, engine) = (device.upload(&[0_u32, 1]).unwrap(), device.engine().unwrap());
    let add = |times| (0..times).for_each(|_| device.call(&increment, &[&data.raw, &data.raw]).unwrap());
    add(50);
    data.write(&[100, 200]).unwrap();
    add(50);
    while engine.work().holds_calls() {
        std::thread::yield_now();
    }
    assert_eq!(block_on(data.read()), Ok(vec![150, 250]));
}
