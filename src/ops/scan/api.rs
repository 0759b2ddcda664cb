use std::sync::Arc;

use super::Scan;
use crate::base::{Element, HostSource, Result, Shape};
use crate::device::{Device, DeviceArray, HostArray};
use crate::graph::Task;

/// Which running sums to give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScanOptions {
    /// Each sum leaves out its own element, so the first is zero.
    pub exclusive: bool,
}

impl ScanOptions {
    /// Sets [`exclusive`](Self::exclusive).
    #[must_use]
    pub fn exclusive(self, exclusive: bool) -> Self {
        Self { exclusive }
    }
}

impl Device {
    /// Running sums. Integers wrap. The last bits of floats may vary with the device and the release, but not from run
    /// to run.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) past [`DeviceInfo::max_elements`](crate::DeviceInfo::max_elements), or a
    /// failure of the device.
    pub async fn scan<T: Element>(&self, data: &[T], options: ScanOptions) -> Result<Vec<T>> {
        self.call_on_slices(Arc::new(Scan::new(Shape::of::<T>(data.len()), options)), &[HostSource::of(data)]).await
    }

    /// Queues [`scan`](Self::scan) on the device's own arrays. `out` may be `data`.
    ///
    /// # Errors
    /// If the lengths differ, or an array is destroyed or of another device.
    pub fn scan_into<T: Element>(
        &self,
        data: &DeviceArray<T>,
        out: &DeviceArray<T>,
        options: ScanOptions,
    ) -> Result<()> {
        self.call(&Scan::new(data.raw.shape(), options), &[&data.raw, &out.raw])
    }
}

impl Task {
    /// As [`Device::scan_into`].
    pub fn scan<T: Element>(data: &HostArray<T>, out: &HostArray<T>, options: ScanOptions) -> Self {
        Self::call(Ok(Scan::new(data.raw.shape, options)), &[&data.raw, &out.raw])
    }
}
