//! Host memory whose allocation may fail without aborting.

use bytemuck::Pod;

use super::{Error, Result};

/// An array's contents, aligned for any element type.
pub(crate) struct Bytes {
    cells: Vec<u64>,
    length: usize,
}

impl Bytes {
    pub(crate) fn zeros(bytes: u64) -> Result<Self> {
        let length = usize::try_from(bytes).map_err(|_| Error::OutOfMemory { bytes })?;
        Ok(Self { cells: zeros(length.div_ceil(8))?, length })
    }

    pub(crate) fn copy_of<T: Pod>(items: &[T]) -> Result<Self> {
        let mut copy = Self::zeros(size_of_val(items) as u64)?;
        copy.items_mut().copy_from_slice(items);
        Ok(copy)
    }

    pub(crate) fn items<T: Pod>(&self) -> &[T] {
        &bytemuck::cast_slice(&self.cells)[..self.length / size_of::<T>()]
    }

    pub(crate) fn items_mut<T: Pod>(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.cells)[..self.length / size_of::<T>()]
    }
}

/// An empty vector with room for `length` items.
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

#[cfg(comparison)]
pub(crate) fn copy<T: Copy>(items: &[T]) -> Result<Vec<T>> {
    let mut copy = reserve(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

pub(crate) fn zeros<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(length).map_err(|()| out_of_memory::<T>(length))
}

pub(crate) fn out_of_memory<T>(length: usize) -> Error {
    Error::OutOfMemory { bytes: length as u64 * size_of::<T>() as u64 }
}
