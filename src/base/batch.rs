use super::{Error, Matrix, Result};

/// Matrices of one shape, evenly spaced in one array. [`Matrix::batch`] makes one, and `into()` makes one whose single
/// matrix serves every product.
///
/// The matrices of an input may interleave or overlap. Those of an output may interleave.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Batch<D> {
    /// The first matrix, with the data of them all.
    pub first: Matrix<D>,
    /// How many there are. With none, the first serves every product.
    pub count: Option<usize>,
    /// Elements from the start of one matrix to the start of the next.
    pub stride: usize,
}

impl<D> Matrix<D> {
    /// `count` of these, each `rows * stride` elements after the last.
    pub fn batch(self, count: usize) -> Batch<D> {
        Batch { count: Some(count), ..self.into() }
    }
}

impl<D> From<Matrix<D>> for Batch<D> {
    fn from(first: Matrix<D>) -> Self {
        Self { count: None, stride: first.rows.saturating_mul(first.stride), first }
    }
}

impl<D> Batch<D> {
    /// The same batch with its matrices `stride` elements apart.
    #[must_use]
    pub fn with_stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// The same shape over other data.
    pub fn with_data<E>(&self, data: E) -> Batch<E> {
        Batch { first: self.first.with_data(data), count: self.count, stride: self.stride }
    }

    /// The same batch, borrowing its data.
    pub fn as_ref(&self) -> Batch<&D> {
        self.with_data(&self.first.data)
    }

    /// How many elements the data must hold.
    pub(crate) fn span(&self) -> u64 {
        match (self.first.span(), self.count.unwrap_or(1) as u64) {
            (0, _) | (_, 0) => 0,
            (span, count) => (count - 1).saturating_mul(self.stride as u64).saturating_add(span),
        }
    }

    /// The rows that hold anything, of all the matrices.
    pub(crate) fn rows(&self) -> usize {
        if self.span() == 0 { 0 } else { self.count.unwrap_or(1).saturating_mul(self.first.rows) }
    }

    /// Where one of those starts.
    pub(crate) fn row_start(&self, row: usize) -> usize {
        row / self.first.rows * self.stride + row % self.first.rows * self.first.stride
    }

    /// Whether each row starts where the last ended.
    pub(crate) fn is_packed(&self) -> bool {
        let Matrix { rows, cols, stride, .. } = self.first;
        (rows <= 1 || stride == cols) && (self.count <= Some(1) || self.stride == rows.saturating_mul(cols))
    }

    pub(crate) fn check(&self, name: &str, length: usize) -> Result<()> {
        self.first.check(name, if self.count == Some(0) { usize::MAX } else { length })?;
        let (span, count, stride) = (self.span(), self.count.unwrap_or(1), self.stride);
        if (length as u64) < span {
            let expected = format_args!("at least {span}, for a batch of {count} with batchStride {stride}");
            return Err(Error::invalid(format_args!("{name}.data.length"), length, expected));
        }
        Ok(())
    }

    /// Whether two matrices of a checked batch share an element. They are evenly spaced, so then the first is one of two.
    pub(crate) fn overlaps_itself(&self) -> bool {
        let Matrix { rows, cols, stride, .. } = self.first;
        let starts = (1..self.count.unwrap_or(1)).map(|index| index * self.stride);
        starts.take_while(|start| (*start as u64) < self.first.span()).any(|start| {
            let (row, col) = (start / stride, start % stride);
            col < cols || (stride - col < cols && row + 1 < rows)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlap_is_found_exactly() {
        for code in 0..4 * 4 * 8 * 4 * 20 {
            let [rows, cols, padding, count, stride] =
                [(1, 4), (4, 4), (16, 8), (128, 4), (512, 20)].map(|(place, base)| code / place % base);
            let batch = Matrix::new(rows, cols, ()).with_stride(cols + padding).batch(count).with_stride(stride);
            let cells: Vec<_> = (0..batch.rows()).flat_map(|row| (batch.row_start(row)..).take(cols)).collect();
            let distinct: std::collections::BTreeSet<_> = cells.iter().collect();
            assert_eq!(batch.overlaps_itself(), distinct.len() < cells.len(), "{batch:?}");
            assert_eq!(batch.span(), distinct.last().map_or(0, |last| **last as u64 + 1), "{batch:?}");
        }
    }
}
