//! The GPU's contenders, and the two transfers alone.

use super::host::{Host, HostArray, Load, Pending, Runner};
use super::problem::Problem;
use super::{Contender, Job, Mode};
use crate::device::{Carry, HostSort};
use crate::element::ElementType;
use crate::engine::{Blame, Observation};
use crate::gemm::MatmulAlgorithm;
use crate::host::HostSource;
use crate::raw_array::{Lifetime, RawArray};
use crate::{Backend, Device, DeviceOptions, Error, Result, SortAlgorithm, SortOptions};

/// A device that ends with its owner, whatever else still refers to it.
pub(super) struct OwnedDevice(pub Device);

impl Drop for OwnedDevice {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Whole(Contender),
    Upload,
    ReadBack,
}

pub(super) struct GpuRunner<'a> {
    step: Step,
    problem: &'a Problem,
    device: &'a Device,
    options: &'a DeviceOptions,
    /// The inputs and then the output, on each side that the step uses.
    on_host: Vec<Box<dyn HostArray>>,
    on_device: Vec<RawArray>,
}

impl<'a> GpuRunner<'a> {
    pub fn new(
        step: Step,
        problem: &'a Problem,
        host: &dyn Host,
        device: &'a Device,
        options: &'a DeviceOptions,
    ) -> Result<Self> {
        let mode = if let Step::Whole(contender) = step { contender.mode() } else { None };
        let element = if problem.workload.job == Job::Sort { problem.workload.keys } else { ElementType::F32 };
        let mut runner = Self { step, problem, device, options, on_host: Vec::new(), on_device: Vec::new() };
        for words in problem.inputs.iter().chain([&problem.poisoned_output()?]) {
            device.check_length("an array", words.len())?;
            if mode != Some(Mode::Resident) {
                runner.on_host.push(host.array(words)?);
            }
            if matches!(mode, None | Some(Mode::Resident)) {
                let source = HostSource::Slice(words);
                runner.on_device.push(RawArray::upload(device, "an array", element, &source, Lifetime::Lasting)?);
            }
        }
        Ok(runner)
    }

    fn out(&self) -> usize {
        self.problem.inputs.len()
    }

    async fn once(&mut self) -> Result<()> {
        let out = self.out();
        let mut cold = None;
        let reading = match self.step {
            Step::Upload => {
                for (array, data) in self.on_device.iter().zip(&self.on_host).take(out) {
                    array.write(&data.source())?;
                }
                return self.device.finish().await;
            }
            Step::ReadBack => self.on_device[out].read(Blame::Any)?,
            Step::Whole(contender) => {
                if contender.mode() == Some(Mode::Cold) {
                    // One that cannot be had costs only this contender.
                    let opened =
                        open(self.options.clone().backend(Backend::WebGpu)).await.map_err(Error::unsupported)?;
                    cold = Some(OwnedDevice(opened));
                }
                let device = cold.as_ref().map_or(self.device, |cold| &cold.0);
                let workload = &self.problem.workload;
                if workload.job == Job::Sort {
                    let keys = self.on_host[0].source();
                    HostSort { keys, element: workload.keys, options: SortOptions::default() }.keys(device)?
                } else {
                    let (operands, options) = self.problem.arguments(|which| self.on_host[which].source());
                    device.matmul_host(&operands, &options)?.data
                }
            }
        };
        reading.store_in(self.on_host[out].sink()).await?;
        drop(cold);
        Ok(())
    }

    /// None unless this is a resident contender.
    fn algorithms(&self) -> Option<(SortAlgorithm, MatmulAlgorithm)> {
        Some(match self.step {
            Step::Whole(Contender::Gpu(Mode::Resident)) => (SortAlgorithm::Auto, MatmulAlgorithm::Auto),
            Step::Whole(Contender::Bitonic) => (SortAlgorithm::Bitonic, MatmulAlgorithm::Auto),
            Step::Whole(Contender::Radix) => (SortAlgorithm::Radix, MatmulAlgorithm::Auto),
            Step::Whole(Contender::Naive) => (SortAlgorithm::Auto, MatmulAlgorithm::Naive),
            Step::Whole(Contender::Tiled) => (SortAlgorithm::Auto, MatmulAlgorithm::Tiled),
            _ => return None,
        })
    }

    /// One call of a resident contender.
    fn queue(&self) -> Result<()> {
        let Some((sort, product)) = self.algorithms() else { return Ok(()) };
        let (workload, out) = (&self.problem.workload, &self.on_device[self.out()]);
        if workload.job == Job::Sort {
            return self.device.sort_raw(
                &self.on_device[0],
                Carry::Keys { out },
                SortOptions::default().algorithm(sort),
            );
        }
        let (operands, options) = self.problem.arguments(|which| &self.on_device[which]);
        self.device.matmul_raw(operands, workload.shapes()[2].with_data(out), &options.algorithm(product))
    }
}

/// A submission costs more than a small job, and its cost varies threefold with where the system puts the browser's
/// threads. So several calls share one, and there are several so that the GPU starts before the last is made.
pub(super) fn in_batches(device: &Device, times: u32, call: &dyn Fn() -> Result<()>) -> Result<()> {
    const CALLS_A_BATCH: u32 = 16;
    let mut firsts = (0..times).step_by(CALLS_A_BATCH as usize);
    firsts.try_for_each(|first| device.batch(|| (first..times.min(first + CALLS_A_BATCH)).try_for_each(|_| call())))
}

/// Boxed, so that the wasm holds one copy of the opening.
pub(super) fn open(options: DeviceOptions) -> Pending<'static, Device> {
    Box::pin(Device::open(options))
}

/// Every wait for the GPU goes through this.
pub(super) fn watched<'a, T: 'a>(work: impl Future<Output = Result<T>> + 'a) -> Pending<'a, T> {
    super::host::watched("the GPU", Box::pin(work))
}

impl Load for GpuRunner<'_> {
    fn run(&mut self, times: u32) -> Pending<'_, ()> {
        watched(async move {
            if self.algorithms().is_some() {
                in_batches(self.device, times, &|| self.queue())?;
                return self.device.finish().await;
            }
            for _ in 0..times {
                self.once().await?;
            }
            Ok(())
        })
    }
}

impl Runner for GpuRunner<'_> {
    fn observe(&mut self, times: u32) -> Pending<'_, Observation> {
        watched(async move {
            let resident = if self.algorithms().is_some() { times } else { 0 };
            let (queued, observation) = self.device.observe(|| (0..resident).try_for_each(|_| self.queue()));
            queued?;
            // With nothing more to queue, this is the wait.
            self.run(times - resident).await?;
            observation.resolve().await
        })
    }

    fn poison(&mut self) -> Pending<'_, ()> {
        watched(async move {
            let out = self.out();
            match self.on_host.get_mut(out) {
                Some(array) => array.poison(),
                None => self.on_device[out].write(&HostSource::Slice(&self.problem.poisoned_output()?))?,
            }
            // Or the next sample would wait for this upload.
            self.device.finish().await
        })
    }

    fn output(&mut self) -> Pending<'_, Vec<u32>> {
        watched(async move {
            match self.on_host.get(self.out()) {
                Some(array) => array.source().to_vec(),
                None => self.on_device[self.out()].read(Blame::Any)?.into_vec().await,
            }
        })
    }
}
