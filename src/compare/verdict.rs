//! Whether an output is right.

use super::host::POISON;
use super::problem::{Problem, Random, mix};
use super::{Contender, Job, KeyType};

/// Whether `output` agrees with `reference`, the CPU's checked output.
pub(super) fn agrees(problem: &Problem, contender: Contender, output: &[u32], reference: &[u32]) -> bool {
    if output.len() != reference.len() {
        return false;
    }
    if problem.workload.job == Job::Matmul {
        return within_tolerance(problem, output, reference);
    }
    // JavaScript is free to change the bits of a NaN.
    let any_nan = contender == Contender::JavaScript && problem.workload.keys == KeyType::F32;
    let is_nan = |bits: u32| f32::from_bits(bits).is_nan();
    output.iter().zip(reference).all(|(&got, &wanted)| got == wanted || (any_nan && is_nan(got) && is_nan(wanted)))
}

/// Whether `output` is in order and has the same keys as the input, by a sum of their 64-bit hashes.
pub(super) fn is_sorted_input(problem: &Problem, output: &[u32]) -> bool {
    let (input, order) = (&problem.inputs[0], problem.order());
    let fingerprint = |keys: &[u32]| keys.iter().fold(0_u64, |sum, &key| sum.wrapping_add(mix(!u64::from(key))));
    output.len() == input.len()
        && output.is_sorted_by_key(|&key| order.encode(key))
        && fingerprint(output) == fingerprint(input)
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

/// Whether every element was written, and with a number unless the inputs may hold others.
pub(super) fn is_filled(problem: &Problem, output: &[u32]) -> bool {
    output.iter().all(|&bits| bits != POISON && (problem.own || f32::from_bits(bits).is_finite()))
}

/// Freivalds' test of a product of [`Problem::whole_numbers`]. Every sum is exact in f64, so equality is exact.
/// One wrong element always fails; several cancel with a chance below 1 in 65,000.
pub(super) fn passes_freivalds(problem: &Problem, output: &[u32]) -> bool {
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
