use std::sync::Arc;

use super::Gather;
use crate::base::{HostSource, Number, Result, Shape};
use crate::device::{Device, DeviceArray, HostArray};
use crate::graph::Task;

impl Device {
    /// `data[index]` for each index, with its bits kept, and zero where the index is past the end.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) past [`DeviceInfo::max_elements`](crate::DeviceInfo::max_elements), or a
    /// failure of the device.
    pub async fn gather<T: Number>(&self, data: &[T], indices: &[u32]) -> Result<Vec<T>> {
        let gather = Gather { data: Shape::of::<T>(data.len()), count: indices.len() };
        self.call_on_slices(Arc::new(gather), &[HostSource::of(data), HostSource::of(indices)]).await
    }

    /// Queues [`gather`](Self::gather) on the device's own arrays.
    ///
    /// # Errors
    /// If `out` is an input or has another length than `indices`, or an array is destroyed or of another device.
    pub fn gather_into<T: Number>(
        &self,
        data: &DeviceArray<T>,
        indices: &DeviceArray<u32>,
        out: &DeviceArray<T>,
    ) -> Result<()> {
        self.call(&Gather { data: data.raw.shape(), count: indices.len() }, &[&data.raw, &indices.raw, &out.raw])
    }
}

impl Task {
    /// As [`Device::gather_into`].
    pub fn gather<T: Number>(data: &HostArray<T>, indices: &HostArray<u32>, out: &HostArray<T>) -> Self {
        Self::call(Ok(Gather { data: data.raw.shape, count: indices.len() }), &[&data.raw, &indices.raw, &out.raw])
    }
}
