use super::choice::{Kernel, MAX_ALIGNED_WORDS, MAX_PART_WORDS};
use super::*;
use crate::tests::*;
use crate::tuning::{TILE_POLICIES, Tuning, tile};

/// Whole numbers, so that sums are exact in any order, with `padding` between the rows.
fn matrix(random: &mut Seeded, [rows, cols]: [usize; 2], transposed: bool, padding: f32) -> Matrix<Vec<f32>> {
    let (rows, cols) = if transposed { (cols, rows) } else { (rows, cols) };
    let stride = random.pick(&[cols, cols + 1, crate::recommended_stride(cols)]);
    let shape = Matrix::new(rows, cols, ()).with_stride(stride);
    let number = |at| if at % stride < cols { random.below(9) as f32 - 4.0 } else { padding };
    shape.with_data((0..shape.span() as usize).map(number).collect())
}

fn at(matrix: &Matrix<Vec<f32>>, row: usize, col: usize, transposed: bool) -> f64 {
    matrix.data[if transposed { col * matrix.stride + row } else { row * matrix.stride + col }].into()
}

fn check(device: &Device, random: &mut Seeded, [m, n, k]: [usize; 3], algorithm: MatmulAlgorithm) {
    let (transpose_a, transpose_b, in_place) = (random.coin(), random.coin(), random.coin());
    let (alpha, beta) = (random.pick(&[1.0, 1.0, 1.0, -0.5, -0.5, 0.0]), random.pick(&[0.0, 2.0]));
    let (a, b) = (matrix(random, [m, k], transpose_a, f32::NAN), matrix(random, [k, n], transpose_b, f32::NAN));
    let c = matrix(random, [m, n], false, -777.0);
    let mut expected = if in_place { c.clone() } else { matrix(random, [m, n], false, -777.0) };

    let upload = |matrix: &Matrix<Vec<f32>>| matrix.with_data(device.upload(&matrix.data).unwrap());
    let (on_a, on_b, on_c) = (upload(&a), upload(&b), upload(&c));
    let out = if in_place { on_c.clone() } else { upload(&expected) };
    let options = MatmulOptions::default().alpha(alpha).plus(beta, on_c.as_ref()).transpose(transpose_a, transpose_b);
    device.matmul_into(on_a.as_ref(), on_b.as_ref(), out.as_ref(), options.algorithm(algorithm)).unwrap();

    for (row, col) in (0..m).flat_map(|row| (0..n).map(move |col| (row, col))) {
        let sum: f64 = (0..k).map(|l| at(&a, row, l, transpose_a) * at(&b, l, col, transpose_b)).sum();
        expected.data[row * expected.stride + col] = alpha * sum as f32 + beta * at(&c, row, col, false) as f32;
    }
    let case = format!("{m}x{n}x{k}, {options:?}, {:?}, {device:?}", device.tuning());
    assert!(block_on(out.data.read()).unwrap() == expected.data, "{case}");
}

#[test]
fn shapes_around_every_tile_and_threshold() {
    let mut random = Seeded(1);
    for device in every_backend() {
        for _ in 0..80 {
            let shape = [[1, 1, 8, 32, 64, 128], [1, 1, 8, 32, 64, 256], [1, 4, 16, 32, 256, 700]]
                .map(|edges| random.near(&edges));
            check(&device, &mut random, shape, MatmulAlgorithm::Auto);
        }
    }
}

#[test]
fn a_long_k_is_cut_and_added_up() {
    let (device, mut random) = (tuned(Tuning { units: 128, ..plain_tuning() }), Seeded(2));
    for shape in [[3, 2, 9001], [33, 36, 20_000], [1, 1, 300_001], [1, 40, 5000], [40, 1, 5000]] {
        (0..4).for_each(|_| check(&device, &mut random, shape, MatmulAlgorithm::Auto));
    }
}

#[test]
fn every_policy() {
    let mut random = Seeded(3);
    for tile in TILE_POLICIES {
        let device = tuned(Tuning { tile, ..plain_tuning() });
        for _ in 0..8 {
            let shape = tile.tile.map(|side| random.near(&[side as usize, 3 * side as usize]));
            check(&device, &mut random, shape, MatmulAlgorithm::LargestTile);
        }
    }
}

#[test]
fn the_simple_rungs_of_the_ladder() {
    let (device, mut random) = (open(gpu()), Seeded(4));
    for algorithm in [MatmulAlgorithm::Naive, MatmulAlgorithm::Tiled] {
        for _ in 0..16 {
            let shape = [(); 3].map(|()| random.near(&[2, 16, 48]));
            check(&device, &mut random, shape, algorithm);
        }
    }
}

