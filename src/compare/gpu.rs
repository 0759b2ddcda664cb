//! The GPU's contenders, and the two transfers alone.

use std::sync::Arc;

use super::host::{Host, HostArray, Load, Pending, Runner};
use super::problem::Problem;
use super::{Contender, Mode};
use crate::base::{Error, HostSource, Result};
use crate::device::{Backend, Device, DeviceOptions, Lifetime, RawArray};
use crate::engine::{Blame, Observation};
use crate::recording::{Operand, Operation};

/// A device that ends with its owner, whatever else still refers to it.
pub(super) struct OwnedDevice(pub Device);

impl Drop for OwnedDevice {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Whole(Contender),
    Upload,
    ReadBack,
}

pub(super) struct GpuRunner<'a> {
    step: Step,
    problem: &'a Problem,
    operation: Arc<dyn Operation>,
    operands: Vec<Operand>,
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
        let contender = if let Step::Whole(contender) = step { contender } else { Contender::Cpu };
        let (mode, operation) = (contender.mode(), problem.workload.kind().operation(problem, contender)?);
        let (operands, on_host, on_device) = (operation.operands(), Vec::new(), Vec::new());
        let mut runner = Self { step, problem, operation, operands, device, options, on_host, on_device };
        for (index, words) in problem.inputs.iter().chain([&problem.poisoned_output()?]).enumerate() {
            device.check_length("an array", words.len())?;
            if mode != Some(Mode::Resident) {
                runner.on_host.push(host.array(words)?);
            }
            if matches!(mode, None | Some(Mode::Resident)) {
                let (element, source) = (runner.operands[index].element, HostSource::Slice(words));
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
        let results = match self.step {
            Step::Upload => {
                for (array, data) in self.on_device.iter().zip(&self.on_host).take(out) {
                    array.write(&data.source())?;
                }
                return self.device.finish().await;
            }
            Step::ReadBack => {
                return self.on_device[out].read(Blame::Any)?.store_in(&mut self.on_host[out].sink(), None).await;
            }
            Step::Whole(contender) => {
                if contender.mode() == Some(Mode::Cold) {
                    // One that cannot be had costs only this contender.
                    let opened =
                        open(self.options.clone().backend(Backend::WebGpu)).await.map_err(Error::unsupported)?;
                    cold = Some(OwnedDevice(opened));
                }
                let device = cold.as_ref().map_or(self.device, |cold| &cold.0);
                let inputs: Vec<_> = self.on_host[..out].iter().map(|array| array.source()).collect();
                device.perform_from_host(Arc::clone(&self.operation), &inputs)?
            }
        };
        results.store_in(&mut [self.on_host[out].sink()]).await?;
        drop(cold);
        Ok(())
    }

    fn is_resident(&self) -> bool {
        matches!(self.step, Step::Whole(contender) if contender.mode() == Some(Mode::Resident))
    }

    /// One call of a resident contender.
    fn queue(&self) -> Result<()> {
        self.device.perform(&*self.operation, &self.operands, &self.on_device.iter().collect::<Vec<_>>())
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

/// Every wait for the GPU goes through this. A kernel that fails its self-check gives an empty result, which makes its
/// contender wrong and does not end the race.
pub(super) fn watched<'a, T: Default + 'a>(work: impl Future<Output = Result<T>> + 'a) -> Pending<'a, T> {
    super::host::watched(
        "the GPU",
        Box::pin(async {
            match work.await {
                Err(Error::WrongResult { .. }) => Ok(T::default()),
                result => result,
            }
        }),
    )
}

impl Load for GpuRunner<'_> {
    fn run(&mut self, times: u32) -> Pending<'_, ()> {
        watched(async move {
            if self.is_resident() {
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
            let resident = if self.is_resident() { times } else { 0 };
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
