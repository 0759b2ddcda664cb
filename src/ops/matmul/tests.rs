use super::choice::{Kernel, MAX_PART_WORDS};
use super::vectors::Layout;
use super::*;
use crate::base::limits::DEFAULT_WORKGROUP_BYTES;
use crate::tests::*;
use crate::tuning::{TILE_POLICIES, TilePolicy, Tuning, tile};

/// Whole numbers, so that sums are exact in any order, with `padding` between the rows. The matrices of a batch follow
/// each other or interleave.
fn matrices(random: &mut Seeded, [rows, cols]: [usize; 2], count: Option<usize>, padding: f32) -> Batch<Vec<f32>> {
    let width = random.pick(&[cols, cols + 1, crate::recommended_stride(cols)]);
    let mut shape = Batch { count, ..Matrix::new(rows, cols, ()).with_stride(width).into() };
    if let Some(count) = count.filter(|count| *count > 0 && random.coin()) {
        shape = shape.first.with_stride(count * width).batch(count).with_stride(width);
    }
    let number = |at| if at % width < cols { random.below(9) as f32 - 4.0 } else { padding };
    shape.with_data((0..shape.span() as usize).map(number).collect())
}

fn place(batch: &Batch<Vec<f32>>, index: usize, [row, col]: [usize; 2]) -> usize {
    batch.count.map_or(0, |_| index * batch.stride) + row * batch.first.stride + col
}

fn check(device: &Device, random: &mut Seeded, shape: [usize; 3], algorithm: MatmulAlgorithm) {
    let count = random.pick(&[None, None, None, Some(3)]);
    check_batch(device, random, shape, count, (algorithm, None));
}

fn check_batch(
    device: &Device,
    random: &mut Seeded,
    [m, n, k]: [usize; 3],
    count: Option<usize>,
    (algorithm, choice): (MatmulAlgorithm, Option<Choice>),
) {
    let (transpose_a, transpose_b, in_place) = (random.coin(), random.coin(), random.coin());
    let alphas: &[f32] = if choice.is_some() { &[1.0, -0.5] } else { &[1.0, 1.0, 1.0, -0.5, -0.5, 0.0] };
    let (alpha, beta) = (random.pick(alphas), random.pick(&[0.0, 2.0]));
    let turn = |[row, col]: [usize; 2], transposed| if transposed { [col, row] } else { [row, col] };
    let [a_count, b_count, c_count] = [(); 3].map(|()| random.pick(&[None, count, count]));
    let a = matrices(random, turn([m, k], transpose_a), a_count, f32::NAN);
    let b = matrices(random, turn([k, n], transpose_b), b_count, f32::NAN);
    let c = matrices(random, [m, n], if in_place { count } else { c_count }, -777.0);
    let mut expected = if in_place { c.clone() } else { matrices(random, [m, n], count, -777.0) };

    let [on_a, on_b, on_c, apart] = [&a, &b, &c, &expected].map(|batch| device.upload(&batch.first.data).unwrap());
    let out = if in_place { &on_c } else { &apart };
    let [a_shape, b_shape, c_shape, out_shape] = [&a, &b, &c, &expected].map(|it| it.with_data(it.first.data.len()));
    let options = MatmulOptions::default().alpha(alpha).plus_batch(beta, c_shape).transpose(transpose_a, transpose_b);
    let matmul = Matmul { algorithm, choice, ..Matmul::new([a_shape, b_shape], Some(out_shape), &options).unwrap() };
    device.call(&matmul, &[&on_a.raw, &on_b.raw, &on_c.raw, &out.raw]).unwrap();

    for cell in 0..count.unwrap_or(1) * m * n {
        let (index, row, col) = (cell / (m * n), cell / n % m, cell % n);
        let at = |batch: &Batch<Vec<f32>>, cell| batch.first.data[place(batch, index, cell)];
        let sum: f32 = (0..k).map(|l| at(&a, turn([row, l], transpose_a)) * at(&b, turn([l, col], transpose_b))).sum();
        let target = place(&expected, index, [row, col]);
        expected.first.data[target] = alpha * sum + beta * at(&c, [row, col]);
    }
    assert!(block_on(out.read()).unwrap() == expected.first.data, "{matmul:?}, {:?}, {device:?}", device.tuning());
}

