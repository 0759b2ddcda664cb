//! Runs each contender in turn: forecast, timing, verdict.

use super::forecast::Forecast;
use super::gpu::{self, GpuRunner, OwnedDevice, Step};
use super::host::{Host, Pending, Runner};
use super::problem::{InMemory, Problem};
pub(crate) use super::sampling::Effort;
use super::sampling::{sample, sample_cold, time};
use super::share::team_size;
use super::{Breakdown, Contender, Job, Mode, Report, Skip, Sweep, Timing, Workload, crossover, verdict};
use crate::{Backend, DeviceInfo, DeviceOptions, Error, Result};

/// Hears what has been measured so far, who runs next, and how much of the whole is done.
pub(crate) type Listener<'a, T> = &'a dyn Fn(&T, Contender, f64);

/// Where opening and compiling take longer than this, a sweep runs cold at every other size only.
const SLOW_START_MS: f64 = 400.0;

const COLD: Contender = Contender::Gpu(Mode::Cold);
const ROUND_TRIP: Contender = Contender::Gpu(Mode::RoundTrip);
const RESIDENT: Contender = Contender::Gpu(Mode::Resident);

pub(crate) struct Race<'a> {
    host: &'a dyn Host,
    device: OwnedDevice,
    options: DeviceOptions,
    effort: Effort,
    wait_floor_ms: Option<f64>,
    forecasts: Vec<(Contender, Forecast)>,
    /// The cold time at the size before, if it was slow to start.
    slow_cold_ms: Option<f64>,
}

/// What the contenders at one size have in common.
struct Heat<'a> {
    problem: &'a Problem,
    report: Report,
    /// The single-threaded CPU's output, once it has been checked.
    reference: Option<Vec<u32>>,
    /// For the reader's own data: a correct output, and the GPU's if there is one.
    answer: Option<Vec<u32>>,
}

impl<'a> Race<'a> {
    pub(crate) async fn start(host: &'a dyn Host, options: DeviceOptions, effort: Effort) -> Result<Self> {
        let device = OwnedDevice(gpu::open(options.clone()).await?);
        let effort = effort.for_this_clock();
        let mut race =
            Self { host, device, options, effort, wait_floor_ms: None, forecasts: Vec::new(), slow_cold_ms: None };
        if race.has_gpu() {
            race.wait_floor_ms = Some(race.time_step(Step::ReadBack, &Problem::generate(Workload::sort(1))?).await?);
        }
        Ok(race)
    }

    pub(crate) fn info(&self) -> &DeviceInfo {
        self.device.0.info()
    }

    fn has_gpu(&self) -> bool {
        self.info().backend != Backend::Cpu
    }

    /// Compares at each power of two up to the workload's size.
    pub(crate) async fn sweep(
        &mut self,
        largest: Workload,
        listener: &dyn Fn(&Sweep, usize, Contender, f64),
    ) -> Result<Sweep> {
        let workloads = largest.doublings();
        let mut sweep = Sweep { reports: Vec::new(), crossovers: Vec::new() };
        for (done, &workload) in workloads.iter().enumerate() {
            let whole = |fraction| (done as f64 + fraction) / workloads.len() as f64;
            let listener = |_: &Report, next, fraction| listener(&sweep, workload.size, next, whole(fraction));
            let (report, _) = self.run(&Problem::generate(workload)?, &listener).await?;
            sweep.reports.push(report);
            sweep.crossovers = crossover::find(&sweep.reports);
        }
        Ok(sweep)
    }

