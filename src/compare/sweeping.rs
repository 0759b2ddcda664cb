//! A sweep: a quick climb through the powers of two, and then a close look around each crossover.

use super::crossover::{self, Point};
use super::heat::Entry;
use super::problem::Problem;
use super::race::Race;
use super::share::team_size;
use super::{Contender, Crossover, Mode, Outcome, Report, Skip, Sweep, Workload};
use crate::Result;

/// Hears what has been measured so far, the size and the contender that run next, and how much of the whole is done.
pub(crate) type Listener<'a> = &'a dyn Fn(&Sweep, usize, Contender, f64);

/// The close look goes on until the sweep has taken the first of these, and for at least the second.
const SWEEP_MS: f64 = 20_000.0;
const LEAST_CLOSE_LOOK_MS: f64 = 5000.0;
/// About how much of a sweep's time the climb takes.
const CLIMB: f64 = 0.6;
/// The close look reaches this far beyond each end of a crossover, and has four sizes to a doubling.
const REACH: f64 = 1.6;
const STEPS: usize = 4;
/// A results file holds no more.
const MAX_REPORTS: usize = 64;

/// A contender with this many times the best CPU time is out of the question at the next size, or a near one.
const FAR_BEHIND: f64 = 16.0;
const BEHIND: f64 = 2.5;
/// A run shorter than this is taken anyway, for the chart.
const CHEAP_MS: f64 = 60.0;

struct Sweeping<'a, 'b> {
    race: &'a mut Race<'b>,
    listener: Listener<'a>,
    sweep: Sweep,
    /// How long each size of the climb took.
    costs: Vec<(usize, f64)>,
}

impl Race<'_> {
    /// Compares up to the workload's size.
    pub(crate) async fn sweep(&mut self, largest: Workload, listener: Listener<'_>) -> Result<Sweep> {
        let host = self.track.host;
        let mut workloads = largest.doublings();
        let fits = |workload: &Workload| workload.peak_bytes(team_size(workload, host.cores())) <= host.memory_budget();
        let fitting = workloads.partition_point(fits).max(1);
        let sweep =
            Sweep { reports: Vec::new(), crossovers: Vec::new(), is_short_of_memory: fitting < workloads.len() };
        workloads.truncate(fitting);

        let mut sweeping = Sweeping { race: self, listener, sweep, costs: Vec::new() };
        sweeping.climb(&workloads).await?;
        sweeping.look_closely().await?;
        Ok(sweeping.sweep)
    }
}

impl Sweeping<'_, '_> {
    fn now_ms(&self) -> f64 {
        self.race.track.clock.active_ms()
    }

    async fn climb(&mut self, workloads: &[Workload]) -> Result<()> {
        for (done, &workload) in workloads.iter().enumerate() {
            let (start_ms, effort) = (self.now_ms(), self.race.track.effort);
            let is_last = done + 1 == workloads.len();
            let entry =
                |contender| (contender, is_worth_climbing(contender, &self.sweep.reports, is_last).then_some(effort));
            let entries = self.race.field(&workload).into_iter().map(entry).collect();
            let progress = [done, done + 1].map(|done| CLIMB * done as f64 / workloads.len() as f64);
            let at = self.measure(workload, entries, progress).await?;
            self.race.standing.learn(&self.sweep.reports[at]);
            self.costs.push((workload.size, self.now_ms() - start_ms));
        }
        Ok(())
    }

    /// The modes share the time evenly.
    async fn look_closely(&mut self) -> Result<()> {
        let start_ms = self.now_ms();
        let end_ms = SWEEP_MS.max(start_ms + LEAST_CLOSE_LOOK_MS);
        let fraction = |ms: f64| CLIMB + (1.0 - CLIMB) * ((ms - start_ms) / (end_ms - start_ms)).min(1.0);
        let (mut spent_ms, mut seen) = ([0.0_f64; Mode::ALL.len()], Vec::new());
        while self.sweep.reports.len() < MAX_REPORTS {
            let now_ms = self.now_ms();
            let choices = self.sweep.crossovers.iter().filter_map(|crossover| {
                let is_open = |size| !seen.contains(&size) && now_ms + self.cost_ms(size) <= end_ms;
                Some((crossover.mode, next_size(crossover, &self.sweep.reports, &is_open)?))
            });
            let spent = |&(mode, _): &(Mode, usize)| spent_ms[mode as usize];
            let Some((mode, size)) = choices.min_by(|a, b| spent(a).total_cmp(&spent(b))) else { break };

            let workload = Workload { size, ..self.sweep.reports[0].workload };
            let effort = self.race.track.effort.near_a_crossing();
            let matters =
                |contender| contender == Contender::Gpu(mode) || is_close(contender, &self.sweep.reports, size);
            let entries = self.race.field(&workload).into_iter().map(|each| (each, matters(each).then_some(effort)));
            self.measure(workload, entries.collect(), [fraction(now_ms); 2]).await?;
            spent_ms[mode as usize] += self.now_ms() - now_ms;
            seen.push(size);
        }
        Ok(())
    }

