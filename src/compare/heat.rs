//! The race at one size.
//!
//! A machine's speed drifts, so the contenders take their samples in turns. The first round enters each, warms it up and
//! checks it. Later rounds only sample, and then each output is checked again.

use super::host::Runner;
use super::problem::{Problem, digest};
use super::race::{Listener, Standing};
use super::sampling::{Effort, MAX_SAMPLES, Sampler};
use super::share::team_size;
use super::track::Track;
use super::{Contender, Mode, Report, Skip};
use crate::base::{Error, Result, memory};

/// A contender, and how hard to measure it. With no effort it is passed over.
pub(super) type Entry = (Contender, Option<Effort>);

/// About how much of a heat's time its first round takes.
const FIRST_ROUND: f64 = 0.6;
/// After that round, the listener hears no more often than this: drawing takes a core from the contenders.
const QUIET_MS: f64 = 250.0;

struct Heat<'a> {
    track: &'a Track<'a>,
    standing: &'a mut Standing,
    problem: &'a Problem,
    report: Report,
    /// The first output of a CPU contender that passed its check.
    reference: Option<Vec<u32>>,
    /// For the reader's own data: a correct output, and the GPU's if there is one.
    answer: Option<Vec<u32>>,
}

/// A contender that has more samples to take.
struct Lane<'a> {
    contender: Contender,
    runner: Box<dyn Runner + 'a>,
    sampler: Sampler,
    /// Whether it passed the test that stands in for a reference.
    is_proven: bool,
    /// The digest of the output that was checked, if that was correct.
    correct_output: Option<u64>,
}

pub(super) async fn run(
    track: &Track<'_>,
    standing: &mut Standing,
    problem: &Problem,
    entries: Vec<Entry>,
    listener: Listener<'_>,
) -> Result<(Report, Option<Vec<u32>>)> {
    let report = Report {
        workers: team_size(&problem.workload, track.host.cores()),
        wait_floor_ms: track.wait_floor_ms,
        own_data: problem.own,
        ..Report::empty(problem.workload, track.device().info().clone())
    };
    let mut heat = Heat { track, standing, problem, report, reference: None, answer: None };
    let mut lanes = Vec::new();
    for (done, &(contender, effort)) in entries.iter().enumerate() {
        listener(&heat.report, contender, FIRST_ROUND * done as f64 / entries.len() as f64);
        track.clock.pause().await?;
        let lane = heat.first_turn(contender, effort).await;
        lanes.extend(heat.survive(contender, lane).await?.flatten());
    }
    heat.take_turns(lanes, listener).await?;
    if track.effort.explain {
        let explained = heat.explain().await;
        // The figures are complete without it.
        if heat.standing.survive(track, Contender::RESIDENT, explained).await?.is_none() {
            heat.report
                .failures
                .extend(heat.standing.failure(Contender::RESIDENT).map(|reason| (Contender::RESIDENT, reason.into())));
        }
    }
    // A kernel may have failed its self-check meanwhile.
    heat.report.device = track.device().info().clone();
    Ok((heat.report, heat.answer))
}

