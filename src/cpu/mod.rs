//! The CPU's best single-thread shot, which is also the "cpu" backend.

mod gemm;
mod keep;
mod quad;
mod sort;

pub(crate) use gemm::gemm;
#[cfg(target_feature = "simd128")]
pub(crate) use gemm::wasm::USES_RELAXED_SIMD;
pub(crate) use keep::keep_within;
pub(crate) use sort::{sort, sort_pairs};

use crate::{Error, Result};

/// An empty vector with room for `length` items. A failed allocation would otherwise abort.
pub(crate) fn reserve<T>(length: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(length).map_err(|_| out_of_memory::<T>(length))?;
    Ok(items)
}

pub(crate) fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut collected = reserve(items.len())?;
    collected.extend(items);
    Ok(collected)
}

pub(crate) fn copy<T: Copy>(items: &[T]) -> Result<Vec<T>> {
    let mut copy = reserve(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

pub(crate) fn zeros<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(length).map_err(|()| out_of_memory::<T>(length))
}

fn out_of_memory<T>(length: usize) -> Error {
    Error::OutOfMemory { bytes: length as u64 * size_of::<T>() as u64 }
}
