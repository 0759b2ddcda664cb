use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

use super::RawArray;
use crate::base::{Error, HostSource, Number, Result};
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

    /// A view of these elements, which every call takes in place of an array. It keeps the memory alive.
    ///
    /// # Errors
    /// If `range` is not within the array, or the array or its device has ended.
    pub fn subarray(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        self.raw.subarray(within(&range, self.len())?).map(Self::new)
    }

    /// Where a view starts in the whole array.
    pub fn byte_offset(&self) -> u64 {
        self.raw.byte_offset()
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

    /// Frees the memory now, for every clone and view. Calls already made are not affected. Destroying a view ends only
    /// that view.
    pub fn destroy(&self) {
        self.raw.destroy();
    }
}

pub(super) fn within(range: &impl RangeBounds<usize>, length: usize) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(start) => *start,
        Bound::Excluded(start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(end) => end.saturating_add(1),
        Bound::Excluded(end) => *end,
        Bound::Unbounded => length,
    };
    if start > end || end > length {
        return Err(Error::invalid("range", format_args!("{start}..{end}"), format_args!("one within 0..{length}")));
    }
    Ok(start..end)
}

impl<T> fmt::Debug for DeviceArray<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DeviceArray").field("len", &self.raw.len()).finish_non_exhaustive()
    }
}
