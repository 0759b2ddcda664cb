//! Times a runner with a clock that may be coarse.

use web_time::Instant;

use super::host::{Host, Runner};
use crate::Result;

/// A sample spans at least this many ticks of the clock.
const TICKS_A_SAMPLE: f64 = 20.0;
const MAX_BATCH: u32 = 1 << 16;
const MAX_SAMPLES: usize = 15;

/// How hard to measure each contender.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// A contender whose one run would take longer is skipped.
    pub limit_ms: f64,
    /// The least length of a sample.
    pub sample_ms: f64,
    /// Sampling goes on for this long, or for several times as long to get `wanted_samples`.
    pub spend_ms: f64,
    pub wanted_samples: usize,
    /// Run the ladder too, and find where the time went.
    pub explain: bool,
}

impl Effort {
    pub(crate) const ONE_SIZE: Self =
        Self { limit_ms: 3000.0, sample_ms: 10.0, spend_ms: 200.0, wanted_samples: 5, explain: true };
    pub(crate) const SWEEP: Self =
        Self { limit_ms: 700.0, sample_ms: 4.0, spend_ms: 30.0, wanted_samples: 3, explain: false };

    /// Lengthens the samples to suit this machine's clock.
    pub(super) fn for_this_clock(self) -> Self {
        let tick = (0..3).map(|_| next_tick_ms()).fold(f64::INFINITY, f64::min);
        // Some privacy settings tick every 100 ms, and no reader waits for twenty of those.
        Self { sample_ms: self.sample_ms.max((TICKS_A_SAMPLE * tick).min(400.0)), ..self }
    }

    fn is_enough(&self, samples: usize, spent_ms: f64) -> bool {
        let allowed =
            if samples < self.wanted_samples { 6.0 * self.spend_ms.max(self.sample_ms) } else { self.spend_ms };
        samples >= MAX_SAMPLES || spent_ms >= allowed
    }
}

fn next_tick_ms() -> f64 {
    let start = Instant::now();
    // Bounded, because a test's fake clock may never tick.
    (0..10_000_000).map(|_| milliseconds_since(start)).find(|&elapsed| elapsed > 0.0).unwrap_or(0.0)
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

/// Times for one run of the job, in milliseconds and in ascending order. Never empty.
pub(super) struct Samples(Vec<f64>);

impl Samples {
    fn add(&mut self, ms: f64) {
        self.0.insert(self.0.partition_point(|&other| other < ms), ms);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn median(&self) -> f64 {
        (self.0[(self.0.len() - 1) / 2] + self.0[self.0.len() / 2]) / 2.0
    }

    pub fn range(&self) -> (f64, f64) {
        (self.0[0], self.0[self.0.len() - 1])
    }
}

/// The time of `times` runs. It is taken again if the tab was hidden meanwhile.
pub(super) async fn time(host: &dyn Host, runner: &mut dyn Runner, times: u32) -> Result<f64> {
    host.pause().await?;
    loop {
        let start = Instant::now();
        runner.run(times).await?;
        let elapsed = milliseconds_since(start);
        if !host.pause().await? {
            return Ok(elapsed);
        }
    }
}

/// Grows the batch until a sample is long enough, which also warms the runner up, and then samples.
/// The output is poisoned again after the first run, so that an answer left over from that one does not pass.
pub(super) async fn sample(host: &dyn Host, runner: &mut dyn Runner, effort: &Effort) -> Result<Samples> {
    let mut batch = 1;
    runner.poison().await?;
    let mut last = time(host, runner, batch).await?;
    // A run this long is not worth repeating for a warm-up.
    if last >= effort.limit_ms / 3.0 {
        return Ok(Samples(vec![last]));
    }
    runner.poison().await?;
    let (mut samples, mut spent) = (Samples(Vec::new()), 0.0);
    while samples.count() == 0 || !effort.is_enough(samples.count(), spent) {
        // Code gets faster as it is optimised, so the batch may have to grow again, and the samples start over.
        if last < effort.sample_ms && batch < MAX_BATCH {
            batch = ((f64::from(batch) * (1.5 * effort.sample_ms / last).min(8.0)).ceil() as u32).min(MAX_BATCH);
            (samples, spent) = (Samples(Vec::new()), 0.0);
        }
        last = time(host, runner, batch).await?;
        if last >= effort.sample_ms || batch == MAX_BATCH {
            samples.add(last.max(f64::EPSILON) / f64::from(batch));
            spent += last;
        }
    }
    Ok(samples)
}

/// Samples of single runs, the first one included.
pub(super) async fn sample_cold(host: &dyn Host, runner: &mut dyn Runner, effort: &Effort) -> Result<Samples> {
    let (mut samples, mut spent) = (Samples(Vec::new()), 0.0);
    while samples.count() < effort.wanted_samples && !effort.is_enough(samples.count(), spent) {
        runner.poison().await?;
        let ms = time(host, runner, 1).await?.max(f64::EPSILON);
        samples.add(ms);
        spent += ms;
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_and_the_range_do_not_depend_on_the_order_of_arrival() {
        let mut samples = Samples(Vec::new());
        [9.0, 1.0, 4.0].into_iter().for_each(|ms| samples.add(ms));
        assert_eq!((samples.median(), samples.range()), (4.0, (1.0, 9.0)));
        samples.add(2.0);
        assert_eq!((samples.median(), samples.count()), (3.0, 4));
    }
}
