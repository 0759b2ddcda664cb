//! The GPU's lag behind the CPU from size to size, with the noise taken out.

use std::ops::RangeInclusive;

use super::{Contender, Mode, Report, Skip, Timing};

/// A time that is carried forward may be off by this much, as a logarithm.
const ESTIMATE_MARGIN: f64 = 0.35;
/// Two visits to one size differ by about this much, however well each one's samples agree.
const VISIT_MARGIN: f64 = 0.1;
/// A line is fitted to the sizes with a lag of less than this either way, if there are enough of them.
const NEARLY_LEVEL: f64 = 0.4;
const LEAST_FITTED: usize = 6;
/// What all the sizes of one sweep may be off by together, which no number of them averages out.
const SWEEP_MARGIN: f64 = 0.03;

/// The GPU against the best CPU contender, at one size.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub size: f64,
    /// The logarithm of the GPU's time over the CPU's: below 0, the GPU is faster.
    pub lag: f64,
    /// How far off that may be.
    pub margin: f64,
    pub is_estimate: bool,
}

impl Point {
    /// None unless the GPU ran and was correct, and so did a CPU contender or all were too slow.
    pub(super) fn of(report: &Report, mode: Mode) -> Option<Self> {
        let gpu = report.timing(Contender::Gpu(mode)).filter(|timing| timing.correct)?;
        let margin = |timing: &Timing| (timing.high_ms / timing.median_ms).ln();
        let predicted = report.skipped.iter().filter_map(|&(contender, skip)| match skip {
            Skip::Slow(ms) if contender.mode().is_none() => Some((ms, ESTIMATE_MARGIN)),
            _ => None,
        });
        let measured = report.best_cpu().map(|cpu| (cpu.median_ms, margin(cpu)));
        let (cpu_ms, cpu_margin) = measured.or_else(|| predicted.min_by(|a, b| a.0.total_cmp(&b.0)))?;
        Some(Self {
            size: report.workload.size as f64,
            lag: (gpu.median_ms / cpu_ms).ln(),
            margin: [margin(gpu), cpu_margin, VISIT_MARGIN].iter().map(|part| part * part).sum::<f64>().sqrt(),
            is_estimate: measured.is_none(),
        })
    }

    pub(super) fn wins(&self) -> bool {
        self.lag + self.margin < 0.0
    }

    pub(super) fn loses(&self) -> bool {
        self.lag - self.margin > 0.0
    }
}

/// Each point becomes the median of itself and its neighbours, which leaves a trend as it is and drops a stray size.
pub(super) fn smoothed(points: &[Point]) -> Vec<Point> {
    let mut smooth = points.to_vec();
    for (index, three) in points.windows(3).enumerate() {
        let median = |of: fn(&Point) -> f64| {
            let [a, b, c] = [0, 1, 2].map(|at| of(&three[at]));
            a.max(b).min(a.min(b).max(c))
        };
        smooth[index + 1] = Point { lag: median(|point| point.lag), margin: median(|point| point.margin), ..three[1] };
    }
    smooth
}

/// Up to its last win the GPU should only gain. Where it seems not to, neighbours take their weighted mean, which is surer
/// than any one of them. This is an isotonic regression.
pub(super) fn pool(points: &mut [Point]) {
    let end = points.iter().rposition(Point::wins).map_or(points.len(), |win| win + 1);
    // Each has its first point, its weight and its mean.
    let mut pools: Vec<(usize, f64, f64)> = Vec::new();
    for (index, point) in points[..end].iter().enumerate() {
        let (mut start, mut weight, mut lag) = (index, 1.0 / (point.margin * point.margin), point.lag);
        while let Some((earlier_start, earlier_weight, earlier_lag)) = pools.pop_if(|earlier| earlier.2 < lag) {
            lag = (weight * lag + earlier_weight * earlier_lag) / (weight + earlier_weight);
            (start, weight) = (earlier_start, weight + earlier_weight);
        }
        pools.push((start, weight, lag));
    }
    pools.into_iter().rev().fold(end, |end, (start, weight, lag)| {
        points[start..end].iter_mut().for_each(|point| (point.lag, point.margin) = (lag, 1.0 / weight.sqrt()));
        start
    });
}

/// The sizes between which a line through the nearly level points crosses zero, with 95% confidence. Where the two sides
/// run almost parallel, every one of many points may be level, and their line is not. None unless it clearly falls.
pub(super) fn fitted_crossing(points: &[Point]) -> Option<RangeInclusive<f64>> {
    let smooth = smoothed(points);
    let is_near = |point: &Point| point.lag.abs() < NEARLY_LEVEL;
    let near = smooth.iter().position(is_near)?..=smooth.iter().rposition(is_near)?;
    // Weighted least squares, with each stray drawn in towards its neighbours.
    let terms = Vec::from_iter(near.map(|index| {
        let (Point { size, lag, margin, .. }, usual) = (points[index], smooth[index].lag);
        [size.ln(), lag.min(usual + margin).max(usual - margin), 1.0 / (margin * margin)]
    }));
    if terms.len() < LEAST_FITTED {
        return None;
    }
    let sum = |term: &dyn Fn(f64, f64) -> f64| terms.iter().map(|&[x, y, weight]| weight * term(x, y)).sum::<f64>();
    let weight = sum(&|_, _| 1.0);
    let (mean_x, mean_y) = (sum(&|x, _| x) / weight, sum(&|_, y| y) / weight);
    let spread = sum(&|x, _| (x - mean_x).powi(2));
    let slope = sum(&|x, y| (x - mean_x) * (y - mean_y)) / spread;
    // A margin is two standard errors. Points that scatter more than theirs allow make the line less sure.
    let scatter = (4.0 * sum(&|x, y| (y - mean_y - slope * (x - mean_x)).powi(2)) / (terms.len() - 2) as f64).max(1.0);
    let crossing = mean_x - mean_y / slope;
    let margin = (scatter * (1.0 / weight + (crossing - mean_x).powi(2) / spread) + SWEEP_MARGIN.powi(2)).sqrt();
    (slope + (scatter / spread).sqrt() < 0.0)
        .then(|| (crossing + margin / slope).exp()..=(crossing - margin / slope).exp())
}