/// Past 65,535 workgroups in a row.
#[test]
fn seventeen_million_columns() {
    let row: Vec<f32> = (0..17_000_000).map(|index| (index % 1021) as f32).collect();
    let (a, b) = (Matrix::new(1, 1, &[2.0][..]), Matrix::new(1, row.len(), &row[..]));
    let product = block_on(open(gpu()).matmul(a, b, MatmulOptions::default())).unwrap();
    assert!(product.data.into_iter().eq(row.iter().map(|number| 2.0 * number)));
}

/// Large enough for odd strides to be copied to even ones.
#[test]
fn odd_strides_in_a_large_product() {
    let mut random = Seeded(5);
    let [a, b] = [[1025, 1027], [1027, 1026]].map(|[rows, cols]| {
        Matrix::new(rows, cols, (0..rows * cols).map(|_| random.below(9) as f32 - 4.0).collect::<Vec<_>>())
    });
    let [gpu, _, cpu] = every_backend().map(|device| {
        let (a, b) = (a.with_data(&a.data[..]), b.with_data(&b.data[..]));
        move || block_on(device.matmul(a, b, MatmulOptions::default())).unwrap()
    });
    assert!(gpu() == cpu());
}

fn wide_gpu() -> Setting {
    Setting { tuning: Tuning::default_for(crate::base::limits::Family::Nvidia), in_place: false }
}

/// None past the limit on an array.
fn plain([m, n, k]: [usize; 3], options: MatmulOptions<usize>) -> Option<Matmul> {
    let stored = |rows, cols, turned| {
        if turned { Matrix::new(cols, rows, rows * cols) } else { Matrix::new(rows, cols, rows * cols) }
    };
    let operands = [stored(m, k, options.transpose_a), stored(k, n, options.transpose_b)];
    Matmul::new(operands, None, &options).ok().filter(|_| (m * n).max(m * k).max(k * n) <= 1 << 30)
}

/// Shapes that reach every kernel, with every transpose and alignment, under every policy.
pub(crate) fn every_product() -> Vec<(Matmul, Setting)> {
    let mut products = Vec::new();
    let sides = [1, 3, 36, 129, 1026, 4096];
    let shapes = sides
        .into_iter()
        .flat_map(|m| sides.into_iter().flat_map(move |n| [0, 9, 1025, 4096, 65_536].map(|k| [m, n, k])));
    for shape in shapes {
        for turn in 0..4 {
            let options = MatmulOptions::default().transpose(turn & 1 == 1, turn & 2 == 2);
            let auto = TILE_POLICIES.map(|tile| (MatmulAlgorithm::Auto, tile));
            let others = [MatmulAlgorithm::Naive, MatmulAlgorithm::Tiled, MatmulAlgorithm::LargestTile];
            for (algorithm, tile) in auto.into_iter().chain(others.map(|algorithm| (algorithm, &tile::TILE_64))) {
                let setting = Setting { tuning: Tuning { tile, ..wide_gpu().tuning }, ..wide_gpu() };
                products.extend(plain(shape, options.algorithm(algorithm)).map(|matmul| (matmul, setting)));
            }
        }
    }
    products
}

#[test]
fn scratch_is_bounded() {
    let sides = [1, 2, 31, 128, 1025, 2049, 4095, 65_536, 20_000_001, 1 << 30];
    let shapes = sides.into_iter().flat_map(|m| sides.into_iter().flat_map(move |n| sides.map(|k| [m, n, k])));
    for matmul in shapes.filter_map(|shape| plain(shape, MatmulOptions::default())) {
        let bytes: u64 = matmul.record(wide_gpu()).scratch.into_iter().sum();
        let Product { m, n, k, .. } = matmul.product;
        let copies = if n % 4 == 0 && k % 4 == 0 { 0 } else { 2 * MAX_ALIGNED_WORDS as u32 };
        assert!(bytes <= 4 * u64::from(MAX_PART_WORDS + copies), "{bytes} bytes for {m}x{n}x{k}");
    }
}

#[test]
fn tiles_shrink_and_k_is_cut_to_fill_the_gpu() {
    let product = |shape| plain(shape, MatmulOptions::default()).unwrap().product;
    let choose = |shape| choice::choose(&product(shape), MatmulAlgorithm::Auto, wide_gpu().tuning);
    for (side, tile) in [(4096, &tile::TILE_128_WIDE), (1024, &tile::TILE_64), (256, &tile::TILE_32)] {
        let expected = Choice { kernel: Kernel::RegisterTiled(tile), part_k: side as u32, aligns: [false; 2] };
        assert_eq!(choose([side; 3]), expected);
    }
    assert!(choose([128, 128, 65_536]).part_k <= 1024);
}
