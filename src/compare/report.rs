use std::fmt;

use super::{Contender, Crossover, Workload};
use crate::device::DeviceInfo;
use crate::recording::Shader;

/// What one comparison found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What was raced.
    pub workload: Workload,
    /// The GPU, or why there was none.
    pub device: DeviceInfo,
    /// The contenders that ran.
    pub results: Vec<Timing>,
    /// Those that did not.
    pub skipped: Vec<(Contender, Skip)>,
    /// How many threads or workers [`Contender::CpuAllCores`] had.
    pub workers: usize,
    /// Where the GPU's time went.
    pub breakdown: Option<Breakdown>,
    /// How long reading back a single number takes. No cold or round-trip time can be less.
    pub wait_floor_ms: Option<f64>,
    /// The inputs were the caller's own, and not made from the seed.
    pub own_data: bool,
    /// Why each contender that is skipped as [`Skip::Failed`] is so, or why one that ran gave no breakdown.
    pub(crate) failures: Vec<(Contender, String)>,
    pub(crate) shaders: Vec<(Contender, Vec<Shader>)>,
}

/// One contender's time for one run of the job, and its verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// Who ran.
    pub contender: Contender,
    /// The middle sample.
    pub median_ms: f64,
    /// The true median is likely to be at least this. Stray samples do not move it.
    pub low_ms: f64,
    /// And at most this.
    pub high_ms: f64,
    /// The fastest sample.
    pub min_ms: f64,
    /// The slowest sample.
    pub max_ms: f64,
    /// How many samples there were. A quick job is repeated within each.
    pub runs: usize,
    /// Whether its output passed the check.
    pub correct: bool,
}

/// Why a contender did not run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Skip {
    /// Smaller sizes showed that one run would take about this many milliseconds.
    Slow(f64),
    /// There is no GPU.
    NoGpu,
    /// An array is past the GPU's limit.
    TooLarge,
    /// No further core is reported.
    NoWorkers,
    /// Its worker or its device failed, or gave no answer in time.
    Failed,
    /// It is too far from the others to move a crossover, so a sweep spent the time elsewhere.
    Unneeded,
}

/// The parts of a cold run, each timed alone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// What a cold run takes beyond a round trip.
    pub compile_ms: f64,
    /// Copying the inputs to the GPU.
    pub upload_ms: f64,
    /// The kernels.
    pub kernel_ms: f64,
    /// Copying the output back.
    pub read_back_ms: f64,
    /// `kernel_ms` is from the GPU's own timestamps, and not from the wall clock.
    pub timestamps: bool,
}

/// A comparison at each of a series of sizes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// By ascending size.
    pub reports: Vec<Report>,
    /// One for each mode that was measured against a CPU.
    pub crossovers: Vec<Crossover>,
    /// Why larger sizes were left out, if any were.
    pub(crate) cut: Option<Cut>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cut {
    /// The host has too little.
    Memory,
    /// A custom job's function would take too long.
    Slow,
}

impl Report {
    /// The version of the stored form.
    pub const VERSION: u32 = 1;

    pub(super) fn empty(workload: Workload, device: DeviceInfo) -> Self {
        let (results, skipped, failures, shaders) = Default::default();
        let (breakdown, wait_floor_ms) = (None, None);
        Self {
            workload,
            device,
            results,
            skipped,
            workers: 0,
            breakdown,
            wait_floor_ms,
            own_data: false,
            failures,
            shaders,
        }
    }

    /// Takes the timings of a closer look at the same size. A contender that was wrong in either stays wrong.
    pub(super) fn improve_with(&mut self, closer: Self) {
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

    /// A contender's timing, if it ran.
    pub fn timing(&self, contender: Contender) -> Option<&Timing> {
        self.results.iter().find(|timing| timing.contender == contender)
    }

    /// Why a contender did not run, if it did not.
    pub fn skip(&self, contender: Contender) -> Option<Skip> {
        self.skipped.iter().find(|(skipped, _)| *skipped == contender).map(|&(_, skip)| skip)
    }

    /// The CPU contender with the least median, of those that were correct.
    pub fn best_cpu(&self) -> Option<&Timing> {
        let cpus = self.results.iter().filter(|timing| timing.correct && timing.contender.mode().is_none());
        cpus.min_by(|a, b| a.median_ms.total_cmp(&b.median_ms))
    }

    /// How many times as fast as the best CPU contender. A wrong result has no speed-up.
    pub fn speedup(&self, timing: &Timing) -> Option<f64> {
        self.best_cpu().filter(|_| timing.correct).map(|best| best.median_ms / timing.median_ms)
    }

    /// Keys, or floating-point operations, a second.
    pub fn rate(&self, timing: &Timing) -> f64 {
        1e3 * self.workload.work() / timing.median_ms
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slow(ms) => write!(formatter, "one run would take about {} ms", *ms as u64),
            Self::NoGpu => formatter.write_str("there is no GPU to run on"),
            Self::TooLarge => formatter.write_str("an array is past the device's limit"),
            Self::NoWorkers => formatter.write_str("no further core is reported"),
            Self::Failed => formatter.write_str("it failed, or gave no answer in time"),
            Self::Unneeded => formatter.write_str("it cannot move a crossover at this size"),
        }
    }
}
