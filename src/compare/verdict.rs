//! Holds what a contender left against what a custom job's own function left.

/// What a job allows, or what was seen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Deviation {
    /// Of a float, as a share of its array's greatest magnitude.
    pub error: f64,
    /// The share of an array's elements that are wrong.
    pub outliers: f64,
}

/// Below this an f32 holds every whole number.
const EXACT: f64 = 16_777_216.0;

pub(crate) struct Verdict {
    allowed: Deviation,
    pub seen: Deviation,
}

impl Verdict {
    pub fn new(allowed: Deviation) -> Self {
        Self { allowed, seen: Deviation::default() }
    }

    pub fn is_right(&self) -> bool {
        self.seen.outliers <= self.allowed.outliers
    }

    pub fn integers(&mut self, got: &[u32], wanted: &[u32]) {
        self.count(got.iter().zip(wanted).filter(|(got, wanted)| got == wanted).count(), wanted.len());
    }

    pub fn floats(&mut self, got: &[u32], wanted: &[u32]) {
        let real = |bits: &u32| f64::from(f32::from_bits(*bits));
        let magnitude = wanted.iter().map(|bits| real(bits).abs()).filter(|each| each.is_finite()).fold(0.0, f64::max);
        let tolerance = self.allowed.error;
        let is_near = |(got, wanted): &(&u32, &u32)| self.is_near(real(got), real(wanted), magnitude, tolerance);
        let right = got.iter().zip(wanted).filter(is_near).count();
        self.count(right, wanted.len());
    }

    /// A small whole number is taken for a count, which may be off only by the share of the outliers.
    pub fn returned(&mut self, got: Option<f64>, wanted: Option<f64>) {
        let is_right = match (got, wanted) {
            (Some(got), Some(wanted)) => {
                let is_count = [got, wanted].iter().all(|each| each.abs() < EXACT && each.fract() == 0.0);
                let Deviation { error, outliers } = self.allowed;
                self.is_near(got, wanted, wanted.abs(), if is_count { outliers } else { error })
            }
            _ => got.is_none() && wanted.is_none(),
        };
        self.count(is_right.into(), 1);
    }

    /// Only a NaN is near a NaN, and only the same infinity near an infinity.
    fn is_near(&mut self, got: f64, wanted: f64, magnitude: f64, tolerance: f64) -> bool {
        if got == wanted || (got.is_nan() && wanted.is_nan()) {
            return true;
        }
        let error = (got - wanted).abs() / magnitude;
        self.seen.error = self.seen.error.max(error.min(1.0));
        error <= tolerance
    }

    fn count(&mut self, right: usize, all: usize) {
        self.seen.outliers = self.seen.outliers.max((all - right) as f64 / all.max(1) as f64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(outliers: f64, judge: impl FnOnce(&mut Verdict)) -> (bool, Deviation) {
        let mut verdict = Verdict::new(Deviation { error: 0.125, outliers });
        judge(&mut verdict);
        (verdict.is_right(), verdict.seen)
    }

    fn floats(got: &[f32], wanted: &[f32]) -> (bool, Deviation) {
        judged(0.0, |verdict| verdict.floats(bytemuck::cast_slice(got), bytemuck::cast_slice(wanted)))
    }

    #[test]
    fn a_float_is_held_to_the_greatest_finite_magnitude_of_its_array() {
        assert_eq!(floats(&[-8.0, 1.0], &[-8.0, 0.0]), (true, Deviation { error: 0.125, outliers: 0.0 }));
        assert_eq!(floats(&[-8.0, 2.0], &[-8.0, 0.0]), (false, Deviation { error: 0.25, outliers: 0.5 }));
        assert!(!floats(&[f32::INFINITY, 2.0], &[f32::INFINITY, 1.0]).0);
        assert!(!floats(&[1e-30], &[0.0]).0);
        assert!(floats(&[-0.0], &[0.0]).0 && floats(&[], &[]).0);
    }

    #[test]
    fn what_is_not_finite_must_be_the_same() {
        let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX];
        for (row, got) in odd.into_iter().enumerate() {
            for (column, wanted) in odd.into_iter().enumerate() {
                let (is_right, seen) = floats(&[got, 1.0], &[wanted, 1.0]);
                assert_eq!((is_right, seen.error), (row == column, f64::from(row != column)), "{got} for {wanted}");
            }
        }
    }

    #[test]
    fn outliers_are_counted_in_each_array_alone() {
        let judge = |verdict: &mut Verdict| {
            verdict.integers(&[1000, 2, 3, 4], &[1001, 2, 3, 4]);
            verdict.integers(&[7; 100], &[7; 100]);
        };
        assert_eq!([0.24, 0.25].map(|allowed| judged(allowed, judge).0), [false, true]);
    }

    #[test]
    fn a_returned_count_must_be_equal_and_any_other_number_near() {
        let is_right = |outliers, got, wanted| judged(outliers, |verdict| verdict.returned(got, wanted)).0;
        assert!(is_right(0.0, Some(100.5), Some(100.0)) && is_right(0.0, Some(1e9), Some(1e9 + 1.0)));
        assert!(!is_right(0.0, Some(101.0), Some(100.0)) && is_right(0.01, Some(101.0), Some(100.0)));
        assert!(!is_right(0.5, Some(200.5), Some(100.0)) && !is_right(0.0, Some(1.0), Some(f64::INFINITY)));
        assert!(!is_right(0.0, None, Some(f64::NAN)) && is_right(0.0, None, None));
    }
}
