//! Plans matrix products.

mod choice;
mod kernels;
mod options;
pub(crate) mod policy;
mod product;

pub(crate) use options::MatmulAlgorithm;
pub use options::MatmulOptions;
pub(crate) use product::Product;

use crate::recording::{Operation, Recording, Slot};
use choice::Kernel;
use kernels::Operands;
use policy::TilePolicy;

// The arguments of a product's recording.
const A: Slot = Slot::Argument(0);
const B: Slot = Slot::Argument(1);
const C: Slot = Slot::Argument(2);
const OUT: Slot = Slot::Argument(3);

/// An operand with an odd stride is worth copying to an even one only in a product with sides this long.
const ALIGN_FROM_SIDE: usize = 1024;
/// The most that one such copy may take, in words: 64 MiB.
const MAX_ALIGNED_WORDS: usize = 1 << 24;

/// A product with at least one result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gemm {
    pub product: Product,
    /// Whether `c` is the output itself, or is not read at all.
    pub c_is_out: bool,
    pub algorithm: MatmulAlgorithm,
    /// The largest tile to use.
    pub tile: &'static TilePolicy,
    /// How many workgroups the GPU runs side by side.
    pub units: u32,
}

impl Operation for Gemm {
    fn record(&self) -> Recording {
        let product = self.product;
        let mut operands = Operands { product, a: A, b: B, c: if self.c_is_out { OUT } else { C }, out: OUT };
        let mut recording = Recording::default();
        if !product.reads_operands() {
            recording.dispatch(Operands { product: Product { k: 0, alpha: 0.0, ..product }, ..operands }.add_parts());
            return recording;
        }

        let choice = choice::choose(self);
        if matches!(choice.kernel, Kernel::RegisterTiled(_)) {
            align_operands(&mut recording, &mut operands);
        }
        let parts = product.k.div_ceil(choice.part_k as usize);
        if parts == 1 {
            recording.dispatch(operands.multiply(choice));
            return recording;
        }
        let partial = recording.scratch((parts * product.m * product.n) as u32);
        let bare = Product { alpha: 1.0, beta: 0.0, out_stride: product.n, ..operands.product };
        recording.dispatch(Operands { product: bare, c: partial, out: partial, ..operands }.multiply(choice));
        recording.dispatch(Operands { product: Product { k: parts, ..product }, a: partial, ..operands }.add_parts());
        recording
    }
}

fn align_operands(recording: &mut Recording, operands: &mut Operands) {
    let Product { m, n, k, transpose_a, transpose_b, .. } = operands.product;
    if m.min(n).min(k) < ALIGN_FROM_SIDE {
        return;
    }
    let a = (&mut operands.a, &mut operands.product.a_stride, if transpose_a { (k, m) } else { (m, k) });
    let b = (&mut operands.b, &mut operands.product.b_stride, if transpose_b { (n, k) } else { (k, n) });
    for (slot, stride, (rows, cols)) in [a, b] {
        if *stride % 4 != 0 && rows * cols.next_multiple_of(4) <= MAX_ALIGNED_WORDS {
            (*slot, *stride) = kernels::align_rows(recording, *slot, [rows, cols, *stride]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Matrix;

    fn gemm([m, n, k]: [usize; 3], tile: &'static TilePolicy) -> Option<Gemm> {
        let operands = [Matrix::new(m, k, m * k), Matrix::new(k, n, k * n)];
        let product = Product::new(operands, None, &MatmulOptions::default(), 1 << 30).ok()?;
        Some(Gemm { product, c_is_out: true, algorithm: MatmulAlgorithm::Auto, tile, units: 128 })
    }

    #[test]
    fn scratch_is_bounded() {
        let sides = [1, 2, 31, 128, 1025, 2049, 4095, 65_536, 20_000_001, 1 << 30];
        let shapes = sides.into_iter().flat_map(|m| sides.into_iter().flat_map(move |n| sides.map(|k| [m, n, k])));
        for gemm in shapes.filter_map(|shape| gemm(shape, &policy::TILE_128_WIDE)) {
            let words: u32 = gemm.record().scratch.into_iter().sum();
            let Product { m, n, k, .. } = gemm.product;
            let copies = if n % 4 == 0 && k % 4 == 0 { 0 } else { 2 * MAX_ALIGNED_WORDS as u32 };
            assert!(words <= choice::MAX_PART_WORDS + copies, "{words} words for {m}x{n}x{k}");
        }
    }

    #[test]
    fn tiles_shrink_and_k_is_cut_to_fill_the_gpu() {
        let choose = |shape| choice::choose(&gemm(shape, &policy::TILE_128_WIDE).unwrap());
        for (side, tile) in [(4096, &policy::TILE_128_WIDE), (1024, &policy::TILE_64), (256, &policy::TILE_32)] {
            assert_eq!(choose([side; 3]), choice::Choice { kernel: Kernel::RegisterTiled(tile), part_k: side as u32 });
        }
        assert!(choose([128, 128, 65_536]).part_k <= 1024);
    }

    #[test]
    fn every_marked_loop_unrolls() {
        for (tile, shape) in policy::TILE_POLICIES.into_iter().flat_map(|tile| [(tile, [4096; 3]), (tile, [1, 9, 99])])
        {
            assert!(
                gemm(shape, tile).unwrap().record().dispatches().all(|dispatch| !dispatch.shader.has_stray_marker())
            );
        }
    }
}
