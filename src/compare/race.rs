//! A race, and what it carries from one size to the next: who is too slow, who has failed, and how warm the GPU is.

use super::forecast::Forecast;
use super::gpu::Step;
use super::heat::{self, Entry};
use super::host::{Host, Pending};
use super::problem::Problem;
pub(crate) use super::sampling::Effort;
use super::share::team_size;
use super::track::Track;
use super::warmer::{Products, Warmer};
use super::{Contender, Report, Skip, Workload};
use crate::base::{Error, Result};
use crate::device::DeviceOptions;

/// Hears what has been measured so far, who runs next, and how much of the whole is done.
pub(crate) type Listener<'a> = &'a dyn Fn(&Report, Contender, f64);

pub(crate) struct Race<'a> {
    pub(super) track: Track<'a>,
    pub(super) standing: Standing,
}

#[derive(Default)]
pub(super) struct Standing {
    forecasts: Vec<(Contender, Forecast)>,
    /// Who has dropped out, and why.
    failures: Vec<(Contender, String)>,
    warmer: Option<Warmer<Products>>,
}

impl<'a> Race<'a> {
    pub(crate) async fn start(host: &'a dyn Host, options: DeviceOptions, effort: Effort) -> Result<Self> {
        let (mut track, mut standing) = (Track::open(host, options, effort).await?, Standing::default());
        if track.has_gpu() {
            let floor = track.time_step(Step::ReadBack, &Problem::generate(Workload::sort(1))?).await;
            track.wait_floor_ms = standing.survive(&track, Contender::ROUND_TRIP, floor).await?;
        }
        Ok(Self { track, standing })
    }

    #[cfg(browser)]
    pub(crate) fn info(&self) -> &crate::device::DeviceInfo {
        self.track.device().info()
    }

    /// Races the whole field. For the reader's own data, it also gives a correct output.
    pub(crate) fn compare<'b>(
        &'b mut self,
        problem: &'b Problem,
        listener: Listener<'b>,
    ) -> Pending<'b, (Report, Option<Vec<u32>>)> {
        let effort = self.track.effort;
        let entries = self.field(&problem.workload).into_iter().map(|contender| (contender, Some(effort)));
        self.run(problem, entries.collect(), listener)
    }

    pub(super) fn field(&self, workload: &Workload) -> Vec<Contender> {
        if workload.custom.is_some() {
            return Contender::CUSTOM_FIELD.into();
        }
        let ladder = if self.track.effort.explain { workload.kind().ladder() } else { &[] };
        Contender::field(ladder, self.track.host.has_javascript())
    }

    pub(super) fn run<'b>(
        &'b mut self,
        problem: &'b Problem,
        entries: Vec<Entry>,
        listener: Listener<'b>,
    ) -> Pending<'b, (Report, Option<Vec<u32>>)> {
        Box::pin(heat::run(&self.track, &mut self.standing, problem, entries, listener))
    }
}

impl Standing {
    /// Passes a failure on, unless it is one that only puts the contender out of the race.
    pub async fn survive<T>(
        &mut self,
        track: &Track<'_>,
        contender: Contender,
        outcome: Result<T>,
    ) -> Result<Option<T>> {
        let Err(Error::Unsupported { reason }) = outcome else { return outcome.map(Some) };
        // A cancellation looks the same, and comes again from here.
        track.clock.pause().await?;
        if contender == Contender::CpuAllCores {
            track.host.dismiss_team();
        }
        self.failures.push((contender, reason));
        Ok(None)
    }

    /// A device that fails one contender is not tried for the others.
    pub fn failure(&self, contender: Contender) -> Option<&str> {
        let applies =
            |failed: Contender| failed == contender || (failed.shares_the_device() && contender.mode().is_some());
        self.failures.iter().find(|(failed, _)| applies(*failed)).map(|(_, reason)| reason.as_str())
    }

    /// Why the contender cannot run at this size, if it cannot.
    pub async fn obstacle(
        &mut self,
        track: &Track<'_>,
        contender: Contender,
        workload: Workload,
    ) -> Result<Option<Skip>> {
        if contender.mode().is_some() && !track.has_gpu() {
            return Ok(Some(Skip::NoGpu));
        }
        if contender == Contender::CpuAllCores && team_size(&workload, track.host.cores()) < 2 {
            return Ok(Some(Skip::NoWorkers));
        }
        if self.failure(contender).is_some() {
            return Ok(Some(Skip::Failed));
        }
        track.host.announce(Some(contender), workload.size)?;
        // The three modes run the same kernels, and stand or fall together.
        let pacer = if let Contender::Gpu(_) = contender { Contender::ROUND_TRIP } else { contender };
        Ok(self.predict_too_slow(track, pacer, workload).await?.map(Skip::Slow))
    }

    /// Brings the GPU up to speed before a contender's turn, unless that is meant to be cold.
    pub async fn warm_for(&mut self, track: &Track<'_>, contender: Contender) -> Result<()> {
        if !contender.shares_the_device() || track.device().info().software {
            return Ok(());
        }
        let warmer = match &mut self.warmer {
            Some(warmer) => warmer,
            none => none.insert(Warmer::new(track.device(), &track.clock).await?),
        };
        warmer.warm(&track.clock).await
    }

    /// Lets a size's times count for the next.
    pub fn learn(&mut self, report: &Report) {
        for timing in &report.results {
            self.forecast(timing.contender).record(report.workload.work(), timing.median_ms);
        }
    }

    fn forecast(&mut self, contender: Contender) -> &mut Forecast {
        let index = self.forecasts.iter().position(|(known, _)| *known == contender).unwrap_or_else(|| {
            self.forecasts.push((contender, Forecast::default()));
            self.forecasts.len() - 1
        });
        &mut self.forecasts[index].1
    }

    /// A sweep has its earlier sizes to go by. Otherwise this climbs from a small size until the answer is plain.
    pub async fn predict_too_slow(
        &mut self,
        track: &Track<'_>,
        contender: Contender,
        workload: Workload,
    ) -> Result<Option<f64>> {
        let (work, is_custom) = (workload.work(), workload.custom.is_some());
        let is_function = is_custom && contender.mode().is_none();
        let limit = if is_function { track.effort.function_limit_ms } else { track.effort.limit_ms };
        let mut forecast = *self.forecast(contender);
        forecast.counts_sizes = is_custom;
        let mut probes: Vec<_> = std::iter::successors(workload.smaller(), Workload::smaller).collect();
        probes.retain(|_| forecast.is_empty());
        while let Some(probe) =
            probes.pop().filter(|_| !forecast.surely_fits(work, limit) && forecast.too_slow(work, limit).is_none())
        {
            if track.host.sketch(probe).is_err() {
                continue;
            }
            let problem = Problem::generate(probe)?;
            let mut runner = track.enter(contender, &problem).await?;
            let mut ms = track.clock.time(&mut *runner, 1).await?;
            if contender.mode().is_some() {
                // The first run may have compiled.
                ms = ms.min(track.clock.time(&mut *runner, 1).await?);
            }
            // A coarse clock may have read 0.
            forecast.record(probe.work(), ms + track.effort.sample_ms / 20.0);
        }
        *self.forecast(contender) = forecast;
        Ok(forecast.too_slow(work, limit))
    }
}