    /// It has fewer contenders than the next size of the climb had, and more samples.
    fn cost_ms(&self, size: usize) -> f64 {
        self.costs.iter().find(|(climbed, _)| *climbed >= size).map_or(f64::INFINITY, |&(_, ms)| ms)
    }

    /// Races one size, over that stretch of the progress. Gives the place of its report.
    async fn measure(&mut self, workload: Workload, entries: Vec<Entry>, [from, to]: [f64; 2]) -> Result<usize> {
        let (sweep, tell) = (&mut self.sweep, self.listener);
        let listener = |_: &Report, next, fraction| tell(sweep, workload.size, next, from + (to - from) * fraction);
        let (report, _) = self.race.run(&Problem::generate(workload)?, entries, &listener).await?;
        let at = sweep.reports.partition_point(|other| other.workload.size < workload.size);
        match sweep.reports.get_mut(at).filter(|other| other.workload.size == workload.size) {
            Some(earlier) => earlier.improve_with(report),
            None => sweep.reports.insert(at, report),
        }
        sweep.crossovers = crossover::find(&sweep.reports);
        Ok(at)
    }
}

impl Report {
    /// Takes the timings of a closer look at the same size. A contender that was wrong in either stays wrong.
    fn improve_with(&mut self, closer: Self) {
        for timing in closer.results {
            self.skipped.retain(|(skipped, _)| *skipped != timing.contender);
            match self.results.iter_mut().find(|earlier| earlier.contender == timing.contender) {
                Some(earlier) if !earlier.correct => {}
                Some(earlier) => *earlier = timing,
                None => self.results.push(timing),
            }
        }
        for (contender, reason) in closer.failures {
            if !self.failures.iter().any(|(failed, _)| *failed == contender) {
                self.results.retain(|timing| timing.contender != contender);
                self.skipped.retain(|(skipped, _)| *skipped != contender);
                self.skipped.push((contender, Skip::Failed));
                self.failures.push((contender, reason));
            }
        }
    }
}

/// How many times the best CPU time the contender took, if both are known.
fn lag(report: &Report, contender: Contender) -> Option<f64> {
    Some(report.timing(contender)?.median_ms / report.best_cpu()?.median_ms)
}

/// A costly contender that is far behind is passed over: a cold GPU at every other size, since it will catch up, and
/// JavaScript for good.
fn is_worth_climbing(contender: Contender, earlier: &[Report], is_last: bool) -> bool {
    let is_hopeless = |report: &Report, most: f64| {
        let is_costly = report.timing(contender).is_some_and(|timing| timing.median_ms > CHEAP_MS);
        is_costly && lag(report, contender).is_some_and(|lag| lag > most)
    };
    match contender {
        Contender::COLD => is_last || !earlier.last().is_some_and(|report| is_hopeless(report, FAR_BEHIND)),
        Contender::JavaScript => !earlier.iter().any(|report| is_hopeless(report, BEHIND)),
        _ => true,
    }
}

/// Whether the contender is near the best CPU time at a size on either side of this one, or passes it between them.
fn is_close(contender: Contender, reports: &[Report], size: usize) -> bool {
    let at = reports.partition_point(|report| report.workload.size < size);
    let (below, above) = reports.split_at(at);
    let lags = [
        below.iter().rev().find_map(|report| lag(report, contender)),
        above.iter().find_map(|report| lag(report, contender)),
    ];
    let known = || lags.into_iter().flatten();
    known().any(|lag| lag < BEHIND) && known().any(|lag| lag > 1.0 / BEHIND)
}

/// The open size nearest to an end of the crossover, if there is a crossing to look at.
fn next_size(crossover: &Crossover, reports: &[Report], is_open: &dyn Fn(usize) -> bool) -> Option<usize> {
    // Only between sizes at which both sides can run.
    let has_both = |report: &&Report| report.best_cpu().is_some() && Point::of(report, crossover.mode).is_some();
    let (first, last) = (reports.iter().find(has_both)?, reports.iter().rfind(has_both)?);
    let ends = match crossover.outcome {
        Outcome::Always => return None,
        Outcome::Never if lag(last, Contender::Gpu(crossover.mode))? > BEHIND => return None,
        Outcome::Never => [crossover.to; 2],
        _ => [crossover.from, crossover.to],
    };
    let range = first.workload.size..=last.workload.size;
    let doublings =
        std::iter::successors(Some(*range.start()), |size| Some(2 * size)).take_while(|size| range.contains(size));
    let sizes = doublings.flat_map(|base| (STEPS..2 * STEPS).map(move |step| base * step / STEPS));
    let is_near = |size: usize| (ends[0] / REACH..=ends[1] * REACH).contains(&(size as f64));
    let distance =
        |size: usize| ends.map(|end| (size as f64 / end).ln().abs()).into_iter().fold(f64::INFINITY, f64::min);
    sizes
        .filter(|&size| range.contains(&size) && is_near(size) && is_open(size))
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}
