//! Tests of the device and the engine, and what other tests share. A missing adapter fails them.

mod arrays;
mod engine;

pub(crate) use pollster::block_on;

pub(crate) use crate::Device;
use crate::{Backend, DeviceOptions, Tuning};

pub(crate) fn open(options: DeviceOptions) -> Device {
    block_on(Device::open(options)).expect("these tests need a WebGPU adapter, such as lavapipe")
}

pub(crate) fn gpu() -> DeviceOptions {
    DeviceOptions::default().backend(Backend::WebGpu)
}

pub(crate) fn every_backend() -> [Device; 3] {
    [gpu(), gpu().portable(true), DeviceOptions::default().backend(Backend::Cpu)].map(open)
}

pub(crate) fn tuned(tuning: Tuning) -> Device {
    let device = open(gpu().tuning(tuning));
    assert_eq!((device.tuning(), &device.info().portable_reason), (tuning, &None));
    device
}

pub(crate) fn plain_tuning() -> Tuning {
    Tuning::portable(crate::base::limits::Family::Software)
}

/// A repeatable stream of numbers.
pub(crate) struct Seeded(pub u64);

impl Seeded {
    pub fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.word() as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn coin(&mut self) -> bool {
        self.pick(&[false, true])
    }

    /// One of `edges`, or next to it.
    pub fn near(&mut self, edges: &[usize]) -> usize {
        (self.pick(edges) + self.below(3)).saturating_sub(1)
    }
}
