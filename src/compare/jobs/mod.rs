//! The jobs that are raced. Each is one file here, and one descriptor in `www/jobs/`.

mod custom;
mod matmul;
mod sort;
mod wide_sort;

use std::borrow::Cow;
use std::sync::Arc;

pub(crate) use custom::{Custom, Looping};
pub(crate) use wide_sort::WideSorting;

use super::problem::Problem;
use super::{Contender, Job, Workload};
use crate::base::Result;
use crate::recording::Operation;

/// Those with a variant of [`Job`] come first, in its order.
pub(crate) const JOBS: &[&dyn Kind] = &[&sort::Sorting, &matmul::Multiplying];

pub(crate) fn job_names() -> Vec<&'static str> {
    JOBS.iter().map(|kind| kind.name()).collect()
}

/// All that differs from one job to another.
pub(crate) trait Kind {
    fn name(&self) -> &'static str;
    /// Only the first two jobs have one, as that enum can never grow.
    fn variant(&self) -> Option<Job> {
        None
    }
    /// The least size of a sweep, and its greatest by default.
    fn sizes(&self) -> [usize; 2];
    /// The single algorithms that a run at one size adds.
    fn ladder(&self) -> &'static [Contender];

    fn check(&self, workload: &Workload) -> Result<()>;
    /// What a rate counts.
    fn work(&self, workload: &Workload) -> f64;
    /// In 32-bit words, as are all its lengths.
    fn output_length(&self, workload: &Workload) -> usize;
    /// The elements that a race holds at its peak, apart from the workers' copies.
    fn peak_elements(&self, workload: &Workload) -> f64;
    /// The same with about an eighth of the work, unless this is quick on any device.
    fn smaller(&self, workload: &Workload) -> Option<Workload>;
    /// The sides and the strides that reports and JavaScript's contender are given.
    #[cfg(browser)]
    fn matrices(&self, _: &Workload) -> Option<([usize; 3], [usize; 3])> {
        None
    }

    /// As bits, in the order of the operation's inputs.
    fn generate(&self, workload: &Workload) -> Result<Vec<Vec<u32>>>;
    /// On one thread.
    fn solve(&self, problem: &Problem, out: &mut [u32]) -> Result<()>;
    /// What a contender on the GPU calls. It has one output.
    fn operation(&self, problem: &Problem, contender: Contender) -> Result<Arc<dyn Operation>>;

    /// Other inputs, whose output [`is_right`](Self::is_right) can judge where it cannot judge the workload's own. With
    /// no reference, a contender must first get those right.
    fn stand_in(&self, _: &Workload) -> Result<Option<Problem>> {
        Ok(None)
    }
    /// Judges an output that has no reference. `is_stand_in` says that the problem came from `stand_in`.
    fn is_right(&self, problem: &Problem, is_stand_in: bool, output: &[u32]) -> bool;
    /// Whether `output` agrees with `reference`, the CPU's checked output, which has the same length.
    fn agrees(&self, problem: &Problem, contender: Contender, output: &[u32], reference: &[u32]) -> bool;

    /// The input that every worker needs whole, and its length.
    fn shared_input(&self, workload: &Workload) -> (usize, usize);
    /// What worker `index` of `count` is given.
    fn cut<'a>(&self, whole: &'a Problem, index: usize, count: usize) -> Result<Cow<'a, Problem>>;
    /// Leaves that worker's piece of the output. `piece` is empty, or from its last run.
    fn solve_share(&self, share: &Problem, index: usize, count: usize, piece: &mut Vec<u32>) -> Result<()>;
}
