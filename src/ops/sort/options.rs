/// How to sort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SortOptions {
    /// Greater keys first, so NaN leads. Equal keys still keep their input order.
    pub descending: bool,
    /// Every algorithm gives the same result. The CPU backend has only its own.
    pub algorithm: SortAlgorithm,
    /// For `u32` keys: order by this many of the lowest bits alone, 1 to 32. The other bits travel along.
    pub bits: Option<u32>,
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

    /// Sets [`bits`](Self::bits).
    #[must_use]
    pub fn bits(self, bits: u32) -> Self {
        Self { bits: Some(bits), ..self }
    }
}

/// The GPU's sorting algorithms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SortAlgorithm {
    /// The fastest for the length.
    #[default]
    Auto,
    /// Least significant digit first.
    Radix,
    /// Batcher's network.
    Bitonic,
}
