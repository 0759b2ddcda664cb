//! A small product that takes the same shaders as a given one: the same kernel, transposes, alignments and use of `c`.

use super::choice::{self, Choice, Kernel};
use super::kernels::FEW_PARTS;
use super::{Matmul, Product};
use crate::base::Matrix;
use crate::recording::{Trial, scrambled};
use crate::tuning::Tuning;

pub(super) fn of(matmul: &Matmul, tuning: Tuning) -> Trial {
    let product = matmul.product;
    let mut choice = Choice { kernel: Kernel::Naive, part_k: 1, aligns: [false; 2] };
    if product.reads_operands() {
        choice = choice::choose(&product, matmul.algorithm, tuning);
    }
    // A whole tile and a partial one each way.
    let (name, [tile_m, tile_n], part_k) = match choice.kernel {
        Kernel::RegisterTiled(policy) => (policy.name, [policy.tile[0], policy.tile[1]], 48),
        Kernel::Vector { outputs } => ("matrix times vector", [outputs; 2], 2400 / outputs.min(8)),
        Kernel::Naive | Kernel::Tiled => ("simple product", [16; 2], 48),
    };
    let (parts, part_k) = match product.k.div_ceil(choice.part_k as usize) {
        _ if !product.reads_operands() => (1, 48),
        1 => (1, part_k),
        parts if parts <= FEW_PARTS as usize => (2, part_k),
        _ => (FEW_PARTS + 1, 16),
    };
    let odd = |count: usize| if count.is_multiple_of(4) { 0 } else { 3 };
    let side = |side: usize, tile: u32, rest| if side == 1 { 1 } else { tile.next_multiple_of(4) as usize + 4 + rest };
    let (m, n) = (side(product.m, tile_m, 3), side(product.n, tile_n, odd(product.n)));
    let k = (parts * part_k - 3) as usize;

    let stored = |rows, cols, transposed, stride: usize| {
        let shape = if transposed { Matrix::new(cols, rows, ()) } else { Matrix::new(rows, cols, ()) };
        shape.with_stride(shape.cols.next_multiple_of(4) + odd(stride))
    };
    let a = stored(m, k, product.transpose_a, product.a_stride);
    let b = stored(k, n, product.transpose_b, product.b_stride);
    let out = stored(m, n, false, product.out_stride);
    let alpha = if product.reads_operands() { 2.0 } else { 0.0 };
    let beta = if product.reads_c() { 3.0 } else { 0.0 };
    let [a_stride, b_stride, out_stride] = [a, b, out].map(|shape| shape.stride);
    let product = Product { m, n, k, alpha, beta, a_stride, b_stride, c_stride: out_stride, out_stride, ..product };
    let small =
        Matmul { product, shapes: [a, b, out], c: Some(out), choice: Some(Choice { part_k, ..choice }), ..*matmul };
    // Small whole numbers, whose sums are exact in any order. None is a zero, whose sign might differ.
    let word = |at| ((1 + scrambled(at) % 16) as f32).to_bits();
    Trial { name, small: Box::new(small), word, is_tuned: matches!(choice.kernel, Kernel::RegisterTiled(_)) }
}
