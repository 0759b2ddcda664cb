//! How many samples a contender gets, how long each is, and what they come to.

use super::clock::{Clock, tick_ms};
use super::host::Runner;
use super::{Contender, Timing};
use crate::base::Result;

/// A sample spans at least this many ticks of the clock.
const TICKS_A_SAMPLE: f64 = 20.0;
const MAX_BATCH: u32 = 1 << 16;
pub(super) const MAX_SAMPLES: usize = 15;
/// A run that is still this much quicker than the one before is part of the warm-up.
const STILL_WARMING: f64 = 0.85;
/// No median is trusted to better than the first, and a lone sample only to the second, as logarithms.
const LEAST_MARGIN: f64 = 0.03;
const LONE_MARGIN: f64 = 0.15;

/// How hard to measure each contender.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// A contender whose one run would take longer is skipped.
    pub limit_ms: f64,
    /// The same for a custom job on the CPU. Every check needs its function, so the race ends where that is skipped.
    pub function_limit_ms: f64,
    /// The least length of a sample.
    pub sample_ms: f64,
    /// Sampling goes on for this long, or for several times as long to get `wanted_samples`.
    pub spend_ms: f64,
    pub wanted_samples: usize,
    /// Run the ladder too, and find where the time went.
    pub explain: bool,
}

impl Effort {
    pub(crate) const ONE_SIZE: Self = Self {
        limit_ms: 3000.0,
        function_limit_ms: 30_000.0,
        sample_ms: 10.0,
        spend_ms: 200.0,
        wanted_samples: 5,
        explain: true,
    };
    pub(crate) const SWEEP: Self = Self {
        limit_ms: 700.0,
        function_limit_ms: 4000.0,
        sample_ms: 4.0,
        spend_ms: 20.0,
        wanted_samples: 3,
        explain: false,
    };

    /// For the sizes that decide a crossover.
    pub(super) fn near_a_crossing(self) -> Self {
        Self { spend_ms: 4.0 * self.spend_ms, wanted_samples: self.wanted_samples + 2, ..self }
    }

    /// Lengthens the samples to suit this machine's clock.
    pub(super) fn for_this_clock(self) -> Self {
        // Some privacy settings tick every 100 ms, and no reader waits for twenty of those.
        Self { sample_ms: self.sample_ms.max((TICKS_A_SAMPLE * tick_ms()).min(400.0)), ..self }
    }

    /// A resident batch ends with one wait, which is not the kernels' time. In Chromium a long one takes 2 ms more.
    pub(super) fn outweighing(self, wait_ms: f64) -> Self {
        // Not `clamp`, whose panic would bring the printing of floats into the wasm.
        Self { sample_ms: (20.0 * wait_ms).max(3.0 * self.sample_ms).min(10.0 * self.sample_ms), ..self }
    }

    fn most_ms(&self) -> f64 {
        6.0 * self.spend_ms.max(self.sample_ms)
    }
}

/// One contender's samples, which it takes one at a time so that others can take theirs in between.
pub(super) struct Sampler {
    effort: Effort,
    most_samples: usize,
    batch: u32,
    /// Times for one run of the job, in ascending order. Never empty once started.
    samples: Vec<f64>,
    spent_ms: f64,
}

impl Sampler {
    fn new(effort: Effort, most_samples: usize) -> Self {
        Self { effort, most_samples, batch: 1, samples: Vec::new(), spent_ms: 0.0 }
    }

    /// Runs until the time settles, and takes the first sample. The output is poisoned again after the first run, so that
    /// an answer left over from that one does not pass.
    pub async fn warm(clock: &Clock<'_>, runner: &mut dyn Runner, effort: Effort) -> Result<Self> {
        let mut sampler = Self::new(effort, MAX_SAMPLES);
        let mut last = clock.time(runner, 1).await?;
        // A run this long is not worth repeating for a warm-up.
        if last >= effort.limit_ms / 3.0 {
            return Ok(Self { most_samples: 1, samples: vec![last], ..sampler });
        }
        runner.poison().await?;
        sampler.lengthen(last);
        let mut warmed_ms = last;
        loop {
            sampler.take(clock, runner).await?;
            warmed_ms += sampler.spent_ms;
            if sampler.samples[0] > STILL_WARMING * last || warmed_ms > effort.most_ms() {
                return Ok(sampler);
            }
            (last, sampler.spent_ms) = (sampler.samples.remove(0), 0.0);
        }
    }

