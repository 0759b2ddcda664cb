use super::{Error, Result};

/// A row-major matrix over a slice, a `Vec` or a [`DeviceArray`](crate::DeviceArray).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix<D> {
    /// The number of rows, as stored.
    pub rows: usize,
    /// The number of columns, as stored.
    pub cols: usize,
    /// Elements from the start of one row to the start of the next. The last row needs no padding.
    pub stride: usize,
    /// The elements.
    pub data: D,
}

impl<D> Matrix<D> {
    /// A matrix with no padding between its rows.
    pub fn new(rows: usize, cols: usize, data: D) -> Self {
        Self { rows, cols, stride: cols, data }
    }

    /// The same matrix with rows `stride` elements apart.
    #[must_use]
    pub fn with_stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// The same shape over other data.
    pub fn with_data<E>(&self, data: E) -> Matrix<E> {
        Matrix { rows: self.rows, cols: self.cols, stride: self.stride, data }
    }

    /// The same matrix, borrowing its data.
    pub fn as_ref(&self) -> Matrix<&D> {
        self.with_data(&self.data)
    }

    /// How many elements the data must hold.
    pub(crate) fn span(&self) -> u64 {
        if self.rows == 0 || self.cols == 0 {
            return 0;
        }
        (self.rows as u64 - 1).saturating_mul(self.stride as u64).saturating_add(self.cols as u64)
    }

    pub(crate) fn check(&self, name: &str, length: usize) -> Result<()> {
        let Self { rows, cols, stride, .. } = self;
        if stride < cols {
            return Err(Error::invalid(
                format_args!("{name}.stride"),
                stride,
                format_args!("at least {name}.cols, {cols}"),
            ));
        }
        let span = self.span();
        if (length as u64) < span {
            let expected = format_args!("at least {span}, for {rows} rows of {cols} with stride {stride}");
            return Err(Error::invalid(format_args!("{name}.data.length"), length, expected));
        }
        Ok(())
    }
}

/// The row stride, at least `cols`, at which a product runs fastest.
pub fn recommended_stride(cols: usize) -> usize {
    cols.checked_next_multiple_of(4).unwrap_or(cols)
}