impl<'a> Heat<'a> {
    /// Gives a lane, if the contender ran and has more samples to take.
    async fn first_turn(&mut self, contender: Contender, effort: Option<Effort>) -> Result<Option<Lane<'a>>> {
        let (track, problem) = (self.track, self.problem);
        let obstacle = self.standing.obstacle(track, contender, problem.workload).await?;
        let (None, Some(mut effort)) = (obstacle, effort) else {
            let cause = obstacle.filter(|&skip| effort.is_some() || skip != Skip::Failed);
            self.skip(contender, cause.unwrap_or(Skip::Unneeded));
            return Ok(None);
        };
        let is_proven = self.reference.is_none() && track.passes_stand_in(contender, &problem.workload).await?;
        let mut runner = track.enter(contender, problem).await?;
        if contender.shares_the_device() {
            // This run compiles.
            let shaders = runner.observe(1).await?.shaders;
            self.report.shaders.extend((effort.explain && !shaders.is_empty()).then_some((contender, shaders)));
            runner.poison().await?;
        }
        if contender.mode() == Some(Mode::Resident) {
            effort = effort.outweighing(track.wait_floor_ms.unwrap_or(0.0));
        }
        self.make_way_for(contender).await?;
        let sampler = match contender {
            Contender::COLD => Sampler::cold(&track.clock, &mut *runner, effort).await?,
            _ => Sampler::warm(&track.clock, &mut *runner, effort).await?,
        };
        let mut lane = Lane { contender, runner, sampler, is_proven, correct_output: None };
        // The ladder is compared with no CPU, so it need not hold its memory through everyone's turns.
        while contender.shares_the_device() && !matches!(contender, Contender::Gpu(_)) && !lane.sampler.is_done() {
            self.sample(&mut lane).await?;
        }
        self.check(&mut lane).await?;
        if lane.sampler.is_done() {
            return Ok(None);
        }
        lane.runner.poison().await?;
        Ok(Some(lane))
    }

    async fn take_turns(&mut self, mut lanes: Vec<Lane<'a>>, listener: Listener<'_>) -> Result<()> {
        let mut told_ms = self.track.clock.active_ms();
        for round in 1..MAX_SAMPLES {
            for lane in &mut lanes {
                if lane.sampler.is_done() || self.standing.failure(lane.contender).is_some() {
                    continue;
                }
                if self.track.clock.active_ms() - told_ms >= QUIET_MS {
                    let fraction = FIRST_ROUND + (1.0 - FIRST_ROUND) * (1.0 - 1.0 / round as f64);
                    listener(&self.report, lane.contender, fraction);
                    told_ms = self.track.clock.active_ms();
                }
                let sampled = self.sample(lane).await;
                self.survive(lane.contender, sampled).await?;
            }
        }
        // One whose device failed another keeps the figure of its first turn, which was checked.
        for mut lane in lanes {
            if self.standing.failure(lane.contender).is_none() {
                let checked = self.check(&mut lane).await;
                self.survive(lane.contender, checked).await?;
            }
        }
        Ok(())
    }

    async fn explain(&mut self) -> Result<()> {
        if self.report.timing(Contender::RESIDENT).is_some() && self.standing.failure(Contender::RESIDENT).is_none() {
            self.make_way_for(Contender::RESIDENT).await?;
            self.report.breakdown = self.track.break_down(self.problem, &self.report).await?;
        }
        Ok(())
    }

    async fn make_way_for(&mut self, contender: Contender) -> Result<()> {
        self.track.host.announce(Some(contender), self.problem.workload.size)?;
        self.standing.warm_for(self.track, contender).await
    }

    async fn sample(&mut self, lane: &mut Lane<'_>) -> Result<()> {
        self.make_way_for(lane.contender).await?;
        if lane.contender == Contender::COLD {
            lane.runner.poison().await?;
        }
        lane.sampler.take(&self.track.clock, &mut *lane.runner).await
    }

    /// Checks what the lane's last run left, and puts its figures in the report. Once wrong, it stays wrong.
    async fn check(&mut self, lane: &mut Lane<'_>) -> Result<()> {
        let (contender, problem) = (lane.contender, self.problem);
        self.track.host.announce(Some(contender), problem.workload.size)?;
        let output = lane.runner.output().await?;
        let digest = digest(&output);
        let was_wrong = self.report.timing(contender).is_some_and(|timing| !timing.correct);
        let reference = self.reference.as_deref();
        let passes = || (reference.is_some() || lane.is_proven) && problem.judge(contender, &output, reference);
        let correct = !was_wrong && (lane.correct_output == Some(digest) || passes());
        let timing = lane.sampler.timing(contender, correct);
        match self.report.results.iter_mut().find(|earlier| earlier.contender == contender) {
            Some(earlier) => *earlier = timing,
            None => self.report.results.push(timing),
        }
        if !correct || lane.correct_output.replace(digest).is_some() {
            return Ok(());
        }
        if problem.own && (self.answer.is_none() || contender == Contender::ROUND_TRIP) {
            self.answer = Some(memory::copy(&output)?);
        }
        // JavaScript may change the bits of a NaN, and nothing on the GPU may vouch for the GPU.
        if self.reference.is_none() && matches!(contender, Contender::Cpu | Contender::CpuAllCores) {
            self.reference = Some(output);
        }
        Ok(())
    }

    /// As [`Standing::survive`], and the report says who was left out.
    async fn survive<T>(&mut self, contender: Contender, outcome: Result<T>) -> Result<Option<T>> {
        let (value, skip) = match outcome {
            Err(Error::TooLarge { .. }) if contender.mode().is_some() => (None, Skip::TooLarge),
            outcome => (self.standing.survive(self.track, contender, outcome).await?, Skip::Failed),
        };
        if value.is_none() {
            self.report.results.retain(|timing| timing.contender != contender);
            self.skip(contender, skip);
        }
        Ok(value)
    }

    fn skip(&mut self, contender: Contender, skip: Skip) {
        self.report.skipped.push((contender, skip));
        if let Some(reason) = self.standing.failure(contender).filter(|_| skip == Skip::Failed) {
            self.report.failures.push((contender, reason.into()));
        }
    }
}
