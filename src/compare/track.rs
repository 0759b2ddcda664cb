//! What stays the same all through a race: the host, the device and the clock.

use super::clock::Clock;
use super::gpu::{self, GpuRunner, OwnedDevice, Step};
use super::host::{Host, Pending, Runner, ready};
use super::problem::{InMemory, Problem};
use super::sampling::{Effort, Sampler};
use super::{Breakdown, Contender, Mode, Report, Workload};
use crate::base::Result;
use crate::device::{Backend, Device, DeviceOptions};

pub(super) struct Track<'a> {
    pub host: &'a dyn Host,
    pub clock: Clock<'a>,
    pub effort: Effort,
    pub wait_floor_ms: Option<f64>,
    device: OwnedDevice,
    options: DeviceOptions,
}

impl<'a> Track<'a> {
    pub async fn open(host: &'a dyn Host, options: DeviceOptions, effort: Effort) -> Result<Self> {
        let clock = Clock::new(host);
        let device = OwnedDevice(match host.announce(None, 0) {
            Ok(()) => gpu::open(options.clone()).await?,
            Err(reason) => Device::on_cpu(Some(reason.to_string())),
        });
        Ok(Self { host, clock, effort: effort.for_this_clock(), wait_floor_ms: None, device, options })
    }

    pub fn device(&self) -> &Device {
        &self.device.0
    }

    pub fn has_gpu(&self) -> bool {
        self.device().info().backend != Backend::Cpu
    }

    pub fn enter<'b>(&'b self, contender: Contender, problem: &'b Problem) -> Pending<'b, Box<dyn Runner + 'b>> {
        self.enter_step(Step::Whole(contender), problem)
    }

    fn enter_step<'b>(&'b self, step: Step, problem: &'b Problem) -> Pending<'b, Box<dyn Runner + 'b>> {
        if let Some(outsider) = self.host.outsider(step, problem) {
            return outsider;
        }
        let runner: Result<Box<dyn Runner>> = match step {
            Step::Whole(contender @ (Contender::CpuAllCores | Contender::JavaScript)) => {
                return self.host.enter(contender, problem);
            }
            Step::Whole(Contender::Cpu) => problem
                .poisoned_output()
                .map(|out| Box::new(InMemory { solve: |out: &mut [u32]| problem.solve(out), out }) as _),
            _ => GpuRunner::new(step, problem, self.host, self.device(), &self.options)
                .map(|runner| Box::new(runner) as _),
        };
        ready(runner)
    }

    /// Whether the contender gets the job's stand-in right, if it has one.
    pub async fn passes_stand_in(&self, contender: Contender, workload: &Workload) -> Result<bool> {
        let Some(stand_in) = workload.kind().stand_in(workload)? else { return Ok(true) };
        let mut runner = self.enter(contender, &stand_in).await?;
        self.clock.time(&mut *runner, 1).await?;
        Ok(workload.kind().is_right(&stand_in, true, &runner.output().await?))
    }

    pub async fn time_step(&self, step: Step, problem: &Problem) -> Result<f64> {
        let effort = Effort { sample_ms: self.effort.sample_ms, ..Effort::SWEEP };
        let mut runner = self.enter_step(step, problem).await?;
        let mut sampler = Sampler::warm(&self.clock, &mut *runner, effort).await?;
        while !sampler.is_done() {
            sampler.take(&self.clock, &mut *runner).await?;
        }
        Ok(sampler.median_ms())
    }

    /// None unless all three modes ran.
    pub async fn break_down(&self, problem: &Problem, report: &Report) -> Result<Option<Breakdown>> {
        let median = |mode| report.timing(Contender::Gpu(mode)).map(|timing| timing.median_ms);
        let [Some(cold), Some(round_trip), Some(resident)] = Mode::ALL.map(median) else { return Ok(None) };
        // Browsers round timestamps, so short kernels are averaged over many calls.
        let times = (self.effort.sample_ms / resident).clamp(1.0, 64.0) as u32;
        let calls = self.enter(Contender::RESIDENT, problem).await?.observe(times).await?.call_ms;
        let stamped = calls.map(|calls| calls.iter().sum::<f64>() / f64::from(times)).filter(|&ms| ms > 0.0);
        Ok(Some(Breakdown {
            compile_ms: (cold - round_trip).max(0.0),
            upload_ms: self.time_step(Step::Upload, problem).await?,
            kernel_ms: stamped.unwrap_or(resident),
            read_back_ms: self.time_step(Step::ReadBack, problem).await?,
            timestamps: stamped.is_some(),
        }))
    }
}
