//! Keys alone, ascending.

use std::borrow::Cow;
use std::sync::Arc;

use super::Kind;
use crate::base::{ElementType, Error, Result, Shape, memory};
use crate::compare::problem::{Problem, Random, mix};
use crate::compare::workload::MAX_ELEMENTS;
use crate::compare::{Contender, Distribution, Job, KeyType, Workload};
use crate::ops::sort::{KeyOrder, Payload, Sort, SortAlgorithm, SortOptions, cpu};
use crate::recording::Operation;

/// Sampled keys for each worker. The ranges then differ in size by about a tenth.
pub(super) const SAMPLES_A_WORKER: usize = 128;

pub(super) struct Sorting;

fn element(keys: KeyType) -> ElementType {
    match keys {
        KeyType::F32 => ElementType::F32,
        KeyType::U32 => ElementType::U32,
        KeyType::I32 => ElementType::I32,
    }
}

fn order(workload: &Workload) -> KeyOrder {
    KeyOrder::new(element(workload.keys), false)
}

impl Kind for Sorting {
    fn name(&self) -> &'static str {
        "sort"
    }

    fn variant(&self) -> Option<Job> {
        Some(Job::Sort)
    }

    fn sizes(&self) -> [usize; 2] {
        [1 << 8, 1 << 24]
    }

    fn ladder(&self) -> &'static [Contender] {
        &[Contender::Bitonic, Contender::Radix]
    }

    fn check(&self, workload: &Workload) -> Result<()> {
        Error::check_limit("size", workload.size as u64, MAX_ELEMENTS)
    }

    fn work(&self, workload: &Workload) -> f64 {
        workload.size as f64
    }

    fn output_length(&self, workload: &Workload) -> usize {
        workload.size
    }

    fn peak_elements(&self, workload: &Workload) -> f64 {
        20.0 * workload.size as f64
    }

    fn smaller(&self, workload: &Workload) -> Option<Workload> {
        (workload.size > 1 << 15).then_some(Workload { size: workload.size / 8, ..*workload })
    }

    fn generate(&self, workload: &Workload) -> Result<Vec<Vec<u32>>> {
        let mut random = Random(workload.seed.into());
        let mut key = || if workload.keys == KeyType::F32 { random.real() } else { random.word() };
        let mut keys = memory::zeros(workload.size)?;
        keys.fill_with(&mut key);
        match workload.distribution {
            Distribution::Random => {}
            Distribution::Sorted => cpu::sort(None, &mut keys, order(workload))?,
            Distribution::Reversed => cpu::sort(None, &mut keys, order(workload).reversed())?,
            Distribution::Few => {
                let few: [u32; 16] = std::array::from_fn(|_| key());
                keys.iter_mut().for_each(|key| *key = few[mix((*key).into()) as usize % few.len()]);
            }
        }
        Ok(vec![keys])
    }

    fn solve(&self, problem: &Problem, out: &mut [u32]) -> Result<()> {
        cpu::sort(Some(&problem.inputs[0]), out, order(&problem.workload))
    }

    fn operation(&self, problem: &Problem, contender: Contender) -> Result<Arc<dyn Operation>> {
        let algorithm = match contender {
            Contender::Bitonic => SortAlgorithm::Bitonic,
            Contender::Radix => SortAlgorithm::Radix,
            _ => SortAlgorithm::Auto,
        };
        let Workload { keys, wide_keys, .. } = problem.workload;
        let keys = Shape::of_words(wide_keys.unwrap_or(element(keys)), problem.inputs[0].len());
        Ok(Arc::new(Sort::new(keys, Payload::None, SortOptions::default().algorithm(algorithm))))
    }

    /// It is in order and has the same keys as the input, by a sum of their 64-bit hashes.
    fn is_right(&self, problem: &Problem, _: bool, output: &[u32]) -> bool {
        let (input, order) = (&problem.inputs[0], order(&problem.workload));
        let fingerprint = |keys: &[u32]| keys.iter().fold(0_u64, |sum, &key| sum.wrapping_add(mix(!u64::from(key))));
        output.len() == input.len()
            && output.is_sorted_by_key(|&key| order.encode(key))
            && fingerprint(output) == fingerprint(input)
    }

    fn agrees(&self, problem: &Problem, contender: Contender, output: &[u32], reference: &[u32]) -> bool {
        // JavaScript is free to change the bits of a NaN.
        let any_nan = contender == Contender::JavaScript && problem.workload.keys == KeyType::F32;
        let is_nan = |bits: u32| f32::from_bits(bits).is_nan();
        output.iter().zip(reference).all(|(&got, &wanted)| got == wanted || (any_nan && is_nan(got) && is_nan(wanted)))
    }

    fn shared_input(&self, workload: &Workload) -> (usize, usize) {
        (0, workload.size)
    }

    fn cut<'a>(&self, whole: &'a Problem, _: usize, _: usize) -> Result<Cow<'a, Problem>> {
        Ok(Cow::Borrowed(whole))
    }

    /// Every worker draws the same sample, and so finds the same ranges of keys. Nothing then needs merging.
    fn solve_share(&self, share: &Problem, index: usize, count: usize, piece: &mut Vec<u32>) -> Result<()> {
        let (keys, order) = (&share.inputs[0], order(&share.workload));
        let samples = (SAMPLES_A_WORKER * count).min(keys.len());
        let mut sample =
            memory::collect((0..samples).map(|draw| keys[(mix(draw as u64) % keys.len() as u64) as usize]))?;
        cpu::sort(None, &mut sample, order)?;
        let edge = |index: usize| match sample.get(index * samples / count) {
            _ if index == 0 => 0,
            Some(&key) => u64::from(order.encode(key)),
            None => 1 << 32,
        };
        let (low, high) = (edge(index), edge(index + 1));

        piece.clear();
        let Some(width) = (high - low).checked_sub(1) else { return Ok(()) };
        cpu::keep_within(keys, order, low as u32, width as u32, piece)?;
        cpu::sort(None, piece, order)
    }
}
