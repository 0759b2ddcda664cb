//! Predicts a contender's time from smaller sizes, so that a slow one is skipped and never started.

/// The last two measurements, each as its work and its milliseconds.
#[derive(Clone, Copy, Default)]
pub(super) struct Forecast {
    earlier: (f64, f64),
    latest: Option<(f64, f64)>,
    /// What is given as work is only a size, and the work is some power of it.
    pub counts_sizes: bool,
}

/// A rise in time below this may be noise, or a browser's polling.
const TELLING_RISE_MS: f64 = 100.0;

/// An unknown power is taken to be the first of these until it has been seen, and never to be past the second.
const FEARED_POWER: f64 = 3.0;
const GREATEST_POWER: f64 = 5.0;
/// A power is trusted for a size this many times the last one, or once another doubling might be past the limit.
const TRUSTED_REACH: f64 = 4.0;

/// The power of the size by which an amount grew from one point to the next. It is at least 1.
pub(super) fn power_between(earlier: (f64, f64), latest: (f64, f64)) -> f64 {
    let power = (latest.1 / earlier.1).ln() / (latest.0 / earlier.0).ln();
    if power > 1.0 { power.min(GREATEST_POWER) } else { 1.0 }
}

impl Forecast {
    pub fn record(&mut self, work: f64, ms: f64) {
        self.earlier = self.latest.unwrap_or((0.0, ms));
        self.latest = Some((work, ms));
    }

    pub fn is_empty(&self) -> bool {
        self.latest.is_none()
    }

    /// Whether `work` fits the limit even if none of the latest time was overhead.
    pub fn surely_fits(&self, work: f64, limit_ms: f64) -> bool {
        self.latest.is_some_and(|(done, ms)| ms * self.scale(work / done, FEARED_POWER) <= limit_ms)
    }

    fn scale(&self, ratio: f64, power: f64) -> f64 {
        // Not `powf`, which would add to the wasm.
        if self.counts_sizes { (ratio.ln() * power).exp() } else { ratio }
    }

    /// The predicted time of `work`, if that is past the limit. It follows the slope, so a fixed cost is counted once.
    pub fn too_slow(&self, work: f64, limit_ms: f64) -> Option<f64> {
        let (done, ms) = self.latest?;
        let rise = ms - self.earlier.1;
        let power = power_between(self.earlier, (done, ms));
        let [before, next] = [self.earlier.0, work].map(|other| self.scale(other / done, power));
        let predicted = ms + rise.max(0.0) * (next - 1.0) / (1.0 - before);
        let is_trusted =
            !self.counts_sizes || work <= TRUSTED_REACH * done || ms * self.scale(2.0, FEARED_POWER) > limit_ms;
        (predicted > limit_ms && is_trusted && (rise >= TELLING_RISE_MS || ms > limit_ms)).then_some(predicted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(measurements: &[(f64, f64)]) -> Forecast {
        let mut forecast = Forecast::default();
        measurements.iter().for_each(|&(work, ms)| forecast.record(work, ms));
        forecast
    }

    #[test]
    fn a_fixed_cost_is_counted_once() {
        assert_eq!(after(&[(1.0, 130.0), (8.0, 340.0)]).too_slow(512.0, 3000.0), Some(100.0 + 30.0 * 512.0));
        assert_eq!(after(&[(1.0, 130.0), (8.0, 340.0)]).too_slow(64.0, 3000.0), None);
    }

    #[test]
    fn the_power_of_a_size_is_learned() {
        let sized = |measurements| Forecast { counts_sizes: true, ..after(measurements) };
        let predicted = |forecast: Forecast, size| forecast.too_slow(size, 3000.0).map(f64::round);
        assert_eq!(predicted(sized(&[(100.0, 50.0), (200.0, 400.0)]), 800.0), Some(25_600.0));
        assert_eq!(predicted(sized(&[(100.0, 200.0), (200.0, 400.0)]), 800.0), None);
        assert_eq!(predicted(sized(&[(100.0, 200.0), (200.0, 400.0)]), 8000.0), Some(16_000.0));
        // One stray time, far from the size in question.
        assert_eq!(predicted(sized(&[(100.0, 1.0), (200.0, 150.0)]), 8000.0), None);
        assert_eq!([1000.0, 2000.0].map(|size| sized(&[(100.0, 1.0)]).surely_fits(size, 3000.0)), [true, false]);
    }

    #[test]
    fn noise_over_a_floor_skips_nothing_and_proves_nothing() {
        let forecast = after(&[(1.0, 100.0), (8.0, 104.0)]);
        assert_eq!(forecast.too_slow(1e6, 3000.0), None);
        assert!(!forecast.surely_fits(1e6, 3000.0));
        assert!(forecast.surely_fits(200.0, 3000.0));
    }
}
