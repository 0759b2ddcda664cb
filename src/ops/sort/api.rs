use std::sync::Arc;

use super::{Payload, Sort, SortOptions};
use crate::base::{Element, HostSink, HostSource, Number, Result, Shape, memory};
use crate::device::{Device, DeviceArray, HostArray};
use crate::graph::Task;

impl Device {
    /// Sorts keys. Floats order with -0 before +0 and every NaN last, and keep their bits.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past [`DeviceInfo::max_elements`](crate::DeviceInfo::max_elements), [`SortOptions::bits`]
    /// that the keys cannot have, or a failure of the device.
    pub async fn sort<K: Element>(&self, keys: &[K], options: SortOptions) -> Result<Vec<K>> {
        self.sort_wide(keys, options).await
    }

    /// [`sort`](Self::sort) for 64-bit keys too.
    ///
    /// # Errors
    /// As for [`sort`](Self::sort). A 64-bit key counts as two elements.
    pub async fn sort_wide<K: Number>(&self, keys: &[K], options: SortOptions) -> Result<Vec<K>> {
        let sort = Sort::checked(Shape::of::<K>(keys.len()), Payload::None, None, options)?;
        self.call_on_slices(Arc::new(sort), &[HostSource::of(keys)]).await
    }

    /// Sorts keys, and their values with them. Stable, descending too.
    ///
    /// # Errors
    /// As for [`sort`](Self::sort), and if the lengths differ.
    pub async fn sort_pairs<K: Element, V: Element>(
        &self,
        keys: &[K],
        values: &[V],
        options: SortOptions,
    ) -> Result<(Vec<K>, Vec<V>)> {
        self.sort_pairs_wide(keys, values, options).await
    }

    /// [`sort_pairs`](Self::sort_pairs) for 64-bit keys too.
    ///
    /// # Errors
    /// As for [`sort_pairs`](Self::sort_pairs). A 64-bit key counts as two elements.
    pub async fn sort_pairs_wide<K: Number, V: Element>(
        &self,
        keys: &[K],
        values: &[V],
        options: SortOptions,
    ) -> Result<(Vec<K>, Vec<V>)> {
        let sort = Sort::checked(Shape::of::<K>(keys.len()), Payload::Values(V::TYPE), None, options)?;
        let results = self.check_and_upload(Arc::new(sort), &[HostSource::of(keys), HostSource::of(values)])?;
        let (mut keys, mut values) = (memory::zeros(keys.len())?, memory::zeros(keys.len())?);
        results.store_in(&mut [HostSink::of(&mut keys), HostSink::of(&mut values)]).await?;
        Ok((keys, values))
    }

    /// The indices that would sort the keys. Stable, descending too.
    ///
    /// # Errors
    /// As for [`sort`](Self::sort).
    pub async fn argsort<K: Element>(&self, keys: &[K], options: SortOptions) -> Result<Vec<u32>> {
        self.argsort_wide(keys, options).await
    }

    /// [`argsort`](Self::argsort) for 64-bit keys too.
    ///
    /// # Errors
    /// As for [`argsort`](Self::argsort). A 64-bit key counts as two elements.
    pub async fn argsort_wide<K: Number>(&self, keys: &[K], options: SortOptions) -> Result<Vec<u32>> {
        let sort = Sort::checked(Shape::of::<K>(keys.len()), Payload::Indices, None, options)?;
        self.call_on_slices(Arc::new(sort), &[HostSource::of(keys)]).await
    }

    /// Queues [`sort`](Self::sort) on the device's own arrays. `out` may be `keys`.
    ///
    /// # Errors
    /// If the lengths differ, or an array is destroyed or of another device.
    pub fn sort_into<K: Number>(
        &self,
        keys: &DeviceArray<K>,
        out: &DeviceArray<K>,
        options: SortOptions,
    ) -> Result<()> {
        self.call(&Sort::checked(keys.raw.shape(), Payload::None, None, options)?, &[&keys.raw, &out.raw])
    }

    /// Queues [`sort_pairs`](Self::sort_pairs) on the device's own arrays. The outputs may be the inputs.
    ///
    /// # Errors
    /// As for [`sort_into`](Self::sort_into), and if both outputs are one array.
    pub fn sort_pairs_into<K: Number, V: Element>(
        &self,
        (keys, values): (&DeviceArray<K>, &DeviceArray<V>),
        (keys_out, values_out): (&DeviceArray<K>, &DeviceArray<V>),
        options: SortOptions,
    ) -> Result<()> {
        let sort = Sort::checked(keys.raw.shape(), Payload::Values(V::TYPE), None, options)?;
        self.call(&sort, &[&keys.raw, &values.raw, &keys_out.raw, &values_out.raw])
    }

    /// Queues [`argsort`](Self::argsort) on the device's own arrays.
    ///
    /// # Errors
    /// As for [`sort_into`](Self::sort_into).
    pub fn argsort_into<K: Number>(
        &self,
        keys: &DeviceArray<K>,
        out: &DeviceArray<u32>,
        options: SortOptions,
    ) -> Result<()> {
        self.call(&Sort::checked(keys.raw.shape(), Payload::Indices, None, options)?, &[&keys.raw, &out.raw])
    }

