//! The CPU's best single-thread shot, which is also the "cpu" backend.

mod gemm;
mod sort;

pub(crate) use gemm::gemm;
pub(crate) use sort::{sort, sort_pairs};

use crate::{Error, Result};

/// An empty vector with room for `length` items. A failed allocation would otherwise abort.
pub(crate) fn reserve<T>(length: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let bytes = length as u64 * size_of::<T>() as u64;
    items.try_reserve_exact(length).map_err(|_| Error::OutOfMemory { bytes })?;
    Ok(items)
}

pub(crate) fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut collected = reserve(items.len())?;
    collected.extend(items);
    Ok(collected)
}

pub(crate) fn zeros<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    collect((0..length).map(|_| T::zeroed()))
}
