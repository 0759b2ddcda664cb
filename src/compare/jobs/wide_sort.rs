//! The sort, for a reader's own keys that need 64 bits.

use std::borrow::Cow;
use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};

use super::Kind;
use super::sort::{SAMPLES_A_WORKER, Sorting};
use crate::base::{ElementType, Error, Result, memory};
use crate::compare::problem::{Problem, mix};
use crate::compare::workload::MAX_ELEMENTS;
use crate::compare::{Contender, Workload};
use crate::ops::sort::{WideOrder, cpu};
use crate::recording::Operation;

pub(crate) struct WideSorting;

fn order(workload: &Workload) -> WideOrder {
    WideOrder::new(workload.wide_keys.unwrap_or(ElementType::U64), false)
}

fn keys(words: &[u32]) -> &[[u32; 2]] {
    words.as_chunks().0
}

impl Kind for WideSorting {
    fn name(&self) -> &'static str {
        Sorting.name()
    }

    fn sizes(&self) -> [usize; 2] {
        Sorting.sizes()
    }

    fn ladder(&self) -> &'static [Contender] {
        Sorting.ladder()
    }

    fn check(&self, workload: &Workload) -> Result<()> {
        Error::check_limit("size", workload.size as u64, MAX_ELEMENTS / 2)
    }

    fn work(&self, workload: &Workload) -> f64 {
        Sorting.work(workload)
    }

    fn output_length(&self, workload: &Workload) -> usize {
        2 * workload.size
    }

    fn peak_elements(&self, workload: &Workload) -> f64 {
        2.0 * Sorting.peak_elements(workload)
    }

    fn smaller(&self, workload: &Workload) -> Option<Workload> {
        Sorting.smaller(workload)
    }

    fn generate(&self, workload: &Workload) -> Result<Vec<Vec<u32>>> {
        Sorting.generate(&Workload { size: 2 * workload.size, ..*workload })
    }

    fn solve(&self, problem: &Problem, out: &mut [u32]) -> Result<()> {
        cpu::sort_wide(Some(keys(&problem.inputs[0])), cast_slice_mut(out), order(&problem.workload))
    }

    fn operation(&self, problem: &Problem, contender: Contender) -> Result<Arc<dyn Operation>> {
        Sorting.operation(problem, contender)
    }

    fn is_right(&self, problem: &Problem, _: bool, output: &[u32]) -> bool {
        let (input, order) = (&problem.inputs[0], order(&problem.workload));
        let fingerprint = |words| keys(words).iter().fold(0_u64, |sum, &key| sum.wrapping_add(mix(!order.encode(key))));
        output.len() == input.len()
            && keys(output).is_sorted_by_key(|&key| order.encode(key))
            && fingerprint(output) == fingerprint(input)
    }

    fn agrees(&self, problem: &Problem, contender: Contender, output: &[u32], reference: &[u32]) -> bool {
        // JavaScript is free to change the bits of a NaN.
        let any_nan = contender == Contender::JavaScript && problem.workload.wide_keys == Some(ElementType::F64);
        let is_nan = |key: [u32; 2]| bytemuck::cast::<_, f64>(key).is_nan();
        let mut pairs = keys(output).iter().zip(keys(reference));
        pairs.all(|(&got, &wanted)| got == wanted || (any_nan && is_nan(got) && is_nan(wanted)))
    }

    fn shared_input(&self, workload: &Workload) -> (usize, usize) {
        (0, 2 * workload.size)
    }

    fn cut<'a>(&self, whole: &'a Problem, _: usize, _: usize) -> Result<Cow<'a, Problem>> {
        Ok(Cow::Borrowed(whole))
    }

    /// Each worker takes a range of keys, as for 32 bits.
    fn solve_share(&self, share: &Problem, index: usize, count: usize, piece: &mut Vec<u32>) -> Result<()> {
        const BATCH: usize = 512;
        let (keys, order) = (keys(&share.inputs[0]), order(&share.workload));
        let mut sample = memory::zeros((SAMPLES_A_WORKER * count).min(keys.len()))?;
        for (key, draw) in sample.iter_mut().zip(0..) {
            *key = keys[(mix(draw) % keys.len() as u64) as usize];
        }
        cpu::sort_wide(None, &mut sample, order)?;
        let edge = |index: usize| sample.get(index * sample.len() / count).map(|&key| order.encode(key));
        let (floor, ceiling) = (edge(index).filter(|_| index > 0).unwrap_or(0), edge(index + 1));

        piece.clear();
        let Some(width) = ceiling.map_or(Some(!floor), |ceiling| (ceiling - floor).checked_sub(1)) else {
            return Ok(());
        };
        let mut found = [[0; 2]; BATCH];
        for batch in keys.chunks(BATCH) {
            let mut kept = 0;
            for &key in batch {
                found[kept % BATCH] = key;
                kept += usize::from(order.encode(key).wrapping_sub(floor) <= width);
            }
            piece.try_reserve(2 * kept).map_err(|_| memory::out_of_memory::<u64>(piece.len()))?;
            piece.extend_from_slice(cast_slice(&found[..kept]));
        }
        cpu::sort_wide(None, cast_slice_mut(piece), order)
    }
}
