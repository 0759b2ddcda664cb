//! The CPU's matrix product.

#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
mod blocked;
#[cfg(not(target_feature = "simd128"))]
mod portable;
#[cfg(test)]
mod tests;
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
mod tile;
#[cfg(target_feature = "simd128")]
pub(crate) mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
use portable::run;
#[cfg(target_feature = "simd128")]
use wasm::run;
#[cfg(target_arch = "x86_64")]
use x86::run;

use super::Product;
use crate::base::Result;

/// `out = alpha * a * b + beta * out`, with no empty side. `out` is not read if beta is 0.
struct Task<'a> {
    /// m, n and k.
    sides: [usize; 3],
    a: Operand<'a>,
    b: Operand<'a>,
    out: &'a mut [f32],
    stride: usize,
    alpha: f32,
    beta: f32,
}

/// The rows of `a` or the columns of `b`, as lines of k steps. One of the two distances is 1.
#[derive(Clone, Copy)]
struct Operand<'a> {
    data: &'a [f32],
    to_next_line: usize,
    to_next_step: usize,
}

impl<'a> Operand<'a> {
    fn new(data: &'a [f32], stride: usize, lines_are_rows: bool) -> Self {
        let [to_next_line, to_next_step] = if lines_are_rows { [stride, 1] } else { [1, stride] };
        Self { data, to_next_line, to_next_step }
    }
}

/// Computes `product` into `out`. With no `c`, `out` is its own `c`.
pub(crate) fn gemm(product: &Product, a: &[f32], b: &[f32], c: Option<&[f32]>, out: &mut [f32]) -> Result<()> {
    let product = &product.stacked();
    for index in (0..product.batch).take_while(|_| !product.is_empty()) {
        // An input that is not read may be empty.
        let [a, b] =
            [(a, product.a), (b, product.b)].map(|(data, at)| data.get(index * at.batch..).unwrap_or_default());
        let c = c.filter(|_| product.reads_c()).map(|c| &c[index * product.c.batch..]);
        multiply(product, a, b, c, &mut out[index * product.out.batch..])?;
    }
    Ok(())
}

fn multiply(product: &Product, a: &[f32], b: &[f32], c: Option<&[f32]>, out: &mut [f32]) -> Result<()> {
    let (Product { m, n, k, alpha, beta, .. }, stride) = (*product, product.out.row);
    if let Some(c) = c {
        for row in 0..m {
            out[row * stride..][..n].copy_from_slice(&c[row * product.c.row..][..n]);
        }
    }
    if !product.reads_operands() {
        for row in 0..m {
            out[row * stride..][..n].iter_mut().for_each(|out| *out = if beta == 0.0 { 0.0 } else { beta * *out });
        }
        return Ok(());
    }
    let a = Operand::new(a, product.a.row, !product.transpose_a);
    let b = Operand::new(b, product.b.row, product.transpose_b);
    run(Task { sides: [m, n, k], a, b, out, stride, alpha, beta })
}
