use std::fmt;
use std::marker::PhantomData;

use super::RawArray;
use crate::base::{HostSource, Number, Result};
use crate::engine::Blame;

/// An array that lives on a [`Device`](crate::Device). Clones share it, and the last one to be dropped frees it.
#[derive(Clone)]
pub struct DeviceArray<T> {
    pub(crate) raw: RawArray,
    element: PhantomData<T>,
}

impl<T: Number> DeviceArray<T> {
    pub(crate) fn new(raw: RawArray) -> Self {
        Self { raw, element: PhantomData }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.raw.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Replaces the contents, after all earlier calls and before all later ones.
    ///
    /// # Errors
    /// If `data` has another length, or the array or its device has ended.
    pub fn write(&self, data: &[T]) -> Result<()> {
        self.raw.write(&HostSource::of(data))
    }

    /// The contents as all earlier calls leave them. The copy is queued at once, so later calls do not reach it.
    ///
    /// # Errors
    /// With the failure of any work that the contents depend on, or of other work that no call has reported.
    pub fn read(&self) -> impl Future<Output = Result<Vec<T>>> + use<T> {
        let reading = self.raw.read(Blame::Any);
        async { reading?.into_vec().await }
    }

    /// Frees the memory now, for every clone. Calls already made are not affected.
    pub fn destroy(&self) {
        self.raw.destroy();
    }
}

impl<T> fmt::Debug for DeviceArray<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DeviceArray").field("len", &self.raw.len()).finish_non_exhaustive()
    }
}
