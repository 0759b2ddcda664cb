//! A sweep: a quick climb through the powers of two, and then a close look around each crossover.

use super::heat::Entry;
use super::race::Race;
use super::report::Cut;
use super::share::team_size;
use super::trend::Point;
use super::{Contender, Crossover, Mode, Outcome, Report, Sweep, Workload, crossover};
use crate::base::Result;

/// Hears what has been measured so far, the size and the contender that run next, and how much of the whole is done.
pub(crate) type Listener<'a> = &'a dyn Fn(&Sweep, usize, Contender, f64);

/// The close look goes on until the sweep has taken the first of these, and for at least the second.
const SWEEP_MS: f64 = 20_000.0;
const LEAST_CLOSE_LOOK_MS: f64 = 5000.0;
/// About how much of a sweep's time the climb takes.
const CLIMB: f64 = 0.6;
/// The close look reaches this far beyond each end of a crossover, and has eight sizes to a doubling.
const REACH: f64 = 1.5;
const STEPS: usize = 8;
/// A mode whose answer is still a range gets this many times the time of one whose answer is not.
const RANGE_SHARE: f64 = 4.0;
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
        let sweep = Sweep {
            reports: Vec::new(),
            crossovers: Vec::new(),
            cut: (fitting < workloads.len()).then_some(Cut::Memory),
        };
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
            if let Some(cut) = self.race.obstacle_to(workload, &self.sweep.reports).await? {
                self.sweep.cut = Some(cut);
                break;
            }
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

    /// The modes take turns, so that none is judged by one moment of the machine's.
    async fn look_closely(&mut self) -> Result<()> {
        let start_ms = self.now_ms();
        let end_ms = SWEEP_MS.max(start_ms + LEAST_CLOSE_LOOK_MS);
        let fraction = |ms: f64| CLIMB + (1.0 - CLIMB) * ((ms - start_ms) / (end_ms - start_ms)).min(1.0);
        let (mut spent_ms, mut seen) = ([0.0_f64; Mode::ALL.len()], Vec::new());
        while self.sweep.reports.len() < MAX_REPORTS {
            let now_ms = self.now_ms();
            let choices = self.sweep.crossovers.iter().filter(|crossover| self.can_repeat(crossover.mode)).filter_map(
                |crossover| {
                    let size = next_size(crossover, &self.sweep.reports, &seen, &|size| {
                        now_ms + self.cost_ms(size) <= end_ms
                    })?;
                    let share =
                        if matches!(crossover.outcome, Outcome::Range | Outcome::Level) { RANGE_SHARE } else { 1.0 };
                    Some((spent_ms[crossover.mode as usize] / share, crossover.mode, size))
                },
            );
            let Some((_, mode, size)) = choices.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };

            let workload = Workload { size, ..self.sweep.reports[0].workload };
            let effort = self.race.track.effort.near_a_crossing();
            let matters = |contender| {
                let is_wanted = contender == Contender::Gpu(mode) || is_close(contender, &self.sweep.reports, size);
                is_wanted && self.race.standing.failure(contender).is_none()
            };
            let entries = self.race.field(&workload).into_iter().map(|each| (each, matters(each).then_some(effort)));
            self.measure(workload, entries.collect(), [fraction(now_ms); 2]).await?;
            spent_ms[mode as usize] += self.now_ms() - now_ms;
            seen.push(size);
        }
        Ok(())
    }

    /// Whether the mode is still in the race, and so is every CPU contender that it has been measured against.
    fn can_repeat(&self, mode: Mode) -> bool {
        let best_cpus = self.sweep.reports.iter().filter_map(Report::best_cpu).map(|timing| timing.contender);
        best_cpus.chain([Contender::Gpu(mode)]).all(|contender| self.race.standing.failure(contender).is_none())
    }

    /// It has fewer contenders than the next size of the climb had, and more samples.
    fn cost_ms(&self, size: usize) -> f64 {
        self.costs.iter().find(|(climbed, _)| *climbed >= size).map_or(f64::INFINITY, |&(_, ms)| ms)
    }

    /// Races one size, over that stretch of the progress. Gives the place of its report.
    async fn measure(&mut self, workload: Workload, entries: Vec<Entry>, [from, to]: [f64; 2]) -> Result<usize> {
        let (sweep, tell) = (&mut self.sweep, self.listener);
        let listener = |_: &Report, next, fraction| tell(sweep, workload.size, next, from + (to - from) * fraction);
        let problem = self.race.track.host.pose(workload)?;
        let (report, _) = self.race.run(&problem, entries, &listener).await?;
        let at = sweep.reports.partition_point(|other| other.workload.size < workload.size);
        match sweep.reports.get_mut(at).filter(|other| other.workload.size == workload.size) {
            Some(earlier) => earlier.improve_with(report),
            None => sweep.reports.insert(at, report),
        }
        sweep.crossovers = crossover::find(&sweep.reports);
        Ok(at)
    }
}

/// How many times the best CPU time the contender took, if both are known.
fn lag(report: &Report, contender: Contender) -> Option<f64> {
    Some(report.timing(contender)?.median_ms / report.best_cpu()?.median_ms)
}

