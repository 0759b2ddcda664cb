//! A workload's inputs, and the single-threaded CPU's answer to them.

use super::host::{Load, POISON, Pending, Runner, ready};
use super::workload::MAX_K;
use super::{Distribution, Job, KeyType, Workload};
use crate::gemm::Product;
use crate::sort::KeyOrder;
use crate::{MatmulOptions, Matrix, Result, cpu};

#[derive(Clone)]
pub(crate) struct Problem {
    pub workload: Workload,
    /// As bits: the keys; or `a`, `b` and, unless beta is 0, `c`.
    pub inputs: Vec<Vec<u32>>,
    /// The reader brought the inputs, so they may hold anything.
    pub own: bool,
}

/// SplitMix64. Permalinks depend on this exact stream.
pub(super) struct Random(pub u64);

impl Random {
    #[inline(always)]
    pub fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        (mix(self.0) >> 32) as u32
    }

    /// The bits of a float from -1 to 1.
    #[inline(always)]
    fn real(&mut self) -> u32 {
        (self.word().cast_signed() as f32 / 2_147_483_648.0).to_bits()
    }
}

#[inline(always)]
pub(super) fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Problem {
    pub(crate) fn generate(workload: Workload) -> Result<Self> {
        let mut random = Random(workload.seed.into());
        if workload.job == Job::Matmul {
            return Self::matrices(workload, &mut |row| row.fill_with(|| random.real()));
        }
        let mut key = || if workload.keys == KeyType::F32 { random.real() } else { random.word() };
        let mut keys = cpu::zeros(workload.size)?;
        keys.fill_with(&mut key);
        match workload.distribution {
            Distribution::Random => {}
            Distribution::Sorted => cpu::sort(None, &mut keys, KeyOrder::new(workload.keys, false))?,
            Distribution::Reversed => cpu::sort(None, &mut keys, KeyOrder::new(workload.keys, true))?,
            Distribution::Few => {
                let few: [u32; 16] = std::array::from_fn(|_| key());
                keys.iter_mut().for_each(|key| *key = few[mix((*key).into()) as usize % few.len()]);
            }
        }
        Ok(Self { workload, inputs: vec![keys], own: false })
    }

    /// A product of the same shape on whole numbers, so small that every sum is exact in f32 in any order.
    pub(super) fn whole_numbers(workload: Workload) -> Result<Self> {
        // k·most² is at most 2^22, which leaves room for an alpha of 2 and for c.
        let most = (MAX_K / workload.mnk()[2].max(1)).isqrt().min(8) as u32;
        let alpha = if workload.alpha == 1.0 { 1.0 } else { 2.0 };
        let beta = if workload.beta == 0.0 { 0.0 } else { -1.0 };
        let mut random = Random(!u64::from(workload.seed));
        let mut whole =
            || (((((random.word() >> 16) * (2 * most + 1)) >> 16).cast_signed() - most.cast_signed()) as f32).to_bits();
        Self::matrices(Workload { alpha, beta, ..workload }, &mut |row| row.fill_with(&mut whole))
    }

    /// `fill` is given each row of each matrix, as stored. Padding is NaN, to expose whoever reads it.
    fn matrices(workload: Workload, fill: &mut dyn FnMut(&mut [u32])) -> Result<Self> {
        let mut inputs = Vec::new();
        for shape in workload.shapes().iter().take(if workload.beta == 0.0 { 2 } else { 3 }) {
            let mut words = poisoned(shape.span() as usize)?;
            words.chunks_mut(shape.stride.max(1)).for_each(|row| fill(&mut row[..shape.cols]));
            inputs.push(words);
        }
        Ok(Self { workload, inputs, own: false })
    }

    pub(super) fn order(&self) -> KeyOrder {
        KeyOrder::new(self.workload.keys, false)
    }

    /// The arguments of a product, over whatever `data` gives for each input.
    pub(super) fn arguments<D>(&self, data: impl Fn(usize) -> D) -> ([Matrix<D>; 2], MatmulOptions<D>) {
        let Workload { alpha, beta, transpose_a, transpose_b, .. } = self.workload;
        let shapes = self.workload.shapes();
        let matrix = |which: usize| shapes[which].with_data(data(which));
        let c = (beta != 0.0).then(|| matrix(2));
        ([matrix(0), matrix(1)], MatmulOptions { alpha, beta, c, transpose_a, transpose_b, ..MatmulOptions::default() })
    }

    pub(super) fn floats(&self, which: usize) -> &[f32] {
        bytemuck::cast_slice(&self.inputs[which])
    }

    pub(super) fn solve(&self, out: &mut [u32]) -> Result<()> {
        if self.workload.job == Job::Sort {
            return cpu::sort(Some(&self.inputs[0]), out, self.order());
        }
        let (operands, options) = self.arguments(|which| self.inputs[which].len());
        let product = Product::new(operands, None, &options, usize::MAX)?;
        let c = options.c.map(|_| self.floats(2));
        cpu::gemm(&product, self.floats(0), self.floats(1), c, bytemuck::cast_slice_mut(out))
    }

    pub(crate) fn poisoned_output(&self) -> Result<Vec<u32>> {
        poisoned(self.workload.output_length())
    }
}

pub(super) fn poisoned(length: usize) -> Result<Vec<u32>> {
    let mut words = cpu::reserve(length)?;
    words.resize(length, POISON);
    Ok(words)
}

/// A contender that works in this thread's memory, and is done when `solve` returns.
pub(super) struct InMemory<Solve> {
    pub solve: Solve,
    pub out: Vec<u32>,
}

impl<Solve: FnMut(&mut [u32]) -> Result<()>> Load for InMemory<Solve> {
    fn run(&mut self, times: u32) -> Pending<'_, ()> {
        ready((0..times).try_for_each(|_| (self.solve)(std::hint::black_box(&mut self.out))))
    }
}

impl<Solve: FnMut(&mut [u32]) -> Result<()>> Runner for InMemory<Solve> {
    fn poison(&mut self) -> Pending<'_, ()> {
        self.out.fill(POISON);
        ready(Ok(()))
    }

    fn output(&mut self) -> Pending<'_, Vec<u32>> {
        ready(cpu::copy(&self.out))
    }
}
