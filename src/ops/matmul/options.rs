use crate::base::Matrix;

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
        Self { beta, c: Some(c), ..self }
    }

    /// Says which of `a` and `b` to use transposed.
    #[must_use]
    pub fn transpose(self, transpose_a: bool, transpose_b: bool) -> Self {
        Self { transpose_a, transpose_b, ..self }
    }

    pub(crate) fn algorithm(self, algorithm: MatmulAlgorithm) -> Self {
        Self { algorithm, ..self }
    }

    pub(crate) fn map<'a, E>(&'a self, data: impl FnOnce(&'a D) -> E) -> MatmulOptions<E> {
        let Self { alpha, beta, transpose_a, transpose_b, algorithm, .. } = *self;
        let c = self.c.as_ref().map(|c| c.with_data(data(&c.data)));
        MatmulOptions { alpha, beta, c, transpose_a, transpose_b, algorithm }
    }
}
