//! `alpha * op(a) * op(b) + beta * c`.

use std::borrow::Cow;
use std::sync::Arc;

use super::Kind;
use crate::base::{Error, Matrix, Result, memory, recommended_stride};
use crate::compare::host::POISON;
use crate::compare::problem::{Problem, Random, poisoned};
use crate::compare::workload::{FACTORS, FACTORS_IN_WORDS, MAX_ELEMENTS};
use crate::compare::{Contender, Job, Workload};
use crate::ops::matmul::{Matmul, MatmulAlgorithm, MatmulOptions, cpu};
use crate::recording::Operation;

/// Keeps the product that checks a contender exact in f32.
const MAX_K: usize = 1 << 22;

pub(super) struct Multiplying;

impl Kind for Multiplying {
    fn name(&self) -> &'static str {
        "matmul"
    }

    fn variant(&self) -> Option<Job> {
        Some(Job::Matmul)
    }

    fn sizes(&self) -> [usize; 2] {
        [16, 4096]
    }

    fn ladder(&self) -> &'static [Contender] {
        &[Contender::Naive, Contender::Tiled]
    }

    fn check(&self, workload: &Workload) -> Result<()> {
        if workload.sides.is_none() {
            Error::check_limit("size", workload.size as u64, MAX_ELEMENTS.isqrt())?;
        }
        let [m, n, k] = workload.mnk();
        for (name, side, limit) in [("m", m, MAX_ELEMENTS), ("n", n, MAX_ELEMENTS), ("k", k, MAX_K as u64)] {
            Error::check_limit(name, side as u64, limit)?;
        }
        for (name, shape) in ["a", "b", "the product"].into_iter().zip(workload.shapes()) {
            Error::check_limit(format_args!("the length of {name}"), shape.span(), MAX_ELEMENTS)?;
        }
        for (name, factor) in [("alpha", workload.alpha), ("beta", workload.beta)] {
            if !FACTORS.contains(&factor.into()) {
                let found = if factor.is_nan() { "NaN" } else { "out of range" };
                return Err(Error::invalid(name, found, FACTORS_IN_WORDS));
            }
        }
        Ok(())
    }

    fn work(&self, workload: &Workload) -> f64 {
        workload.mnk().iter().fold(2.0, |work, &side| work * side as f64)
    }

    fn output_length(&self, workload: &Workload) -> usize {
        workload.shapes()[2].span() as usize
    }

    fn peak_elements(&self, workload: &Workload) -> f64 {
        workload.shapes().iter().map(|shape| 10.0 * shape.span() as f64).sum()
    }

    fn smaller(&self, workload: &Workload) -> Option<Workload> {
        let sides = Some(workload.mnk().map(|side| side.div_ceil(2)));
        (self.work(workload) > f64::from(1 << 22)).then_some(Workload { sides, ..*workload })
    }

    #[cfg(browser)]
    fn matrices(&self, workload: &Workload) -> Option<([usize; 3], [usize; 3])> {
        Some((workload.mnk(), workload.shapes().map(|shape| shape.stride)))
    }

    fn generate(&self, workload: &Workload) -> Result<Vec<Vec<u32>>> {
        let mut random = Random(workload.seed.into());
        matrices(workload, &mut |row| row.fill_with(|| random.real()))
    }

    fn solve(&self, problem: &Problem, out: &mut [u32]) -> Result<()> {
        let product = describe(problem, MatmulAlgorithm::Auto)?.product;
        let c = product.reads_c().then(|| problem.floats(2));
        cpu::gemm(&product, problem.floats(0), problem.floats(1), c, bytemuck::cast_slice_mut(out))
    }

    fn operation(&self, problem: &Problem, contender: Contender) -> Result<Arc<dyn Operation>> {
        let algorithm = match contender {
            Contender::Naive => MatmulAlgorithm::Naive,
            Contender::Tiled => MatmulAlgorithm::Tiled,
            _ => MatmulAlgorithm::Auto,
        };
        Ok(Arc::new(describe(problem, algorithm)?))
    }

    /// A product of the same shape on whole numbers, so small that every sum is exact in f32 in any order.
    fn stand_in(&self, workload: &Workload) -> Result<Option<Problem>> {
        // k·most² is at most 2^22, which leaves room for an alpha of 2 and for c.
        let most = (MAX_K / workload.mnk()[2].max(1)).isqrt().min(8) as u32;
        let alpha = if workload.alpha == 1.0 { 1.0 } else { 2.0 };
        let beta = if workload.beta == 0.0 { 0.0 } else { -1.0 };
        let mut random = Random(!u64::from(workload.seed));
        let mut whole =
            || (((((random.word() >> 16) * (2 * most + 1)) >> 16).cast_signed() - most.cast_signed()) as f32).to_bits();
        let workload = Workload { alpha, beta, ..*workload };
        Ok(Some(Problem { workload, inputs: matrices(&workload, &mut |row| row.fill_with(&mut whole))?, own: false }))
    }

    fn is_right(&self, problem: &Problem, is_stand_in: bool, output: &[u32]) -> bool {
        if is_stand_in {
            return passes_freivalds(problem, output);
        }
        // Every element was written, and with a number unless the inputs may hold others.
        output.iter().all(|&bits| bits != POISON && (problem.own || f32::from_bits(bits).is_finite()))
    }

    fn agrees(&self, problem: &Problem, _: Contender, output: &[u32], reference: &[u32]) -> bool {
        within_tolerance(problem, output, reference)
    }

    fn shared_input(&self, workload: &Workload) -> (usize, usize) {
        let [_, n, k] = workload.mnk();
        (1, k * n)
    }

    /// A band of the product's rows.
    fn cut<'a>(&self, whole: &'a Problem, index: usize, count: usize) -> Result<Cow<'a, Problem>> {
        let workload = whole.workload;
        let [m, n, k] = workload.mnk();
        let [top, bottom] = [index, index + 1].map(|edge| (m as u64 * edge as u64 / count as u64) as usize);
        let band = Workload { sides: Some([bottom - top, n, k]), ..workload };
        let (shapes, cut_shapes) = (workload.shapes(), band.shapes());
        let input = |which: usize| {
            if which == 1 {
                return memory::copy(&whole.inputs[which]);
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

    fn solve_share(&self, share: &Problem, _: usize, _: usize, piece: &mut Vec<u32>) -> Result<()> {
        if piece.is_empty() {
            *piece = share.poisoned_output()?;
        }
        self.solve(share, piece)
    }
}

impl Workload {
    fn mnk(&self) -> [usize; 3] {
        self.sides.unwrap_or([self.size; 3])
    }

    /// `a`, `b` and `c`, as stored. The output has the shape of `c`.
    fn shapes(&self) -> [Matrix<()>; 3] {
        let [m, n, k] = self.mnk();
        let stored = |rows, cols, transposed| {
            let shape = if transposed { Matrix::new(cols, rows, ()) } else { Matrix::new(rows, cols, ()) };
            if self.padded { shape.with_stride(recommended_stride(shape.cols + 1)) } else { shape }
        };
        [stored(m, k, self.transpose_a), stored(k, n, self.transpose_b), Matrix::new(m, n, ())]
    }
}

impl Problem {
    fn floats(&self, which: usize) -> &[f32] {
        bytemuck::cast_slice(&self.inputs[which])
    }
}

/// `fill` is given each row of each matrix, as stored. Padding is NaN, to expose whoever reads it.
fn matrices(workload: &Workload, fill: &mut dyn FnMut(&mut [u32])) -> Result<Vec<Vec<u32>>> {
    let mut inputs = Vec::new();
    for shape in workload.shapes().iter().take(if workload.beta == 0.0 { 2 } else { 3 }) {
        let mut words = poisoned(shape.span() as usize)?;
        words.chunks_mut(shape.stride.max(1)).for_each(|row| fill(&mut row[..shape.cols]));
        inputs.push(words);
    }
    Ok(inputs)
}

fn describe(problem: &Problem, algorithm: MatmulAlgorithm) -> Result<Matmul> {
    let (Workload { alpha, beta, transpose_a, transpose_b, .. }, shapes) =
        (problem.workload, problem.workload.shapes());
    let matrix = |which: usize| shapes[which].with_data(problem.inputs[which].len());
    let options = MatmulOptions {
        alpha,
        beta,
        c: (beta != 0.0).then(|| matrix(2)),
        transpose_a,
        transpose_b,
        algorithm,
        ..MatmulOptions::default()
    };
    Matmul::new([matrix(0).into(), matrix(1).into()], None, &options)
}

/// Freivalds' test of a product of whole numbers. Every sum is exact in f64, so equality is exact.
/// One wrong element always fails; several cancel with a chance below 1 in 65,000.
fn passes_freivalds(problem: &Problem, output: &[u32]) -> bool {
    let workload = &problem.workload;
    let output: &[f32] = bytemuck::cast_slice(output);
    let [_, n, _] = workload.mnk();
    let times =
        |which, data, transposed, x: &[f64]| row_sums(problem, which, data, transposed, |value, at| value * x[at]);
    let mut random = Random(workload.seed.into());
    output.len() == workload.output_length()
        && output.iter().all(|value| value.trunc() == *value && value.is_finite())
        && (0..2).all(|_| {
            let x: Vec<f64> = (0..n).map(|_| f64::from(1 + random.word() % 256)).collect();
            let bx = times(1, problem.floats(1), workload.transpose_b, &x);
            let abx = times(0, problem.floats(0), workload.transpose_a, &bx);
            let cx = times(2, if workload.beta == 0.0 { &[] } else { problem.floats(2) }, false, &x);
            let wanted =
                abx.iter().zip(cx).map(|(ab, c)| f64::from(workload.alpha) * ab + f64::from(workload.beta) * c);
            wanted.eq(times(2, output, false, &x))
        })
}

/// Compares every element. |a's row|·|b's column| bounds each partial sum, and so scales the rounding error.
fn within_tolerance(problem: &Problem, output: &[u32], reference: &[u32]) -> bool {
    let workload = &problem.workload;
    let [_, n, k] = workload.mnk();
    // On random inputs the roundings are a random walk. On a reader's own they may all lean one way.
    let roundings = if problem.own { k as f64 } else { 2.0 * (k as f64).sqrt() } + 4.0;
    let norms = |which, transposed| {
        let mut squares = row_sums(problem, which, problem.floats(which), transposed, |value, _| value * value);
        squares.iter_mut().for_each(|square| *square = square.sqrt());
        squares
    };
    let (rows, columns) = (norms(0, workload.transpose_a), norms(1, !workload.transpose_b));
    let (alpha, beta) = (f64::from(workload.alpha.abs()), f64::from(workload.beta.abs()));
    let tiny = f64::from(f32::MIN_POSITIVE);
    let (output, reference): (&[f32], &[f32]) = (bytemuck::cast_slice(output), bytemuck::cast_slice(reference));
    rows.iter().enumerate().all(|(index, &row)| {
        let span = index * n..(index + 1) * n;
        let (output, reference) = (&output[span.clone()], &reference[span.clone()]);
        let c = if beta == 0.0 { &[] } else { &problem.floats(2)[span] };
        for (at, ((&got, &wanted), &column)) in output.iter().zip(reference).zip(&columns).enumerate() {
            let added = c.get(at).map_or(0.0, |c| beta * f64::from(c.abs()));
            // A GPU may flush subnormal inputs and products to zero.
            let flushed = tiny * roundings * (1.0 + row + column);
            let tolerance = roundings * f64::from(f32::EPSILON) * (alpha * row * column + added) + flushed;
            let is_near = (f64::from(got) - f64::from(wanted)).abs() <= tolerance;
            // WGSL leaves open what becomes of a reader's own NaNs and infinities.
            if !(is_near || (problem.own && got.to_bits() != POISON && !wanted.is_finite())) {
                return false;
            }
        }
        true
    })
}

/// For each row of a matrix as it is used, the sum of `term(element, column)`. `data` has the shape of input `which`.
fn row_sums(
    problem: &Problem,
    which: usize,
    data: &[f32],
    transposed: bool,
    term: impl Fn(f64, usize) -> f64,
) -> Vec<f64> {
    let shape = problem.workload.shapes()[which];
    let mut sums = vec![0.0; if transposed { shape.cols } else { shape.rows }];
    for (row, values) in data.chunks(shape.stride.max(1)).enumerate() {
        let values = &values[..shape.cols];
        if transposed {
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += term(value.into(), row));
        } else {
            sums[row] = values.iter().enumerate().map(|(col, &value)| term(value.into(), col)).sum();
        }
    }
    sums
}
