use super::MatmulOptions;
use crate::base::{Batch, Error, Matrix, Result};
use crate::tuning::TilePolicy;

/// Elements from a row to the next, and from a matrix to the next. That is 0 where one serves the whole batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Strides {
    pub row: usize,
    pub batch: usize,
}

impl Strides {
    /// A stride that is never stepped over may be too great to index with, and is replaced.
    pub(super) fn of(batch: Batch<()>) -> Self {
        let (Matrix { rows, cols, stride, .. }, is_empty) = (batch.first, batch.span() == 0);
        Self {
            row: if rows > 1 && !is_empty { stride } else { cols },
            batch: if batch.count > Some(1) && !is_empty { batch.stride } else { 0 },
        }
    }
}

/// Products whose shapes agree with each other and with their data: `m` by `k` times `k` by `n`, `batch` times over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Product {
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub batch: usize,
    pub alpha: f32,
    pub beta: f32,
    pub transpose_a: bool,
    pub transpose_b: bool,
    pub a: Strides,
    pub b: Strides,
    pub c: Strides,
    pub out: Strides,
}

impl Product {
    /// Each matrix has the length of its data in place of the data. Also gives the shape of the result, which with no
    /// `out` is packed.
    pub(super) fn new(
        [a, b]: [Batch<usize>; 2],
        out: Option<Batch<usize>>,
        options: &MatmulOptions<usize>,
    ) -> Result<(Self, Batch<()>)> {
        let (MatmulOptions { alpha, beta, transpose_a, transpose_b, .. }, c) = (*options, options.c_batch());
        let mut counted = None;
        for (name, batch) in [("a", Some(a)), ("b", Some(b)), ("c", c), ("out", out)] {
            let Some(batch) = batch else { continue };
            batch.check(name, batch.first.data)?;
            let Some(count) = batch.count else { continue };
            let (other, wanted) = *counted.get_or_insert((name, count));
            if count != wanted {
                let expected = format_args!("{wanted}, the same as {other}.batch");
                return Err(Error::invalid(format_args!("{name}.batch"), count, expected));
            }
        }
        let count = counted.map(|(_, count)| count);

        let (Matrix { rows, cols, .. }, Matrix { rows: b_rows, cols: b_cols, .. }) = (a.first, b.first);
        let (m, k, a_side) = if transpose_a { (cols, rows, "rows") } else { (rows, cols, "cols") };
        let (b_k, n, b_side) = if transpose_b { (b_cols, b_rows, "cols") } else { (b_rows, b_cols, "rows") };
        if b_k != k {
            return Err(Error::invalid(format_args!("b.{b_side}"), b_k, format_args!("{k}, the same as a.{a_side}")));
        }
        for (name, matrix) in [("c", options.c), ("out", out.map(|out| out.first))] {
            if let Some(Matrix { rows, cols, .. }) = matrix.filter(|matrix| (matrix.rows, matrix.cols) != (m, n)) {
                let expected = format_args!("{m} by {n}, the shape of the product");
                return Err(Error::invalid(name, format_args!("{rows} by {cols}"), expected));
            }
        }
        if beta != 0.0 && c.is_none() {
            return Err(Error::invalid("c", "missing", "a matrix, because beta is not 0"));
        }
        let batch = count.unwrap_or(1);
        if let Some(out) = out {
            if out.count.unwrap_or(1) != batch {
                return Err(Error::invalid("out.batch", "missing", format_args!("{batch}, a matrix for each product")));
            }
            if out.overlaps_itself() {
                let expected = format_args!("one at which no two results overlap, such as {}", out.first.span());
                return Err(Error::invalid("out.batchStride", out.stride, expected));
            }
        }

        let result = out.map_or(Batch { count, ..Matrix::new(m, n, ()).into() }, |out| out.with_data(()));
        let out = Strides::of(result);
        let [a, b, c] = [Some(a), Some(b), c].map(|batch| batch.map_or(out, |batch| Strides::of(batch.with_data(()))));
        Ok((Self { m, n, k, batch, alpha, beta, transpose_a, transpose_b, a, b, c, out }, result))
    }

    /// A batch that shares `b`, and whose other matrices follow on row by row, is one tall product.
    pub(super) fn stacked(self) -> Self {
        let Self { m, batch, a, b, c, out, .. } = self;
        let stack = |Strides { row, batch }| {
            let row = if m == 1 { batch.max(row) } else { row };
            (row.checked_mul(m) == Some(batch)).then_some(Strides { row, batch: 0 })
        };
        match [a, if self.reads_c() { c } else { out }, out].map(stack) {
            [Some(a), Some(c), Some(out)] if batch > 1 && b.batch == 0 && !self.transpose_a => {
                Self { m: m * batch, batch: 1, a, c, out, ..self }
            }
            _ => self,
        }
    }

    /// Whether `a` and `b` can be read, and `out` written, a vector at a time. Writing so needs a thread's columns to be
    /// neighbours, which is no way to read a `b` whose rows are not aligned.
    pub(super) fn alignments(&self) -> [bool; 3] {
        let [a, b, out] = [self.a, self.b, self.out].map(|it| (it.row | it.batch).is_multiple_of(4));
        [a, b, out && self.n.is_multiple_of(4) && (b || self.transpose_b)]
    }

    /// Along k, vectors come in blocks of 4 by 4, which is no gain where a slice has too few to go round.
    pub(super) fn alignments_for(&self, policy: &TilePolicy) -> [bool; 3] {
        let ([a, b, out], [tile_m, tile_n, tile_k]) = (self.alignments(), policy.tile);
        let goes_round = |side| policy.is_direct() || side * tile_k / 16 >= policy.threads();
        [a && (self.transpose_a || goes_round(tile_m)), b && (!self.transpose_b || goes_round(tile_n)), out]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.m == 0 || self.n == 0 || self.batch == 0
    }

    /// As in BLAS, `a` and `b` are otherwise left unread, NaNs and all.
    pub(crate) fn reads_operands(&self) -> bool {
        self.alpha != 0.0 && self.k > 0
    }

    pub(crate) fn reads_c(&self) -> bool {
        self.beta != 0.0
    }
}
