//! Cuts a job into shares for workers that have no memory in common. The shares' pieces, end to end, are the output.

use std::borrow::Cow;

use super::Workload;
use super::problem::Problem;
use crate::base::Result;

const MAX_WORKERS: usize = 32;
/// Every worker holds one input whole. This caps those copies at 1 GiB.
const MAX_COPIED_ELEMENTS: usize = 1 << 28;

pub(crate) fn team_size(workload: &Workload, cores: usize) -> usize {
    let (_, copied) = workload.kind().shared_input(workload);
    cores.min(MAX_WORKERS).min(MAX_COPIED_ELEMENTS / copied.max(1))
}

/// What worker `index` of `count` is given.
pub(crate) fn cut(whole: &Problem, index: usize, count: usize) -> Result<Cow<'_, Problem>> {
    whole.workload.kind().cut(whole, index, count)
}

/// One worker's part in the job.
pub(crate) struct Share<'a> {
    problem: Cow<'a, Problem>,
    index: usize,
    count: usize,
    piece: Vec<u32>,
}

impl<'a> Share<'a> {
    /// `problem` is what [`cut`] gave for the same `index` and `count`.
    pub(crate) fn new(problem: Cow<'a, Problem>, index: usize, count: usize) -> Self {
        Self { problem, index, count, piece: Vec::new() }
    }

    pub(crate) fn run(&mut self) -> Result<&[u32]> {
        self.problem.workload.kind().solve_share(&self.problem, self.index, self.count, &mut self.piece)?;
        Ok(&self.piece)
    }
}
