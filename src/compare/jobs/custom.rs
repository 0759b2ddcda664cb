//! A user's own loops. Only the host can make their inputs and run them, so every contender is one of its
//! [outsiders](crate::compare::host::Host::outsider), whose output is one word: whether a run on fresh inputs was right.

use std::borrow::Cow;
use std::sync::Arc;

use super::Kind;
use crate::base::{Error, Result};
use crate::compare::problem::Problem;
use crate::compare::{Contender, Workload};
use crate::recording::Operation;

/// What a race knows of such a job.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Custom {
    /// The least size of its sweep.
    pub least: usize,
    /// Of all its arrays together, once the host has made them.
    pub elements: usize,
}

pub(crate) struct Looping;

fn only_the_host<T>() -> Result<T> {
    Err(Error::unsupported("only its host can run a custom job"))
}

fn elements(workload: &Workload) -> usize {
    workload.custom.map_or(0, |custom| custom.elements)
}

impl Kind for Looping {
    fn name(&self) -> &'static str {
        "custom"
    }

    fn sizes(&self) -> [usize; 2] {
        [16, 1 << 24]
    }

    fn ladder(&self) -> &'static [Contender] {
        &[]
    }

    fn check(&self, _: &Workload) -> Result<()> {
        Ok(())
    }

    fn work(&self, workload: &Workload) -> f64 {
        workload.size as f64
    }

    fn output_length(&self, _: &Workload) -> usize {
        1
    }

    /// The inputs, the function's result, each contender's copy, and the GPU's.
    fn peak_elements(&self, workload: &Workload) -> f64 {
        12.0 * elements(workload) as f64
    }

    /// One of a sweep's sizes, since the job may take no others.
    fn smaller(&self, workload: &Workload) -> Option<Workload> {
        let least = workload.custom?.least;
        Some(Workload { size: least << (workload.size / 2 / least).checked_ilog2()?, ..*workload })
    }

    fn generate(&self, _: &Workload) -> Result<Vec<Vec<u32>>> {
        Ok(Vec::new())
    }

    fn solve(&self, _: &Problem, _: &mut [u32]) -> Result<()> {
        only_the_host()
    }

    fn operation(&self, _: &Problem, _: Contender) -> Result<Arc<dyn Operation>> {
        only_the_host()
    }

    fn is_right(&self, _: &Problem, _: bool, output: &[u32]) -> bool {
        output == [1]
    }

    fn agrees(&self, _: &Problem, _: Contender, output: &[u32], _: &[u32]) -> bool {
        output == [1]
    }

    fn shared_input(&self, workload: &Workload) -> (usize, usize) {
        (0, elements(workload))
    }

    fn cut<'a>(&self, _: &'a Problem, _: usize, _: usize) -> Result<Cow<'a, Problem>> {
        only_the_host()
    }

    fn solve_share(&self, _: &Problem, _: usize, _: usize, _: &mut Vec<u32>) -> Result<()> {
        only_the_host()
    }
}