    /// [`sort_into`](Self::sort_into) of only the first `count[0]` keys, or all where that is more. Nothing is read
    /// back, the cost follows the count, and the rest of `out` stays as it was.
    ///
    /// # Errors
    /// As for [`sort_into`](Self::sort_into), and if `count` is empty or is an output too.
    pub fn sort_counted_into<K: Number>(
        &self,
        keys: &DeviceArray<K>,
        count: &DeviceArray<u32>,
        out: &DeviceArray<K>,
        options: SortOptions,
    ) -> Result<()> {
        let sort = Sort::checked(keys.raw.shape(), Payload::None, Some(count.raw.shape()), options)?;
        self.call(&sort, &[&keys.raw, &count.raw, &out.raw])
    }

    /// [`sort_pairs_into`](Self::sort_pairs_into) with a count, as in [`sort_counted_into`](Self::sort_counted_into).
    ///
    /// # Errors
    /// As for those.
    pub fn sort_pairs_counted_into<K: Number, V: Element>(
        &self,
        (keys, values): (&DeviceArray<K>, &DeviceArray<V>),
        count: &DeviceArray<u32>,
        (keys_out, values_out): (&DeviceArray<K>, &DeviceArray<V>),
        options: SortOptions,
    ) -> Result<()> {
        let sort = Sort::checked(keys.raw.shape(), Payload::Values(V::TYPE), Some(count.raw.shape()), options)?;
        self.call(&sort, &[&keys.raw, &values.raw, &count.raw, &keys_out.raw, &values_out.raw])
    }

    /// [`argsort_into`](Self::argsort_into) with a count, as in [`sort_counted_into`](Self::sort_counted_into).
    ///
    /// # Errors
    /// As for those.
    pub fn argsort_counted_into<K: Number>(
        &self,
        keys: &DeviceArray<K>,
        count: &DeviceArray<u32>,
        out: &DeviceArray<u32>,
        options: SortOptions,
    ) -> Result<()> {
        let sort = Sort::checked(keys.raw.shape(), Payload::Indices, Some(count.raw.shape()), options)?;
        self.call(&sort, &[&keys.raw, &count.raw, &out.raw])
    }
}

impl Task {
    /// As [`Device::sort_into`].
    pub fn sort<K: Number>(keys: &HostArray<K>, out: &HostArray<K>, options: SortOptions) -> Self {
        Self::call(Sort::checked(keys.raw.shape, Payload::None, None, options), &[&keys.raw, &out.raw])
    }

    /// As [`Device::sort_pairs_into`].
    pub fn sort_pairs<K: Number, V: Element>(
        (keys, values): (&HostArray<K>, &HostArray<V>),
        (keys_out, values_out): (&HostArray<K>, &HostArray<V>),
        options: SortOptions,
    ) -> Self {
        let sort = Sort::checked(keys.raw.shape, Payload::Values(V::TYPE), None, options);
        Self::call(sort, &[&keys.raw, &values.raw, &keys_out.raw, &values_out.raw])
    }

    /// As [`Device::argsort_into`].
    pub fn argsort<K: Number>(keys: &HostArray<K>, out: &HostArray<u32>, options: SortOptions) -> Self {
        Self::call(Sort::checked(keys.raw.shape, Payload::Indices, None, options), &[&keys.raw, &out.raw])
    }

    /// As [`Device::sort_counted_into`].
    pub fn sort_counted<K: Number>(
        keys: &HostArray<K>,
        count: &HostArray<u32>,
        out: &HostArray<K>,
        options: SortOptions,
    ) -> Self {
        let sort = Sort::checked(keys.raw.shape, Payload::None, Some(count.raw.shape), options);
        Self::call(sort, &[&keys.raw, &count.raw, &out.raw])
    }

    /// As [`Device::sort_pairs_counted_into`].
    pub fn sort_pairs_counted<K: Number, V: Element>(
        (keys, values): (&HostArray<K>, &HostArray<V>),
        count: &HostArray<u32>,
        (keys_out, values_out): (&HostArray<K>, &HostArray<V>),
        options: SortOptions,
    ) -> Self {
        let sort = Sort::checked(keys.raw.shape, Payload::Values(V::TYPE), Some(count.raw.shape), options);
        Self::call(sort, &[&keys.raw, &values.raw, &count.raw, &keys_out.raw, &values_out.raw])
    }

    /// As [`Device::argsort_counted_into`].
    pub fn argsort_counted<K: Number>(
        keys: &HostArray<K>,
        count: &HostArray<u32>,
        out: &HostArray<u32>,
        options: SortOptions,
    ) -> Self {
        let sort = Sort::checked(keys.raw.shape, Payload::Indices, Some(count.raw.shape), options);
        Self::call(sort, &[&keys.raw, &count.raw, &out.raw])
    }
}
