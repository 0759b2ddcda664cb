//! From what size the GPU wins.

use super::{Contender, Mode, Report, Timing};

/// From what size the GPU, in one mode, beats the best CPU contender.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossover {
    /// What the GPU's time includes.
    pub mode: Mode,
    /// How to read `from` and `to`.
    pub outcome: Outcome,
    /// A count of keys, or the side of a matrix.
    pub from: f64,
    /// The same, or a larger one.
    pub to: f64,
    /// The last size at which the GPU won, where the CPU is ahead again at a larger one.
    pub until: Option<f64>,
}

/// The kinds of answer. The GPU wins at a size when its slowest sample beats the CPU's fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It wins from about `from`.
    From,
    /// The spreads overlap between `from` and `to`, and then it wins.
    Range,
    /// It wins from `from`, the smallest size measured.
    Always,
    /// The spreads overlap from `from` to `to`, the largest size measured.
    Level,
    /// It wins at no size up to `to`.
    Never,
}

/// The GPU's time over the CPU's at one size, as logarithms: below 0, the GPU is faster.
#[derive(Clone, Copy)]
struct Point {
    size: f64,
    best: f64,
    median: f64,
    worst: f64,
}

impl Point {
    fn new(size: usize, cpu: &Timing, gpu: &Timing) -> Self {
        let [best, median, worst] =
            [gpu.min_ms / cpu.max_ms, gpu.median_ms / cpu.median_ms, gpu.max_ms / cpu.min_ms].map(f64::ln);
        Self { size: size as f64, best, median, worst }
    }

    fn wins(&self) -> bool {
        self.worst < 0.0
    }

    fn loses(&self) -> bool {
        self.best > 0.0
    }
}

/// Only sizes at which both sides ran, and were correct, count.
pub(super) fn find(reports: &[Report]) -> Vec<Crossover> {
    let of_mode = |mode| {
        let point = |report: &Report| {
            let gpu = report.timing(Contender::Gpu(mode)).filter(|timing| timing.correct)?;
            Some(Point::new(report.workload.size, report.best_cpu()?, gpu))
        };
        judge(mode, &reports.iter().filter_map(point).collect::<Vec<_>>())
    };
    Mode::ALL.into_iter().filter_map(of_mode).collect()
}

fn judge(mode: Mode, points: &[Point]) -> Option<Crossover> {
    let (smallest, largest) = (points.first()?.size, points.last()?.size);
    let answer = |outcome, from, to, until| Some(Crossover { mode, outcome, from, to, until });
    let Some(last_win) = points.iter().rposition(Point::wins) else {
        let level_from = points.iter().rposition(Point::loses).map_or(0, |loss| loss + 1);
        return match points.get(level_from) {
            Some(point) => answer(Outcome::Level, point.size, largest, None),
            None => answer(Outcome::Never, smallest, largest, None),
        };
    };
    let until = points[last_win..].iter().any(Point::loses).then_some(points[last_win].size);
    // A lucky win before a later loss does not count.
    let loss = points[..last_win].iter().rposition(Point::loses);
    let after_loss = loss.map_or(0, |loss| loss + 1);
    let win = after_loss + points[after_loss..].iter().position(Point::wins)?;
    // Where a line drawn between two neighbours on the log-log chart crosses zero.
    let crossing = |left: usize, height: fn(&Point) -> f64| {
        let (a, b) = (&points[left], &points[left + 1]);
        a.size * ((b.size / a.size).ln() * height(a) / (height(a) - height(b))).exp()
    };
    match loss {
        None if win == 0 => answer(Outcome::Always, smallest, smallest, until),
        Some(loss) if win == loss + 1 => {
            let size = crossing(loss, |point| point.median);
            answer(Outcome::From, size, size, until)
        }
        _ => {
            let from = loss.map_or(smallest, |loss| crossing(loss, |point| point.best));
            answer(Outcome::Range, from, crossing(win - 1, |point| point.worst), until)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sizes are 100, 200, 400 and so on. Each ratio is the GPU's median over the CPU's, give or take a quarter.
    fn judged(ratios: &[f64]) -> (Outcome, f64, f64, Option<f64>) {
        let point = |(index, ratio): (usize, &f64)| Point {
            size: f64::from(100 << index),
            best: (ratio / 1.25).ln(),
            median: ratio.ln(),
            worst: (ratio * 1.25).ln(),
        };
        let found = judge(Mode::RoundTrip, &ratios.iter().enumerate().map(point).collect::<Vec<_>>()).unwrap();
        (found.outcome, found.from.round(), found.to.round(), found.until)
    }

    #[test]
    fn a_clean_crossing_is_interpolated_on_the_log_scale() {
        assert_eq!(judged(&[8.0, 2.0, 0.5, 0.1]), (Outcome::From, 283.0, 283.0, None));
    }

    #[test]
    fn overlapping_spreads_give_a_range() {
        assert_eq!(judged(&[2.0, 1.0, 0.5]), (Outcome::Range, 160.0, 250.0, None));
        assert_eq!(judged(&[1.0, 0.5]), (Outcome::Range, 100.0, 125.0, None));
    }

    #[test]
    fn a_gpu_that_never_clearly_wins_is_not_said_to() {
        assert_eq!(judged(&[9.0, 1.0, 2.0]), (Outcome::Never, 100.0, 400.0, None));
        assert_eq!(judged(&[9.0, 1.1, 0.9]), (Outcome::Level, 200.0, 400.0, None));
        assert_eq!(judge(Mode::Cold, &[]), None);
    }

    #[test]
    fn a_win_from_the_start_and_a_late_loss_are_both_told() {
        assert_eq!(judged(&[0.5, 0.1]), (Outcome::Always, 100.0, 100.0, None));
        assert_eq!(judged(&[2.0, 0.5, 0.5, 2.0]), (Outcome::From, 141.0, 141.0, Some(400.0)));
    }

    #[test]
    fn a_lucky_early_win_is_ignored() {
        assert_eq!(judged(&[0.5, 2.0, 0.5, 0.5]), (Outcome::From, 283.0, 283.0, None));
    }
}
