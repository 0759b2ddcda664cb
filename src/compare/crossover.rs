//! From what size the GPU wins.

use super::trend::{Point, fitted_crossing, pool, smoothed};
use super::{Mode, Report};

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
    /// Where the answer rests on sizes at which every CPU contender was too slow to run, the first of those. The CPU's
    /// time there is carried forward from smaller sizes.
    pub estimated_from: Option<f64>,
}

/// The kinds of answer. The GPU wins at a size when it is ahead by more than the noise of both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It wins from about `from`.
    From,
    /// The two are level between `from` and `to`, and then it wins.
    Range,
    /// It wins from `from`, the smallest size measured.
    Always,
    /// The two are level from `from` to `to`, the largest size measured.
    Level,
    /// It wins at no size up to `to`.
    Never,
}

/// A narrower range is told as one size.
const NARROWEST_RANGE: f64 = 1.3;

pub(super) fn find(reports: &[Report]) -> Vec<Crossover> {
    let of_mode = |mode| judge(mode, &reports.iter().filter_map(|report| Point::of(report, mode)).collect::<Vec<_>>());
    Mode::ALL.into_iter().filter_map(of_mode).collect()
}

fn judge(mode: Mode, measured: &[Point]) -> Option<Crossover> {
    let mut points = smoothed(measured);
    pool(&mut points);
    let (smallest, largest) = (points.first()?.size, points.last()?.size);
    let answer = |outcome, from, to: f64, until: Option<f64>| {
        // An answer that lies between two sizes rests on both.
        let reach = if until.is_some() { largest } else { to };
        let used = points.partition_point(|point| point.size < reach);
        let estimated_from = points.iter().take(used + 1).find(|point| point.is_estimate).map(|point| point.size);
        Some(Crossover { mode, outcome, from, to, until, estimated_from })
    };
    let Some(last_win) = points.iter().rposition(Point::wins) else {
        let level_from = points.iter().rposition(Point::loses).map_or(0, |loss| loss + 1);
        return match points.get(level_from) {
            Some(point) => answer(Outcome::Level, point.size, largest, None),
            None => answer(Outcome::Never, smallest, largest, None),
        };
    };
    let until = points[last_win..].iter().any(Point::loses).then_some(points[last_win].size);
    let loss = points[..last_win].iter().rposition(Point::loses);
    let after_loss = loss.map_or(0, |loss| loss + 1);
    let win = after_loss + points[after_loss..].iter().position(Point::wins)?;
    if win == 0 {
        return answer(Outcome::Always, smallest, smallest, until);
    }
    // Where a line drawn between two neighbours on the log-log chart crosses zero.
    let crossing = |left: usize, margins: f64| {
        let (a, b) = (&points[left], &points[left + 1]);
        let [before, after] = [a, b].map(|point| point.lag + margins * point.margin);
        a.size * ((b.size / a.size).ln() * before / (before - after)).exp()
    };
    let (from, to) = (loss.map_or(smallest, |loss| crossing(loss, -1.0)), crossing(win - 1, 1.0));
    let fitted = fitted_crossing(&measured[..=last_win]).map(|line| (from.max(*line.start()), to.min(*line.end())));
    let (from, to) = fitted.filter(|(from, to)| from <= to).unwrap_or((from, to));
    if to / from < NARROWEST_RANGE {
        let middle = (from * to).sqrt();
        return answer(Outcome::From, middle, middle, until);
    }
    answer(Outcome::Range, from, to, until)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sizes are 100, 200, 400 and so on. Each ratio is the GPU's median over the CPU's, give or take a quarter.
    fn points(ratios: &[f64]) -> Vec<Point> {
        let point = |(index, ratio): (usize, &f64)| Point {
            size: f64::from(100 << index),
            lag: ratio.ln(),
            margin: 1.25_f64.ln(),
            is_estimate: false,
        };
        ratios.iter().enumerate().map(point).collect()
    }

    fn judged(ratios: &[f64]) -> (Outcome, f64, f64, Option<f64>) {
        let found = judge(Mode::RoundTrip, &points(ratios)).unwrap();
        (found.outcome, found.from.round(), found.to.round(), found.until)
    }

    #[test]
    fn a_clean_crossing_is_interpolated_on_the_log_scale() {
        assert_eq!(judged(&[8.0, 2.0, 0.5, 0.1]), (Outcome::From, 283.0, 283.0, None));
    }

    #[test]
    fn sizes_that_are_level_give_a_range() {
        assert_eq!(judged(&[2.0, 1.0, 0.5]), (Outcome::Range, 160.0, 250.0, None));
        assert_eq!(judged(&[1.0, 1.0, 0.5]), (Outcome::Range, 100.0, 250.0, None));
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
    fn a_stray_size_moves_nothing() {
        let clean = judged(&[8.0, 4.0, 2.0, 0.5, 0.2, 0.1, 0.05]);
        assert_eq!(judged(&[8.0, 4.0, 2.0, 0.5, 0.2, 3.0, 0.05]), clean);
        assert_eq!(judged(&[8.0, 4.0, 2.0, 0.5, 0.2, 0.001, 0.05]), clean);
    }

    #[test]
    fn neighbours_that_disagree_are_pooled() {
        // By itself each of the middle six is level.
        let (outcome, from, to, _) = judged(&[4.0, 1.1, 1.1, 1.1, 1.2, 1.24, 1.24, 0.3]);
        assert!(outcome != Outcome::Level && from > 3200.0 && to < 12_800.0, "{outcome:?} from {from} to {to}");
    }

    #[test]
    fn lines_that_run_nearly_parallel_give_a_narrow_range_that_holds_the_crossing() {
        let mut random = crate::tests::Seeded(1);
        let mut held = 0;
        for _ in 0..100 {
            // Three sizes to a doubling, with the crossing at 100,000 and noise of up to an eighth.
            let points = Vec::from_iter((-9..=12).map(|step| {
                let (octaves, noise) = (f64::from(step) / 3.0, (random.below(251) as f64 - 125.0) / 1000.0);
                Point { size: 1e5 * octaves.exp2(), lag: noise - 0.12 * octaves, margin: 0.15, is_estimate: false }
            }));
            let Crossover { outcome, from, to, .. } = judge(Mode::RoundTrip, &points).unwrap();
            assert!(matches!(outcome, Outcome::From | Outcome::Range) && to < 2.0 * from, "{outcome:?} {from} {to}");
            held += u32::from(from < 1.15e5 && to > 0.87e5);
        }
        assert!(held >= 95, "{held} of 100");
    }

    #[test]
    fn an_answer_is_marked_only_if_it_rests_on_an_estimate() {
        let estimated_from = |ratios: &[f64]| {
            let mut points = points(ratios);
            points[2].is_estimate = true;
            judge(Mode::Cold, &points).unwrap().estimated_from
        };
        assert_eq!(estimated_from(&[9.0, 3.0, 0.2]), Some(400.0));
        assert_eq!(estimated_from(&[9.0, 5.0, 3.0]), Some(400.0));
        assert_eq!(estimated_from(&[4.0, 0.2, 0.1]), None);
    }
}
