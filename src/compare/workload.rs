use std::ops::RangeInclusive;

use super::jobs::{Custom, JOBS, Kind, Looping, WideSorting, job_names};
use crate::base::{ElementType, Result, position};

/// A comparison holds several copies of each array, and wasm has 4 GiB at best.
pub(crate) const MAX_ELEMENTS: u64 = 1 << 26;

/// What alpha and beta may be, so that no product of random inputs overflows.
pub(crate) const FACTORS: RangeInclusive<f64> = -1e6..=1e6;
pub(crate) const FACTORS_IN_WORDS: &str = "a number from -1000000 to 1000000";

/// The type of a sort's keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyType {
    /// 32-bit floats.
    F32,
    /// Unsigned 32-bit integers.
    U32,
    /// Signed 32-bit integers.
    I32,
}

/// The first two jobs. Any job can be had by [`Workload::named`].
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

/// Everything that decides a comparison's inputs. Each job ignores the others' fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Workload {
    /// What is raced, unless [`named`](Self::named) chose a job that this cannot name.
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
    /// The place in `JOBS` of a job that has no variant of [`Job`].
    pub(crate) later_job: Option<usize>,
    /// In place of `keys`, where the reader's own keys need 64 bits.
    pub(crate) wide_keys: Option<ElementType>,
    /// In place of `job`, where a user's own loops are raced.
    pub(crate) custom: Option<Custom>,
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
            later_job: None,
            wide_keys: None,
            custom: None,
        }
    }

    /// The plain product of two random square matrices.
    pub fn matmul(side: usize) -> Self {
        Self { job: Job::Matmul, ..Self::sort(side) }
    }

    /// The job that reports and the page call `name`, with its default settings. With no `size`, it has the greatest
    /// size of the page's sweep.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`](crate::Error::InvalidArgument), which lists the names.
    pub fn named(name: &str, size: Option<usize>) -> Result<Self> {
        let index = position("job", name, &job_names())?;
        let (variant, plain) = (JOBS[index].variant(), Self::sort(size.unwrap_or(JOBS[index].sizes()[1])));
        Ok(Self { job: variant.unwrap_or(plain.job), later_job: variant.is_none().then_some(index), ..plain })
    }

    /// The name of what is raced.
    pub fn job_name(&self) -> &'static str {
        self.kind().name()
    }

    pub(crate) fn kind(&self) -> &'static dyn Kind {
        if self.custom.is_some() {
            return &Looping;
        }
        if self.wide_keys.is_some() {
            return &WideSorting;
        }
        JOBS[self.later_job.unwrap_or(self.job as usize)]
    }

    pub(super) fn work(&self) -> f64 {
        self.kind().work(self)
    }

    pub(crate) fn output_length(&self) -> usize {
        self.kind().output_length(self)
    }

    /// About the most memory that racing this takes, on the host and the GPU together.
    pub(super) fn peak_bytes(&self, workers: usize) -> f64 {
        4.0 * (self.kind().peak_elements(self) + workers as f64 * self.kind().shared_input(self).1 as f64)
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.kind().check(self)
    }

    pub(super) fn smaller(&self) -> Option<Self> {
        self.kind().smaller(self)
    }

    /// Each power of two from the page's smallest size up to this one's. A custom job has its own, and ends at this one.
    pub(super) fn doublings(&self) -> Vec<Self> {
        let least = self.custom.map_or(self.kind().sizes()[0], |custom| custom.least).min(self.size.max(1));
        let sizes = std::iter::successors(Some(least), |size| Some(2 * size)).take_while(|&size| size <= self.size);
        let mut workloads = Vec::from_iter(sizes.map(|size| Self { size, sides: None, ..*self }));
        if self.custom.is_some() && workloads.last() != Some(self) {
            workloads.push(*self);
        }
        workloads
    }
}
