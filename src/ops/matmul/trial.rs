//! A small product that takes the same shaders as a given one: the same kernel, transposes, alignments and use of `c`.

use super::choice::{self, Choice, Kernel};
use super::{Matmul, Product, Strides};
use crate::base::Matrix;
use crate::recording::{Trial, scrambled};
use crate::tuning::Tuning;

pub(super) fn of(matmul: &Matmul, tuning: Tuning) -> Trial {
    let product = matmul.product.stacked();
    let mut choice = Choice { kernel: Kernel::Naive, part_k: 1, adders: 1 };
    if product.reads_operands() {
        choice = matmul.choice.unwrap_or_else(|| choice::choose(&product, matmul.algorithm, tuning));
    }
    // A whole tile and a partial one each way.
    let (name, [tile_m, tile_n, tile_k]) = match choice.kernel {
        Kernel::RegisterTiled(policy) => (policy.name, policy.tile),
        Kernel::Vector(layout) => ("matrix times vector", [layout.width(), layout.width(), layout.depth()]),
        Kernel::Naive | Kernel::Tiled => ("simple product", [16; 3]),
    };
    let part_k = 3 * tile_k;
    let (parts, part_k) = match product.k.div_ceil(choice.part_k as usize) {
        _ if !product.reads_operands() => (1, part_k),
        1 => (1, part_k),
        _ if choice.adders == 1 => (2, part_k),
        // Many parts must be short, but each still has a whole slice and a partial one.
        _ => (choice.adders + 1, tile_k + 4),
    };
    let [a_odd, b_odd, out_odd] = product.alignments().map(|is_aligned| if is_aligned { 0 } else { 3 });
    let side = |tile: u32, rest| tile.next_multiple_of(4) as usize + 4 + rest;
    let (m, n) = match choice.kernel {
        Kernel::Vector(_) if product.n == 1 => (tile_m as usize + 1, 1),
        Kernel::Vector(_) => (product.m, tile_n as usize + 1),
        _ => (side(tile_m, 3), side(tile_n, out_odd)),
    };
    let (k, batch) = ((parts * part_k - 3) as usize, product.batch.min(2));

    let is_vector = matches!(choice.kernel, Kernel::Vector(_));
    let stored = |rows, cols, transposed, odd: usize| {
        let shape = if transposed { Matrix::new(cols, rows, ()) } else { Matrix::new(rows, cols, ()) };
        shape.with_stride(if is_vector { shape.cols } else { shape.cols.next_multiple_of(4) + odd }).batch(batch)
    };
    let mut result = Matrix::new(m, n, ());
    if product.out.row != product.n || (product.reads_c() && product.c.row != product.n) {
        result.stride += 4;
    }
    let result = result.batch(batch);
    let shapes = [stored(m, k, product.transpose_a, a_odd), stored(k, n, product.transpose_b, b_odd), result];
    let alpha = if product.reads_operands() { 2.0 } else { 0.0 };
    let beta = if product.reads_c() { 3.0 } else { 0.0 };
    let [a, b, out] = shapes.map(Strides::of);
    let product = Product { m, n, k, batch, alpha, beta, a, b, c: out, out, ..product };
    let small = Matmul { product, shapes, c: Some(result), choice: Some(Choice { part_k, ..choice }), ..*matmul };
    // Small whole numbers, whose sums are exact in any order. None is a zero, whose sign might differ.
    let word = |at| ((1 + scrambled(at) % 16) as f32).to_bits();
    let is_tuned = matches!(choice.kernel, Kernel::RegisterTiled(_)) || (is_vector && m.min(n) > 1);
    Trial { name, small: Box::new(small), word, is_tuned }
}