#[test]
fn many_small_products() {
    let mut random = Seeded(6);
    for device in every_backend() {
        for _ in 0..16 {
            let (shape, count) = ([(); 3].map(|()| random.near(&[1, 4, 16])), random.near(&[1, 64, 300]));
            check_batch(&device, &mut random, shape, Some(count), (MatmulAlgorithm::Auto, None));
        }
    }
}

#[test]
fn a_batch_from_the_host_is_packed() {
    let (a, b) = (Matrix::new(1, 2, &[1.0, 2.0, 3.0][..]).batch(2).with_stride(1), Matrix::new(2, 1, &[10.0, 1.0][..]));
    let options = MatmulOptions::default().plus_batch(1.0, Matrix::new(1, 1, &[100.0, 200.0][..]).batch(2));
    for device in every_backend() {
        let product = block_on(device.matmul_batch(a, b.into(), options)).unwrap();
        assert_eq!(product, Matrix::new(1, 1, vec![112.0, 223.0]).batch(2));
        let refusal = block_on(device.matmul(a.first, b, options)).unwrap_err();
        assert!(refusal.to_string().starts_with("c.batch is 2"), "{refusal}");
    }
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
    let (device, mut random) = (tuned(Tuning { tile: &tile::TILE_64_MEDIUM, units: 128, ..plain_tuning() }), Seeded(2));
    for shape in [[3, 2, 9001], [5, 67, 9001], [33, 36, 20_000], [1, 1, 300_001], [1, 40, 5000], [40, 1, 5000]] {
        (0..4).for_each(|_| check(&device, &mut random, shape, MatmulAlgorithm::Auto));
    }
}

/// The profiles' tiles and the smaller ones, each once.
fn every_tile() -> impl Iterator<Item = &'static TilePolicy> {
    TILE_POLICIES.into_iter().chain(tile::SMALLER_TILES.iter().filter(|tile| !TILE_POLICIES.contains(tile)))
}

#[test]
fn every_tile_multiplies() {
    let (device, mut random) = (open(gpu()), Seeded(3));
    for tile in every_tile() {
        assert!(tile.workgroup_bytes() <= DEFAULT_WORKGROUP_BYTES || TILE_POLICIES.contains(&tile), "{}", tile.name);
        let [tile_m, tile_n, tile_k] = tile.tile.map(|side| side as usize);
        // Whole vectors and one part, and then odd sides and two parts.
        for (shape, slices) in
            [([tile_m + 4, tile_n + 4, 2 * tile_k + 4], 4), ([tile_m + 1, tile_n + 3, 3 * tile_k - 1], 2)]
        {
            let choice = Some(Choice { kernel: Kernel::RegisterTiled(tile), part_k: slices * tile.tile[2], adders: 1 });
            check_batch(&device, &mut random, shape, Some(2), (MatmulAlgorithm::Auto, choice));
        }
    }
}

/// With an m and an n that take the matrix from a, and from b. Four lines have each number of vectors in turn.
fn every_layout() -> impl Iterator<Item = (Layout, [usize; 2])> {
    (0..=8).flat_map(|power| {
        let [one, four] = [1, 4].map(|lines| Layout { seats: 1 << power, lines });
        [(one, [36, 1]), (one, [1, 36]), (four, [36, 1]), (four, [1 + power % 5, 36])]
    })
}

