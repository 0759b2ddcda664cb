//! A workload's inputs, and the single-threaded CPU's answer to them.

use super::host::{Load, POISON, Pending, Runner, ready};
use super::{Contender, Workload};
use crate::base::{Result, memory};

#[derive(Clone)]
pub(crate) struct Problem {
    pub workload: Workload,
    /// As bits.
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
    pub fn real(&mut self) -> u32 {
        (self.word().cast_signed() as f32 / 2_147_483_648.0).to_bits()
    }
}

#[inline(always)]
pub(super) fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Tells two outputs apart without keeping either.
pub(super) fn digest(output: &[u32]) -> u64 {
    let (fours, rest) = output.as_chunks::<4>();
    let stir = |sum: u64, word: u32| (sum.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    // Four sums side by side, since each step waits for the last.
    let mut sums = [rest.iter().copied().fold(1, stir); 4];
    for four in fours {
        for lane in 0..4 {
            sums[lane] = stir(sums[lane], four[lane]);
        }
    }
    sums.into_iter().fold(0, |digest, sum| mix(digest ^ sum))
}

impl Problem {
    pub(crate) fn generate(workload: Workload) -> Result<Self> {
        Ok(Self { workload, inputs: workload.kind().generate(&workload)?, own: false })
    }

    pub(super) fn solve(&self, out: &mut [u32]) -> Result<()> {
        self.workload.kind().solve(self, out)
    }

    /// Whether `output` is right: by `reference`, the CPU's checked output, or with none as far as it alone can show.
    pub(super) fn judge(&self, contender: Contender, output: &[u32], reference: Option<&[u32]>) -> bool {
        let kind = self.workload.kind();
        output.len() == self.workload.output_length()
            && match reference {
                Some(reference) => kind.agrees(self, contender, output, reference),
                None => kind.is_right(self, false, output),
            }
    }

    pub(crate) fn poisoned_output(&self) -> Result<Vec<u32>> {
        poisoned(self.workload.output_length())
    }
}

pub(super) fn poisoned(length: usize) -> Result<Vec<u32>> {
    let mut words = memory::reserve(length)?;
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
        ready(memory::copy(&self.out))
    }
}
