//! A small product that takes the same shaders as a given one: the same kernel, transposes and alignments.

use super::choice::{self, Choice, Kernel};
use super::kernels::FEW_PARTS;
use super::{Matmul, Product};
use crate::base::{Matrix, Result};
use crate::recording::{Setting, Trial};

pub(super) fn of(matmul: &Matmul, setting: Setting) -> Result<Option<Trial>> {
    let product = matmul.product;
    let mut choice = Choice { kernel: Kernel::Naive, part_k: 1, aligns: [false; 2] };
    if product.reads_operands() {
        choice = choice::choose(&product, matmul.algorithm, setting.tuning);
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
    let side = |side: usize, tile: u32| if side == 1 { 1 } else { tile.next_multiple_of(4) as usize + 4 + side % 4 };
    let (m, n, k) = (side(product.m, tile_m), side(product.n, tile_n), (parts * part_k - 3) as usize);

    let stored = |rows, cols, transposed, stride: usize| {
        let shape = if transposed { Matrix::new(cols, rows, ()) } else { Matrix::new(rows, cols, ()) };
        shape.with_stride(shape.cols.next_multiple_of(4) + stride % 4)
    };
    let a = stored(m, k, product.transpose_a, product.a_stride);
    let b = stored(k, n, product.transpose_b, product.b_stride);
    let out = stored(m, n, false, product.out_stride);
    let alpha = if product.reads_operands() { 2.0 } else { 0.0 };
    let [a_stride, b_stride, out_stride] = [a, b, out].map(|shape| shape.stride);
    let product =
        Product { m, n, k, alpha, beta: 3.0, a_stride, b_stride, c_stride: out_stride, out_stride, ..product };
    let small =
        Matmul { product, shapes: [a, b, out], c: Some(out), choice: Some(Choice { part_k, ..choice }), ..*matmul };
    // Small whole numbers, whose sums are exact in any order. None is a zero, whose sign might differ.
    Trial::of(name, &small, setting, &|bits| ((1 + bits % 16) as f32).to_bits())
}