#[test]
fn every_layout_of_vectors_multiplies() {
    let (device, mut random) = (open(gpu()), Seeded(7));
    for (layout, [m, n]) in every_layout() {
        let (lines, depth) = (layout.width() as usize + 3, layout.depth());
        let [m, n] = if n == 1 { [lines, 1] } else { [m, lines] };
        // Two parts: one and a half turns, and then less than one.
        let choice = Some(Choice { kernel: Kernel::Vector(layout), part_k: 3 * depth / 2, adders: 1 });
        check_batch(&device, &mut random, [m, n, 5 * depth as usize / 2 - 1], Some(2), (MatmulAlgorithm::Auto, choice));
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

#[test]
fn more_than_65_535_workgroups_of_vectors() {
    let choice = Some(Choice { kernel: Kernel::Vector(Layout { seats: 1, lines: 1 }), part_k: 2, adders: 1 });
    check_batch(&open(gpu()), &mut Seeded(8), [1, 66_000, 2], None, (MatmulAlgorithm::Auto, choice));
}

#[test]
fn seventeen_million_columns() {
    let row: Vec<f32> = (0..17_000_000).map(|index| (index % 1021) as f32).collect();
    let (a, b) = (Matrix::new(1, 1, &[2.0][..]), Matrix::new(1, row.len(), &row[..]));
    let product = block_on(open(gpu()).matmul(a, b, MatmulOptions::default())).unwrap();
    assert!(product.data.into_iter().eq(row.iter().map(|number| 2.0 * number)));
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
    Matmul::new(operands.map(Batch::from), None, &options).ok().filter(|_| (m * n).max(m * k).max(k * n) <= 1 << 30)
}

/// Every kernel and tile, with odd and whole strides. Transposes, `c` and the number of parts take turns.
pub(crate) fn every_product() -> Vec<(Matmul, Setting)> {
    let tiles = every_tile().map(|tile| (Kernel::RegisterTiled(tile), [36, 36]));
    let vectors = every_layout().map(|(layout, sides)| (Kernel::Vector(layout), sides));
    let kernels =
        [Kernel::Naive, Kernel::Tiled].map(|kernel| (kernel, [36, 36])).into_iter().chain(vectors).chain(tiles);
    let mut products = vec![plain([3, 3, 0], MatmulOptions::default()).unwrap()];
    for (index, (kernel, [m, n])) in kernels.enumerate() {
        for turn in 0..6 {
            let mut options = MatmulOptions::default().transpose(turn & 1 == 1, turn & 2 == 2);
            let [m, n, k] = [m, n, 4096].map(|side| side + usize::from(turn > 3 && side > 1));
            if (index + turn) % 3 == 0 {
                options = options.plus(1.0, Matrix::new(m, n, m * n));
            }
            let cuts = [(8192, 1), (2048, 1), (256, 4), (64, 8), (16, 32)];
            let (part_k, adders) = cuts[if index < 2 { 0 } else { (index + turn) % cuts.len() }];
            products
                .push(Matmul { choice: Some(Choice { kernel, part_k, adders }), ..plain([m, n, k], options).unwrap() });
        }
    }
    products.into_iter().map(|matmul| (matmul, wide_gpu())).collect()
}

#[test]
fn scratch_is_bounded() {
    let sides = [1, 2, 31, 128, 1025, 2049, 4095, 65_536, 20_000_001, 1 << 30];
    let shapes = sides.into_iter().flat_map(|m| sides.into_iter().flat_map(move |n| sides.map(|k| [m, n, k])));
    for matmul in shapes.filter_map(|shape| plain(shape, MatmulOptions::default())) {
        let bytes: u64 = matmul.record(wide_gpu()).scratch.into_iter().sum();
        let Product { m, n, k, .. } = matmul.product;
        assert!(bytes <= 4 * u64::from(MAX_PART_WORDS), "{bytes} bytes for {m}x{n}x{k}");
    }
}

fn choice_for(shape: [usize; 3], tuning: Tuning) -> Choice {
    choice::choose(&plain(shape, MatmulOptions::default()).unwrap().product, MatmulAlgorithm::Auto, tuning)
}

#[test]
fn the_choice_fills_the_gpu_and_wastes_little() {
    for shape @ [m, n, k] in
        [[4096; 3], [512; 3], [128, 128, 65_536], [3, 5, 1 << 20], [1 << 20, 3, 3], [8, 30_522, 384], [4096, 4096, 7]]
    {
        let Choice { kernel, part_k, .. } = choice_for(shape, wide_gpu().tuning);
        let Kernel::RegisterTiled(TilePolicy { tile, name, .. }) = kernel else { panic!("{kernel:?}") };
        let [tile_m, tile_n, tile_k] = tile.map(|side| side as usize);
        assert!(m.div_ceil(tile_m) * n.div_ceil(tile_n) * k.div_ceil(part_k as usize) >= 128, "{name} for {shape:?}");
        assert!(tile_m < 3 * m && tile_n < 3 * n && tile_k < 2 * k, "{name} for {shape:?}");
    }
}

/// The last shape is that of the browser's test of each policy.
#[test]
fn a_product_that_fills_the_gpu_takes_the_tile_of_the_profile() {
    for (tile, (shape, units)) in TILE_POLICIES.into_iter().flat_map(|tile| {
        [([4096; 3], 128), ([6144; 3], 128), ([8191; 3], 128), ([16_384; 3], 32), ([511, 256, 255], 1)]
            .map(|it| (tile, it))
    }) {
        let choice = choice_for(shape, Tuning { tile, units, ..plain_tuning() });
        assert_eq!(choice.kernel, Kernel::RegisterTiled(tile), "{shape:?}");
    }
}

#[test]
fn a_thin_product_does_not_take_the_tile_of_the_profile() {
    for shape in [[100_000, 3, 20], [100_000, 4, 36], [12, 30_522, 384]] {
        for tile in TILE_POLICIES {
            let choice = choice_for(shape, Tuning { tile, units: 8, ..plain_tuning() });
            assert_ne!(choice.kernel, Kernel::RegisterTiled(tile), "{shape:?}");
        }
    }
}

#[test]
fn the_choice_avoids_a_thin_last_wave_and_long_rows_read_directly() {
    for (shape, wanted) in [
        ([16_811, 233, 555], "128x128x16-8x16"),
        ([2050, 1921, 836], "64x128x8-8x8"),
        ([352_900, 4, 40], "64x16x16-4x4"),
        ([1 << 20, 3, 3], "256x4x4-4x4-direct"),
    ] {
        let Choice { kernel, .. } = choice_for(shape, wide_gpu().tuning);
        assert!(matches!(kernel, Kernel::RegisterTiled(tile) if tile.name == wanted), "{kernel:?} for {shape:?}");
    }
}

#[test]
fn a_few_long_rows_are_vectors_in_about_one_wave() {
    for shape @ [m, n, k] in [[5, 16_426, 653], [4, 44_638, 282], [2, 73, 219_834], [1, 4096, 4096], [4096, 1, 4096]] {
        let Choice { kernel, part_k, .. } = choice_for(shape, wide_gpu().tuning);
        let Kernel::Vector(layout) = kernel else { panic!("{kernel:?} for {shape:?}") };
        let groups = m.max(n).div_ceil(layout.width() as usize) * k.div_ceil(part_k as usize);
        assert!((256..=640).contains(&groups), "{groups} workgroups for {shape:?}");
    }
}

#[test]
fn the_portable_tuning_takes_a_tile_for_a_few_rows() {
    use crate::base::limits::Family::*;
    for family in [Nvidia, Apple, Phone, Integrated, Software, Other] {
        let Choice { kernel, .. } = choice_for([4, 4096, 1024], Tuning::portable(family));
        assert!(matches!(kernel, Kernel::RegisterTiled(_)), "{kernel:?}");
    }
}

#[test]
fn a_long_sum_of_vectors_keeps_its_lanes_on_a_narrow_gpu() {
    let Choice { kernel, .. } = choice_for([1, 32_000, 4096], Tuning { units: 8, ..plain_tuning() });
    assert!(matches!(kernel, Kernel::Vector(Layout { seats: ..=32, .. })), "{kernel:?}");
}

#[test]
fn k_is_cut_finely_even_for_a_million_results() {
    let Choice { part_k, .. } = choice_for([1215, 887, 6660], wide_gpu().tuning);
    assert!(6660_u32.div_ceil(part_k) > 3, "parts of {part_k}");
}
