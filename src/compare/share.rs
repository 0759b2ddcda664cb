//! Cuts a job into shares for workers that have no memory in common. The shares' pieces, end to end, are the output.

use std::borrow::Cow;

use super::problem::{Problem, mix, poisoned};
use super::{Job, Workload};
use crate::{Result, cpu};

const MAX_WORKERS: usize = 32;
/// Every worker holds all the keys, or all of `b`. This caps those copies at 1 GiB.
const MAX_COPIED_ELEMENTS: usize = 1 << 28;
/// Sampled keys for each worker. The ranges then differ in size by about a tenth.
const SAMPLES_A_WORKER: usize = 128;

pub(crate) fn team_size(workload: &Workload, cores: usize) -> usize {
    let [_, n, k] = workload.mnk();
    let copied = if workload.job == Job::Sort { workload.size } else { k * n };
    cores.min(MAX_WORKERS).min(MAX_COPIED_ELEMENTS / copied.max(1))
}

/// What worker `index` of `count` is given: all the keys, or a band of the product's rows.
pub(crate) fn cut(whole: &Problem, index: usize, count: usize) -> Result<Cow<'_, Problem>> {
    let workload = whole.workload;
    if workload.job == Job::Sort {
        return Ok(Cow::Borrowed(whole));
    }
    let [m, n, k] = workload.mnk();
    let [top, bottom] = [index, index + 1].map(|edge| (m as u64 * edge as u64 / count as u64) as usize);
    let band = Workload { sides: Some([bottom - top, n, k]), ..workload };
    let (shapes, cut_shapes) = (workload.shapes(), band.shapes());
    let input = |which: usize| {
        if which == workload.shared_input() {
            return cpu::copy(&whole.inputs[which]);
        }
        let (stride, shape) = (shapes[which].stride, cut_shapes[which]);
        let start = if which == 0 && workload.transpose_a { top } else { top * stride };
        let mut words = poisoned(shape.span() as usize)?;
        for (row, words) in words.chunks_mut(shape.stride.max(1)).enumerate() {
            words[..shape.cols].copy_from_slice(&whole.inputs[which][start + row * stride..][..shape.cols]);
        }
        Ok(words)
    };
    Ok(Cow::Owned(Problem {
        workload: band,
        inputs: (0..whole.inputs.len()).map(input).collect::<Result<_>>()?,
        own: whole.own,
    }))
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
    pub(crate) fn new(problem: Cow<'a, Problem>, index: usize, count: usize) -> Result<Self> {
        let piece = if problem.workload.job == Job::Sort { Vec::new() } else { problem.poisoned_output()? };
        Ok(Self { problem, index, count, piece })
    }

    pub(crate) fn run(&mut self) -> Result<&[u32]> {
        match self.problem.workload.job {
            Job::Sort => self.sort_own_range()?,
            Job::Matmul => self.problem.solve(&mut self.piece)?,
        }
        Ok(&self.piece)
    }

    /// Every worker draws the same sample, and so finds the same ranges of keys. Nothing then needs merging.
    fn sort_own_range(&mut self) -> Result<()> {
        let (keys, order) = (&self.problem.inputs[0], self.problem.order());
        let samples = (SAMPLES_A_WORKER * self.count).min(keys.len());
        let mut sample = cpu::collect((0..samples).map(|draw| keys[(mix(draw as u64) % keys.len() as u64) as usize]))?;
        cpu::sort(None, &mut sample, order)?;
        let edge = |index: usize| match sample.get(index * samples / self.count) {
            _ if index == 0 => 0,
            Some(&key) => u64::from(order.encode(key)),
            None => 1 << 32,
        };
        let (low, high) = (edge(self.index), edge(self.index + 1));

        self.piece.clear();
        let Some(width) = (high - low).checked_sub(1) else { return Ok(()) };
        cpu::keep_within(keys, order, low as u32, width as u32, &mut self.piece)?;
        cpu::sort(None, &mut self.piece, order)
    }
}