    /// Takes the first of a few samples of single runs, with no warm-up.
    pub async fn cold(clock: &Clock<'_>, runner: &mut dyn Runner, effort: Effort) -> Result<Self> {
        let mut sampler = Self::new(Effort { sample_ms: 0.0, ..effort }, effort.wanted_samples);
        sampler.take(clock, runner).await.map(|()| sampler)
    }

    pub async fn take(&mut self, clock: &Clock<'_>, runner: &mut dyn Runner) -> Result<()> {
        loop {
            let ms = clock.time(runner, self.batch).await?;
            if !self.lengthen(ms) {
                self.add(ms.max(f64::EPSILON) / f64::from(self.batch));
                self.spent_ms += ms;
                return Ok(());
            }
        }
    }

    /// Grows the batch if `ms` is too short for a sample. Code gets faster as it is optimised, so that may happen late.
    fn lengthen(&mut self, ms: f64) -> bool {
        let is_short = ms < self.effort.sample_ms && self.batch < MAX_BATCH;
        if is_short {
            let growth = (1.5 * self.effort.sample_ms / ms).min(8.0);
            self.batch = ((f64::from(self.batch) * growth).ceil() as u32).min(MAX_BATCH);
        }
        is_short
    }

    fn add(&mut self, ms: f64) {
        insert_in_order(&mut self.samples, ms);
    }

    pub fn count(&self) -> usize {
        self.samples.len()
    }

    pub fn is_done(&self) -> bool {
        let allowed_ms =
            if self.count() < self.effort.wanted_samples { self.effort.most_ms() } else { self.effort.spend_ms };
        self.count() >= self.most_samples || self.spent_ms >= allowed_ms
    }

    pub fn median_ms(&self) -> f64 {
        median(&self.samples)
    }

    pub fn timing(&self, contender: Contender, correct: bool) -> Timing {
        let (median_ms, runs) = (self.median_ms(), self.count());
        // By the median deviation, which stray samples do not move. 3.6 makes it a 95% interval for normal noise.
        let mut deviations = Vec::new();
        self.samples.iter().for_each(|ms| insert_in_order(&mut deviations, (ms / median_ms).ln().abs()));
        let margin = if runs == 1 { LONE_MARGIN } else { 3.6 * median(&deviations) / (runs as f64).sqrt() };
        let factor = margin.max(LEAST_MARGIN).exp();
        let (min_ms, max_ms) = (self.samples[0], self.samples[runs - 1]);
        Timing {
            contender,
            median_ms,
            low_ms: median_ms / factor,
            high_ms: median_ms * factor,
            min_ms,
            max_ms,
            runs,
            correct,
        }
    }
}

fn insert_in_order(numbers: &mut Vec<f64>, number: f64) {
    numbers.insert(numbers.partition_point(|&other| other < number), number);
}

fn median(ascending: &[f64]) -> f64 {
    (ascending[(ascending.len() - 1) / 2] + ascending[ascending.len() / 2]) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(samples: &[f64]) -> Timing {
        let mut sampler = Sampler::new(Effort::SWEEP, MAX_SAMPLES);
        samples.iter().for_each(|&ms| sampler.add(ms));
        sampler.timing(Contender::Cpu, true)
    }

    #[test]
    fn the_median_and_the_range_do_not_depend_on_the_order_of_arrival() {
        let Timing { median_ms, min_ms, max_ms, .. } = timing(&[9.0, 1.0, 4.0]);
        assert_eq!((median_ms, min_ms, max_ms), (4.0, 1.0, 9.0));
        assert_eq!(timing(&[9.0, 1.0, 4.0, 2.0]).median_ms, 3.0);
    }

    #[test]
    fn stray_samples_leave_the_interval_alone_and_noise_widens_it() {
        let width = |samples: &[f64]| (100.0 * timing(samples).high_ms / timing(samples).low_ms).round();
        assert_eq!(width(&[10.0, 10.1, 90.0]), 106.0);
        assert_eq!(width(&[0.5, 9.9, 10.0, 10.1, 90.0]), 106.0);
        assert_eq!(width(&[8.0, 9.0, 10.0, 11.0, 12.0]), 140.0);
        assert_eq!(width(&[10.0]), 135.0);
    }
}
