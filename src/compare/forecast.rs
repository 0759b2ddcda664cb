//! Predicts a contender's time from smaller sizes, so that a slow one is skipped and never started.

/// The last two measurements, each as its work and its milliseconds.
#[derive(Clone, Copy, Default)]
pub(super) struct Forecast {
    earlier: (f64, f64),
    latest: Option<(f64, f64)>,
}

/// A rise in time below this may be noise, or a browser's polling.
const TELLING_RISE_MS: f64 = 100.0;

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
        self.latest.is_some_and(|(done, ms)| ms * work / done <= limit_ms)
    }

    /// The predicted time of `work`, if that is past the limit. It follows the slope, so a fixed cost is counted once.
    pub fn too_slow(&self, work: f64, limit_ms: f64) -> Option<f64> {
        let (done, ms) = self.latest?;
        let rise = ms - self.earlier.1;
        let predicted = ms + rise.max(0.0) * (work - done) / (done - self.earlier.0);
        (predicted > limit_ms && (rise >= TELLING_RISE_MS || ms > limit_ms)).then_some(predicted)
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
    fn noise_over_a_floor_skips_nothing_and_proves_nothing() {
        let forecast = after(&[(1.0, 100.0), (8.0, 104.0)]);
        assert_eq!(forecast.too_slow(1e6, 3000.0), None);
        assert!(!forecast.surely_fits(1e6, 3000.0));
        assert!(forecast.surely_fits(200.0, 3000.0));
    }
}
