use super::*;
use crate::tests::Seeded;

type Kernel = fn(Task<'_>) -> Result<()>;

const KERNELS: &[(&str, Kernel)] = &[
    ("this processor's best", run),
    ("matrixmultiply", portable::run),
    #[cfg(target_arch = "x86_64")]
    ("AVX2", x86::with_avx2),
    #[cfg(target_arch = "x86_64")]
    ("the shape of wasm on ARM", |task| blocked::multiply::<8, 8>(task, scalar::<8>)),
];

#[cfg(target_arch = "x86_64")]
fn scalar<const ROWS: usize>(tiles: tile::Tiles<'_>) {
    tile::vector!(Scalar(f32): f32::from, std::ops::Mul::mul, f32::mul_add);
    // SAFETY: every processor has these.
    unsafe { tiles.compute::<Scalar, ROWS, 8>() }
}

/// Whole numbers, so that every sum is exact. Padding is NaN, to expose whoever reads it.
fn matrix(random: &mut Seeded, rows: usize, cols: usize) -> (Vec<f32>, usize) {
    let stride = cols + random.below(3);
    let element = |at| if at % stride < cols { random.below(9) as f32 - 4.0 } else { f32::NAN };
    ((0..(rows - 1) * stride + cols).map(element).collect(), stride)
}

#[test]
fn every_kernel_is_exact_around_every_tile_and_block() {
    let mut random = Seeded(4);
    let mut shapes = vec![[1025, 9, 3], [7, 577, 258], [2049, 1, 1], [1, 1, 1000]];
    shapes.extend(
        (0..200).map(|_| [&[2, 6, 8, 24][..], &[2, 8, 32, 64, 192], &[2, 9, 256]].map(|edges| random.near(edges))),
    );
    for sides @ [m, n, k] in shapes {
        let [(a, a_stride, a_by_rows), (b, b_stride, b_by_rows)] = [m, n].map(|lines| {
            let by_rows = random.coin();
            let (data, stride) = if by_rows { matrix(&mut random, lines, k) } else { matrix(&mut random, k, lines) };
            (data, stride, by_rows)
        });
        let (a, b) = (Operand::new(&a, a_stride, a_by_rows), Operand::new(&b, b_stride, b_by_rows));
        let (alpha, beta) = (random.pick(&[1.0, -0.5]), random.pick(&[0.0, 1.0, 3.0]));
        let (mut c, stride) = matrix(&mut random, m, n);
        if beta == 0.0 {
            c.fill(f32::NAN);
        }
        let at =
            |operand: Operand<'_>, line, step| operand.data[line * operand.to_next_line + step * operand.to_next_step];
        let mut expected = c.clone();
        for (row, col) in (0..m * n).map(|index| (index / n, index % n)) {
            let sum: f32 = (0..k).map(|step| at(a, row, step) * at(b, col, step)).sum();
            expected[row * stride + col] = alpha * sum + if beta == 0.0 { 0.0 } else { beta * c[row * stride + col] };
        }
        for (name, kernel) in KERNELS {
            let mut out = c.clone();
            kernel(Task { sides, a, b, out: &mut out, stride, alpha, beta }).unwrap();
            let same = |(got, wanted): (&f32, &f32)| got == wanted || (got.is_nan() && wanted.is_nan());
            assert!(out.iter().zip(&expected).all(same), "{name} on {sides:?}");
        }
    }
}
