/// How to sort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SortOptions {
    /// Greater keys first, so NaN leads. Equal keys still keep their input order.
    pub descending: bool,
    /// Every algorithm gives the same result. The CPU backend has only its own.
    pub algorithm: SortAlgorithm,
}

impl SortOptions {
    /// Sets [`descending`](Self::descending).
    #[must_use]
    pub fn descending(self, descending: bool) -> Self {
        Self { descending, ..self }
    }

    /// Sets [`algorithm`](Self::algorithm).
    #[must_use]
    pub fn algorithm(self, algorithm: SortAlgorithm) -> Self {
        Self { algorithm, ..self }
    }
}

/// The GPU's sorting algorithms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SortAlgorithm {
    /// The fastest for the length.
    #[default]
    Auto,
    /// Least significant digit first, 8 bits a pass.
    Radix,
    /// Batcher's network.
    Bitonic,
}