/// A costly contender that is far behind is passed over: a cold GPU at every other size, since it will catch up, and
/// JavaScript for good, unless it is a custom job's function, which runs anyway.
fn is_worth_climbing(contender: Contender, earlier: &[Report], is_last: bool) -> bool {
    let is_hopeless = |report: &Report, most: f64| {
        let is_costly = report.timing(contender).is_some_and(|timing| timing.median_ms > CHEAP_MS);
        is_costly && lag(report, contender).is_some_and(|lag| lag > most)
    };
    match contender {
        Contender::COLD => is_last || !earlier.last().is_some_and(|report| is_hopeless(report, FAR_BEHIND)),
        Contender::JavaScript => {
            !earlier.iter().any(|report| report.workload.custom.is_none() && is_hopeless(report, BEHIND))
        }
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

/// Where to look next, if there is a crossing to look at: its middle, and then the widest gap in and around it.
fn next_size(
    crossover: &Crossover,
    reports: &[Report],
    seen: &[usize],
    is_affordable: &dyn Fn(usize) -> bool,
) -> Option<usize> {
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
    let apart = |size: usize, other: f64| (size as f64 / other).ln().abs();
    let is_within = |size: usize, reach: f64| (ends[0] / reach..=ends[1] * reach).contains(&(size as f64));
    let merit = |size: usize| {
        let gap = seen.iter().map(|&other| apart(size, other as f64)).fold(REACH.ln(), f64::min);
        gap * if is_within(size, 1.0) { 2.0 } else { 1.0 } - 0.1 * apart(size, (ends[0] * ends[1]).sqrt())
    };
    sizes
        .filter(|&size| range.contains(&size) && is_within(size, REACH) && !seen.contains(&size) && is_affordable(size))
        .max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Device;
    use crate::compare::{Skip, Timing};

    const MODE: Contender = Contender::ROUND_TRIP;

    fn report(size: usize, times: &[(Contender, f64)]) -> Report {
        let timing = |&(contender, ms): &(Contender, f64)| Timing {
            contender,
            median_ms: ms,
            low_ms: ms,
            high_ms: ms,
            min_ms: ms,
            max_ms: ms,
            runs: 3,
            correct: true,
        };
        let device = Device::on_cpu(None).info().clone();
        Report { results: times.iter().map(timing).collect(), ..Report::empty(Workload::sort(size), device) }
    }

    /// The CPU takes a millisecond a key, and the GPU always `gpu_ms`.
    fn climbed(gpu_ms: f64) -> Vec<Report> {
        (8..14).map(|power| report(1 << power, &[(Contender::Cpu, f64::from(1 << power)), (MODE, gpu_ms)])).collect()
    }

    fn looks(reports: &[Report], most_affordable: usize) -> Vec<usize> {
        let (crossover, mut seen) = (crossover::find(reports)[0], Vec::new());
        while let Some(size) = next_size(&crossover, reports, &seen, &|size| size <= most_affordable) {
            seen.push(size);
        }
        seen
    }

    #[test]
    fn the_close_look_starts_at_the_crossing_and_stays_near_it() {
        let mut sizes = looks(&climbed(1400.0), usize::MAX);
        assert_eq!(sizes[0], 1408);
        sizes.sort_unstable();
        assert_eq!(sizes, [960, 1024, 1152, 1280, 1408, 1536, 1664, 1792, 1920, 2048]);
        assert_eq!(looks(&climbed(1400.0), 1000), [960]);
    }

    #[test]
    fn there_is_no_close_look_without_a_near_crossing() {
        assert_eq!([1.0, 1e6].map(|gpu_ms| looks(&climbed(gpu_ms), usize::MAX)), [[0; 0]; 2]);
        assert!(looks(&climbed(10_000.0), usize::MAX).iter().all(|size| (5000..=8192).contains(size)));
    }

    #[test]
    fn a_cpu_that_got_too_slow_is_carried_forward_and_never_looked_at_closely() {
        let mut reports = climbed(5000.0);
        reports[5] =
            Report { skipped: vec![(Contender::Cpu, Skip::Slow(20_000.0))], ..report(8192, &[(MODE, 5000.0)]) };
        let found = crossover::find(&reports)[0];
        assert!(found.from > 4096.0 && found.to < 8192.0 && found.estimated_from == Some(8192.0), "{found:?}");
        assert!(looks(&reports, usize::MAX).iter().all(|&size| size <= 4096));
    }

    #[test]
    fn only_costly_contenders_that_are_far_behind_are_passed_over() {
        let after = |contender, ms| [report(256, &[(Contender::Cpu, 2.0), (contender, ms)])];
        assert!(!is_worth_climbing(Contender::COLD, &after(Contender::COLD, 200.0), false));
        assert!(is_worth_climbing(Contender::COLD, &after(Contender::COLD, 200.0), true));
        assert!(is_worth_climbing(Contender::COLD, &after(Contender::JavaScript, 200.0), false));
        assert!(!is_worth_climbing(Contender::JavaScript, &after(Contender::JavaScript, 200.0), true));
        assert!(is_worth_climbing(Contender::JavaScript, &after(Contender::JavaScript, 50.0), false));
        assert_eq!([1500, 300, 8000].map(|size| is_close(MODE, &climbed(1400.0), size)), [true, false, false]);
    }

    #[test]
    fn a_second_look_does_not_hide_a_wrong_result() {
        let mut first = report(256, &[(Contender::Cpu, 2.0), (MODE, 3.0)]);
        first.results[1].correct = false;
        first.improve_with(report(256, &[(Contender::Cpu, 1.0), (MODE, 1.0)]));
        assert_eq!(
            Vec::from_iter(first.results.iter().map(|timing| (timing.median_ms, timing.correct))),
            [(1.0, true), (3.0, false)]
        );
    }
}