    /// For the reader's own data, it also gives a correct output.
    pub(crate) fn run<'b>(
        &'b mut self,
        problem: &'b Problem,
        listener: Listener<'b, Report>,
    ) -> Pending<'b, (Report, Option<Vec<u32>>)> {
        let workload = problem.workload;
        let report = Report {
            workload,
            device: self.info().clone(),
            results: Vec::new(),
            skipped: Vec::new(),
            workers: team_size(&workload, self.host.cores()),
            breakdown: None,
            wait_floor_ms: self.wait_floor_ms,
            own_data: problem.own,
            shaders: Vec::new(),
        };
        Box::pin(async move {
            let mut heat = Heat { problem, report, reference: None, answer: None };
            let field = Contender::field(workload.job, self.effort.explain, self.host.has_javascript());
            for (done, &contender) in field.iter().enumerate() {
                listener(&heat.report, contender, done as f64 / field.len() as f64);
                self.host.pause().await?;
                let skip = match self.take_turn(contender, &mut heat).await {
                    Err(Error::TooLarge { .. }) if contender.mode().is_some() => Some(Skip::TooLarge),
                    Err(Error::Unsupported { .. }) if contender == Contender::CpuAllCores => Some(Skip::NoWorkers),
                    other => other?,
                };
                heat.report.skipped.extend(skip.map(|skip| (contender, skip)));
            }
            Ok((heat.report, heat.answer))
        })
    }

    async fn take_turn(&mut self, contender: Contender, heat: &mut Heat<'_>) -> Result<Option<Skip>> {
        let (problem, mode) = (heat.problem, contender.mode());
        if mode.is_some() && !self.has_gpu() {
            return Ok(Some(Skip::NoGpu));
        }
        if contender == Contender::CpuAllCores && heat.report.workers < 2 {
            return Ok(Some(Skip::NoWorkers));
        }
        // The three modes run the same kernels, and stand or fall together.
        let pacer = if let Contender::Gpu(_) = contender { ROUND_TRIP } else { contender };
        if let Some(ms) = self.predict_too_slow(pacer, problem.workload).await? {
            return Ok(Some(Skip::Slow(ms)));
        }

        if let Some(ms) = self.slow_cold_ms.take_if(|_| contender == COLD) {
            return Ok(Some(Skip::Slow(ms)));
        }

        let mut runner = self.enter(contender, problem).await?;
        let samples = if contender == COLD {
            sample_cold(self.host, &mut *runner, &self.effort).await?
        } else {
            let mut effort = self.effort;
            if mode.is_some() {
                // This run compiles.
                let shaders = runner.observe(1).await?.shaders;
                heat.report.shaders.extend((effort.explain && !shaders.is_empty()).then_some((contender, shaders)));
            }
            if mode == Some(Mode::Resident) {
                // A batch ends with one wait, which is not the kernels' time.
                effort.sample_ms =
                    effort.sample_ms.max((20.0 * self.wait_floor_ms.unwrap_or(0.0)).min(10.0 * effort.sample_ms));
            }
            sample(self.host, &mut *runner, &effort).await?
        };
        let output = runner.output().await?;
        drop(runner);

        let correct = self.check(contender, heat, &output).await?;
        let (median_ms, (min_ms, max_ms)) = (samples.median(), samples.range());
        heat.report.results.push(Timing { contender, median_ms, min_ms, max_ms, runs: samples.count(), correct });
        if correct && problem.own && (heat.answer.is_none() || contender == ROUND_TRIP) {
            heat.answer = Some(crate::cpu::collect(output.iter().copied())?);
        }
        if correct && contender == Contender::Cpu {
            heat.reference = Some(output);
        }
        if contender == ROUND_TRIP {
            self.slow_cold_ms =
                heat.report.timing(COLD).map(|cold| cold.min_ms).filter(|cold| cold - min_ms > SLOW_START_MS);
        }
        // The pacer's time counts for the next size, and not for the modes that follow it at this one.
        let is_last_of_kind = contender != COLD && contender != ROUND_TRIP;
        if let Some(timing) = heat.report.timing(pacer).filter(|_| is_last_of_kind && !self.effort.explain) {
            self.forecast(pacer).record(problem.workload.work(), timing.min_ms);
        }
        if contender == RESIDENT && self.effort.explain {
            heat.report.breakdown = self.break_down(problem, &heat.report).await?;
        }
        Ok(None)
    }

    fn enter<'b>(&'b self, contender: Contender, problem: &'b Problem) -> Pending<'b, Box<dyn Runner + 'b>> {
        let runner: Result<Box<dyn Runner>> = match contender {
            Contender::CpuAllCores | Contender::JavaScript => return self.host.enter(contender, problem),
            Contender::Cpu => problem
                .poisoned_output()
                .map(|out| Box::new(InMemory { solve: |out: &mut [u32]| problem.solve(out), out }) as _),
            _ => self.gpu_runner(Step::Whole(contender), problem).map(|runner| Box::new(runner) as _),
        };
        super::host::ready(runner)
    }

    fn gpu_runner<'b>(&'b self, step: Step, problem: &'b Problem) -> Result<GpuRunner<'b>> {
        GpuRunner::new(step, problem, self.host, &self.device.0, &self.options)
    }

    fn forecast(&mut self, contender: Contender) -> &mut Forecast {
        let index = self.forecasts.iter().position(|(known, _)| *known == contender).unwrap_or_else(|| {
            self.forecasts.push((contender, Forecast::default()));
            self.forecasts.len() - 1
        });
        &mut self.forecasts[index].1
    }

    /// A sweep has its earlier sizes to go by. Otherwise this climbs from a small size until the answer is plain.
    async fn predict_too_slow(&mut self, contender: Contender, workload: Workload) -> Result<Option<f64>> {
        let (work, limit) = (workload.work(), self.effort.limit_ms);
        let mut forecast = *self.forecast(contender);
        let mut probes: Vec<_> = std::iter::successors(workload.smaller(), Workload::smaller).collect();
        probes.retain(|_| forecast.is_empty());
        while let Some(probe) =
            probes.pop().filter(|_| !forecast.surely_fits(work, limit) && forecast.too_slow(work, limit).is_none())
        {
            let problem = Problem::generate(probe)?;
            let mut runner = self.enter(contender, &problem).await?;
            let mut ms = time(self.host, &mut *runner, 1).await?;
            if contender.mode().is_some() {
                // The first run may have compiled.
                ms = ms.min(time(self.host, &mut *runner, 1).await?);
            }
            // A coarse clock may have read 0.
            forecast.record(probe.work(), ms + self.effort.sample_ms / 20.0);
        }
        *self.forecast(contender) = forecast;
        Ok(forecast.too_slow(work, limit))
    }

    /// Against the CPU's output where there is one. The CPU itself, and everyone where it was skipped, need another proof.
    async fn check(&self, contender: Contender, heat: &Heat<'_>, output: &[u32]) -> Result<bool> {
        let problem = heat.problem;
        Ok(match (&heat.reference, problem.workload.job) {
            (Some(reference), _) => verdict::agrees(problem, contender, output, reference),
            (None, Job::Sort) => verdict::is_sorted_input(problem, output),
            (None, Job::Matmul) => {
                let whole = Problem::whole_numbers(problem.workload)?;
                let mut runner = self.enter(contender, &whole).await?;
                time(self.host, &mut *runner, 1).await?;
                verdict::is_filled(problem, output) && verdict::passes_freivalds(&whole, &runner.output().await?)
            }
        })
    }

    async fn time_step(&self, step: Step, problem: &Problem) -> Result<f64> {
        let effort = Effort { sample_ms: self.effort.sample_ms, ..Effort::SWEEP };
        Ok(sample(self.host, &mut self.gpu_runner(step, problem)?, &effort).await?.median())
    }

    async fn break_down(&self, problem: &Problem, report: &Report) -> Result<Option<Breakdown>> {
        let median = |mode| report.timing(Contender::Gpu(mode)).map(|timing| timing.median_ms);
        let [Some(cold), Some(round_trip), Some(resident)] = Mode::ALL.map(median) else { return Ok(None) };
        // Browsers round timestamps, so short kernels are averaged over many calls.
        let times = (self.effort.sample_ms / resident).clamp(1.0, 64.0) as u32;
        let calls = self.enter(RESIDENT, problem).await?.observe(times).await?.call_ms;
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
