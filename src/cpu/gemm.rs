use crate::Matrix;
use crate::gemm::Product;

/// Computes `product` into `out`. With no `c`, `out` is its own `c`.
pub(crate) fn gemm(product: &Product, a: &[f32], b: &[f32], c: Option<&[f32]>, out: &mut [f32]) {
    let Product { m, n, k, alpha, beta, a_stride, b_stride, c_stride, out_stride, .. } = *product;
    if product.is_empty() {
        return;
    }
    if let Some(c) = c.filter(|_| product.reads_c()) {
        for row in 0..m {
            out[row * out_stride..][..n].copy_from_slice(&c[row * c_stride..][..n]);
        }
    }
    // With a k of 0, matrixmultiply only scales `out`.
    let k = if product.reads_operands() { k } else { 0 };
    let [a_down, a_across] = steps([m, k], a_stride, product.transpose_a, a.len());
    let [b_down, b_across] = steps([k, n], b_stride, product.transpose_b, b.len());
    let [out_down, out_across] = steps([m, n], out_stride, false, out.len());
    assert!(out_stride >= n);
    let (a, b, out) = (a.as_ptr(), b.as_ptr(), out.as_mut_ptr());
    // SAFETY: `steps` checked that each matrix lies within its slice, and the rows of `out` do not overlap.
    unsafe {
        matrixmultiply::sgemm(
            m, k, n, alpha, a, a_down, a_across, b, b_down, b_across, beta, out, out_down, out_across,
        );
    }
}

/// The distances to the next row and the next column of a matrix as it is used.
fn steps([rows, cols]: [usize; 2], stride: usize, transposed: bool, length: usize) -> [isize; 2] {
    let stored = if transposed { Matrix::new(cols, rows, ()) } else { Matrix::new(rows, cols, ()) };
    assert!(stored.with_stride(stride).span() <= length as u64, "a Product is checked against its data");
    if transposed { [1, stride as isize] } else { [stride as isize, 1] }
}
