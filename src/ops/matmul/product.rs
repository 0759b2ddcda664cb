use super::MatmulOptions;
use crate::base::{Error, Matrix, Result};

/// A product whose shapes agree with each other and with their data: `m` by `k` times `k` by `n`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Product {
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub alpha: f32,
    pub beta: f32,
    pub transpose_a: bool,
    pub transpose_b: bool,
    pub a_stride: usize,
    pub b_stride: usize,
    pub c_stride: usize,
    pub out_stride: usize,
}

impl Product {
    /// Each matrix has the length of its data in place of the data. With no `out`, the result has no padding.
    pub(crate) fn new(
        [a, b]: [Matrix<usize>; 2],
        out: Option<Matrix<usize>>,
        options: &MatmulOptions<usize>,
    ) -> Result<Self> {
        let MatmulOptions { alpha, beta, c, transpose_a, transpose_b, .. } = *options;
        for (name, matrix) in [("a", Some(a)), ("b", Some(b)), ("c", c), ("out", out)] {
            let Some(matrix) = matrix else { continue };
            matrix.check(name, matrix.data)?;
        }

        let (m, k, a_side) = if transpose_a { (a.cols, a.rows, "rows") } else { (a.rows, a.cols, "cols") };
        let (b_k, n, b_side) = if transpose_b { (b.cols, b.rows, "cols") } else { (b.rows, b.cols, "rows") };
        if b_k != k {
            return Err(Error::invalid(format_args!("b.{b_side}"), b_k, format_args!("{k}, the same as a.{a_side}")));
        }
        for (name, matrix) in [("c", c), ("out", out)] {
            if let Some(Matrix { rows, cols, .. }) = matrix.filter(|matrix| (matrix.rows, matrix.cols) != (m, n)) {
                let expected = format_args!("{m} by {n}, the shape of the product");
                return Err(Error::invalid(name, format_args!("{rows} by {cols}"), expected));
            }
        }
        if beta != 0.0 && c.is_none() {
            return Err(Error::invalid("c", "missing", "a matrix, because beta is not 0"));
        }

        // A single row's stride is never stepped over, and so may be too great to index with.
        let stride =
            |matrix: Matrix<usize>| if matrix.rows > 1 && matrix.cols > 0 { matrix.stride } else { matrix.cols };
        let (c_stride, out_stride) = (c.map_or(n, stride), out.map_or(n, stride));
        Ok(Self {
            m,
            n,
            k,
            alpha,
            beta,
            transpose_a,
            transpose_b,
            a_stride: stride(a),
            b_stride: stride(b),
            c_stride,
            out_stride,
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.m == 0 || self.n == 0
    }

    /// As in BLAS, `a` and `b` are otherwise left unread, NaNs and all.
    pub(crate) fn reads_operands(&self) -> bool {
        self.alpha != 0.0 && self.k > 0
    }

    pub(crate) fn reads_c(&self) -> bool {
        self.beta != 0.0
    }
}
