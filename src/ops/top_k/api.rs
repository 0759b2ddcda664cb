use std::sync::Arc;

use super::TopK;
use crate::base::{HostSink, HostSource, Number, Result, Shape, memory};
use crate::device::{Device, DeviceArray, HostArray};
use crate::graph::Task;

/// Which keys are the best, and of what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TopKOptions {
    /// The keys are this many equal rows, and each has its own best. One by default.
    pub rows: usize,
    /// The least keys are the best, in place of the greatest.
    pub smallest: bool,
}

impl Default for TopKOptions {
    fn default() -> Self {
        Self { rows: 1, smallest: false }
    }
}

impl TopKOptions {
    /// Sets [`rows`](Self::rows).
    #[must_use]
    pub fn rows(self, rows: usize) -> Self {
        Self { rows, ..self }
    }

    /// Sets [`smallest`](Self::smallest).
    #[must_use]
    pub fn smallest(self, smallest: bool) -> Self {
        Self { smallest, ..self }
    }

    fn of(self, keys: Shape, k: usize) -> Result<TopK> {
        TopK::new(keys, k as u64, self.rows as u64, self.smallest)
    }
}

impl Device {
    /// Of each row, the first `k` keys of a stable descending sort, so that NaN leads, and their places within the row.
    ///
    /// # Errors
    /// If the rows do not divide the keys or are shorter than `k`, [`Error::TooLarge`](crate::Error::TooLarge) past
    /// [`DeviceInfo::max_elements`](crate::DeviceInfo::max_elements), or a failure of the device.
    pub async fn top_k<K: Number>(&self, keys: &[K], k: usize, options: TopKOptions) -> Result<(Vec<K>, Vec<u32>)> {
        let top = options.of(Shape::of::<K>(keys.len()), k)?;
        let results = self.check_and_upload(Arc::new(top), &[HostSource::of(keys)])?;
        let (mut best, mut indices) = (memory::zeros(top.rows * k)?, memory::zeros(top.rows * k)?);
        results.store_in(&mut [HostSink::of(&mut best), HostSink::of(&mut indices)]).await?;
        Ok((best, indices))
    }

    /// Queues [`top_k`](Self::top_k) on the device's own arrays.
    ///
    /// # Errors
    /// As for [`top_k`](Self::top_k), and if an output has not `k` elements a row, two arrays overlap, or one is destroyed
    /// or of another device.
    pub fn top_k_into<K: Number>(
        &self,
        keys: &DeviceArray<K>,
        k: usize,
        (keys_out, indices_out): (&DeviceArray<K>, &DeviceArray<u32>),
        options: TopKOptions,
    ) -> Result<()> {
        self.call(&options.of(keys.raw.shape(), k)?, &[&keys.raw, &keys_out.raw, &indices_out.raw])
    }
}

impl Task {
    /// As [`Device::top_k_into`].
    pub fn top_k<K: Number>(
        keys: &HostArray<K>,
        k: usize,
        (keys_out, indices_out): (&HostArray<K>, &HostArray<u32>),
        options: TopKOptions,
    ) -> Self {
        Self::call(options.of(keys.raw.shape, k), &[&keys.raw, &keys_out.raw, &indices_out.raw])
    }
}
