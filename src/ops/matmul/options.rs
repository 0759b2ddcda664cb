use crate::base::{Batch, Matrix};

/// The rest of `alpha * op(a) * op(b) + beta * c`. The default is the plain product.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MatmulOptions<D> {
    /// With 0, neither `a` nor `b` is read.
    pub alpha: f32,
    /// With 0, `c` is not read. Any other value needs `c`.
    pub beta: f32,
    /// May be the output itself.
    pub c: Option<Matrix<D>>,
    /// Use `a` transposed.
    pub transpose_a: bool,
    /// Use `b` transposed.
    pub transpose_b: bool,
    /// The count and the stride of the batch that `c` is the first of.
    pub(crate) c_spacing: (Option<usize>, usize),
    pub(crate) algorithm: MatmulAlgorithm,
}

/// The rungs of the ladder that the page shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(comparison), expect(dead_code, reason = "only the comparison has the ladder"))]
pub(crate) enum MatmulAlgorithm {
    Auto,
    Naive,
    Tiled,
    /// The tuning's largest tile, whatever the shape: what the tuner times.
    LargestTile,
}

impl<D> Default for MatmulOptions<D> {
    fn default() -> Self {
        Self {
            alpha: 1.0,
            beta: 0.0,
            c: None,
            transpose_a: false,
            transpose_b: false,
            c_spacing: (None, 0),
            algorithm: MatmulAlgorithm::Auto,
        }
    }
}

impl<D> MatmulOptions<D> {
    /// Scales the product.
    #[must_use]
    pub fn alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    /// Adds `beta * c`.
    #[must_use]
    pub fn plus(self, beta: f32, c: Matrix<D>) -> Self {
        self.plus_batch(beta, c.into())
    }

    /// Adds `beta` times its own matrix of `c` to each product of a batch.
    #[must_use]
    pub fn plus_batch(self, beta: f32, c: Batch<D>) -> Self {
        Self { beta, c: Some(c.first), c_spacing: (c.count, c.stride), ..self }
    }

    /// Says which of `a` and `b` to use transposed.
    #[must_use]
    pub fn transpose(self, transpose_a: bool, transpose_b: bool) -> Self {
        Self { transpose_a, transpose_b, ..self }
    }

    pub(crate) fn algorithm(self, algorithm: MatmulAlgorithm) -> Self {
        Self { algorithm, ..self }
    }

    pub(crate) fn c_batch(&self) -> Option<Batch<D>>
    where
        D: Copy,
    {
        self.c.map(|first| Batch { first, count: self.c_spacing.0, stride: self.c_spacing.1 })
    }

    pub(crate) fn map<'a, E>(&'a self, data: impl FnOnce(&'a D) -> E) -> MatmulOptions<E> {
        let Self { alpha, beta, transpose_a, transpose_b, c_spacing, algorithm, .. } = *self;
        let c = self.c.as_ref().map(|c| c.with_data(data(&c.data)));
        MatmulOptions { alpha, beta, c, transpose_a, transpose_b, c_spacing, algorithm }
    }
}
