use std::ops::RangeInclusive;

pub use crate::element::ElementType as KeyType;
use crate::{Error, Matrix, Result, recommended_stride};

/// A comparison holds several copies of each array, and wasm has 4 GiB at best.
pub(crate) const MAX_ELEMENTS: u64 = 1 << 26;
/// Keeps the product that checks a contender exact in f32.
pub(super) const MAX_K: usize = 1 << 22;

/// What alpha and beta may be, so that no product of random inputs overflows.
pub(crate) const FACTORS: RangeInclusive<f64> = -1e6..=1e6;
pub(crate) const FACTORS_IN_WORDS: &str = "a number from -1000000 to 1000000";

/// What is raced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Keys alone, ascending.
    Sort,
    /// `alpha * op(a) * op(b) + beta * c`.
    Matmul,
}

/// How the keys lie before they are sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distribution {
    /// Uniform over the type, or for floats from -1 to 1.
    Random,
    /// Already in order.
    Sorted,
    /// In the opposite order.
    Reversed,
    /// Sixteen distinct values.
    Few,
}

/// Everything that decides a comparison's inputs. Each job ignores the other's fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Workload {
    /// What is raced.
    pub job: Job,
    /// A count of keys, or the side of a square matrix.
    pub size: usize,
    /// The same seed gives the same inputs everywhere.
    pub seed: u32,
    /// The type of the keys.
    pub keys: KeyType,
    /// How the keys lie.
    pub distribution: Distribution,
    /// m, n and k, in place of a square of side `size`.
    pub sides: Option<[usize; 3]>,
    /// Scales the product.
    pub alpha: f32,
    /// Scales a third matrix, which is added.
    pub beta: f32,
    /// `a` is stored transposed.
    pub transpose_a: bool,
    /// `b` is stored transposed.
    pub transpose_b: bool,
    /// The rows of `a` and `b` are stored further apart than they are long.
    pub padded: bool,
}

impl Workload {
    /// Random f32 keys.
    pub fn sort(count: usize) -> Self {
        Self {
            job: Job::Sort,
            size: count,
            seed: 1,
            keys: KeyType::F32,
            distribution: Distribution::Random,
            sides: None,
            alpha: 1.0,
            beta: 0.0,
            transpose_a: false,
            transpose_b: false,
            padded: false,
        }
    }

    /// The plain product of two random square matrices.
    pub fn matmul(side: usize) -> Self {
        Self { job: Job::Matmul, ..Self::sort(side) }
    }

    pub(crate) fn mnk(&self) -> [usize; 3] {
        self.sides.unwrap_or([self.size; 3])
    }

    /// Keys, or floating-point operations.
    pub(super) fn work(&self) -> f64 {
        match self.job {
            Job::Sort => self.size as f64,
            Job::Matmul => self.mnk().iter().fold(2.0, |work, &side| work * side as f64),
        }
    }

    /// `a`, `b` and `c`, as stored. The output has the shape of `c`.
    pub(crate) fn shapes(&self) -> [Matrix<()>; 3] {
        let [m, n, k] = self.mnk();
        let stored = |rows, cols, transposed| {
            let shape = if transposed { Matrix::new(cols, rows, ()) } else { Matrix::new(rows, cols, ()) };
            if self.padded { shape.with_stride(recommended_stride(shape.cols + 1)) } else { shape }
        };
        [stored(m, k, self.transpose_a), stored(k, n, self.transpose_b), Matrix::new(m, n, ())]
    }

    pub(crate) fn output_length(&self) -> usize {
        let [m, n, _] = self.mnk();
        if self.job == Job::Sort { self.size } else { m * n }
    }

    /// The input that every worker needs whole: the keys, or `b`.
    pub(crate) fn shared_input(&self) -> usize {
        if self.job == Job::Sort { 0 } else { 1 }
    }

    /// About the most memory that racing this takes, on the host and the GPU together.
    pub(super) fn peak_bytes(&self, workers: usize) -> f64 {
        let [a, b, out] = self.shapes().map(|shape| shape.span() as f64);
        // Each contender has its own inputs, output and scratch, and each worker the keys or `b`.
        let (copies, shared) = match self.job {
            Job::Sort => (20.0 * self.size as f64, self.size as f64),
            Job::Matmul => (10.0 * (a + b + out), b),
        };
        4.0 * (copies + workers as f64 * shared)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.job == Job::Sort {
            return Error::check_limit("size", self.size as u64, MAX_ELEMENTS);
        }
        if self.sides.is_none() {
            Error::check_limit("size", self.size as u64, MAX_ELEMENTS.isqrt())?;
        }
        let [m, n, k] = self.mnk();
        for (name, side, limit) in [("m", m, MAX_ELEMENTS), ("n", n, MAX_ELEMENTS), ("k", k, MAX_K as u64)] {
            Error::check_limit(name, side as u64, limit)?;
        }
        for (name, shape) in ["a", "b", "the product"].into_iter().zip(self.shapes()) {
            Error::check_limit(format_args!("the length of {name}"), shape.span(), MAX_ELEMENTS)?;
        }
        for (name, factor) in [("alpha", self.alpha), ("beta", self.beta)] {
            if !FACTORS.contains(&factor.into()) {
                let found = if factor.is_nan() { "NaN" } else { "out of range" };
                return Err(Error::invalid(name, found, FACTORS_IN_WORDS));
            }
        }
        Ok(())
    }

    /// The same with about an eighth of the work, unless this is quick on any device.
    pub(super) fn smaller(&self) -> Option<Self> {
        match self.job {
            Job::Sort => (self.size > 1 << 15).then_some(Self { size: self.size / 8, ..*self }),
            Job::Matmul => {
                let sides = Some(self.mnk().map(|side| side.div_ceil(2)));
                (self.work() > f64::from(1 << 22)).then_some(Self { sides, ..*self })
            }
        }
    }

    /// Each power of two from the page's smallest size up to this one's.
    pub(super) fn doublings(&self) -> Vec<Self> {
        let least = if self.job == Job::Sort { 1 << 8 } else { 16 }.min(self.size.max(1));
        let sizes = std::iter::successors(Some(least), |size| Some(2 * size)).take_while(|&size| size <= self.size);
        sizes.map(|size| Self { size, sides: None, ..*self }).collect()
    }
}
