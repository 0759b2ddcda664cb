//! A device's sorts.

use std::sync::Arc;

use crate::element::ElementType;
use crate::engine::Blame;
use crate::host::HostSource;
use crate::raw_array::{Lifetime, RawArray, Reading};
use crate::sort::{KeyOrder, Payload, Sort};
use crate::{Device, DeviceArray, Element, Error, Result, SortOptions, cpu};

/// What a sort writes.
#[derive(Clone, Copy)]
pub(crate) enum Carry<'a> {
    Keys { out: &'a RawArray },
    Pairs { values: &'a RawArray, keys_out: &'a RawArray, values_out: &'a RawArray },
    Indices { out: &'a RawArray },
}

/// A sort of keys in the caller's memory.
pub(crate) struct HostSort<'a> {
    pub keys: HostSource<'a>,
    pub element: ElementType,
    pub options: SortOptions,
}

impl Device {
    /// Sorts keys. Floats order with -0 before +0 and every NaN last, and keep their bits.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past [`DeviceInfo::max_elements`](crate::DeviceInfo::max_elements), or a failure of the device.
    pub async fn sort<K: Element>(&self, keys: &[K], options: SortOptions) -> Result<Vec<K>> {
        HostSort::of(keys, options).keys(self)?.into_vec().await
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
        let [keys, values] = HostSort::of(keys, options).pairs(self, &HostSource::of(values))?;
        Ok((keys.into_vec().await?, values.into_vec().await?))
    }

    /// The indices that would sort the keys. Stable, descending too.
    ///
    /// # Errors
    /// As for [`sort`](Self::sort).
    pub async fn argsort<K: Element>(&self, keys: &[K], options: SortOptions) -> Result<Vec<u32>> {
        HostSort::of(keys, options).indices(self)?.into_vec().await
    }

    /// Queues [`sort`](Self::sort) on the device's own arrays. `out` may be `keys`.
    ///
    /// # Errors
    /// If the lengths differ, or an array is destroyed or of another device.
    pub fn sort_into<K: Element>(
        &self,
        keys: &DeviceArray<K>,
        out: &DeviceArray<K>,
        options: SortOptions,
    ) -> Result<()> {
        self.sort_raw(&keys.raw, Carry::Keys { out: &out.raw }, options)
    }

    /// Queues [`sort_pairs`](Self::sort_pairs) on the device's own arrays. The outputs may be the inputs.
    ///
    /// # Errors
    /// As for [`sort_into`](Self::sort_into), and if both outputs are one array.
    pub fn sort_pairs_into<K: Element, V: Element>(
        &self,
        (keys, values): (&DeviceArray<K>, &DeviceArray<V>),
        (keys_out, values_out): (&DeviceArray<K>, &DeviceArray<V>),
        options: SortOptions,
    ) -> Result<()> {
        let carry = Carry::Pairs { values: &values.raw, keys_out: &keys_out.raw, values_out: &values_out.raw };
        self.sort_raw(&keys.raw, carry, options)
    }

    /// Queues [`argsort`](Self::argsort) on the device's own arrays.
    ///
    /// # Errors
    /// As for [`sort_into`](Self::sort_into).
    pub fn argsort_into<K: Element>(
        &self,
        keys: &DeviceArray<K>,
        out: &DeviceArray<u32>,
        options: SortOptions,
    ) -> Result<()> {
        self.sort_raw(&keys.raw, Carry::Indices { out: &out.raw }, options)
    }

    pub(crate) fn sort_raw(&self, keys: &RawArray, carry: Carry<'_>, options: SortOptions) -> Result<()> {
        let input = ("keys", keys);
        let (payload, arrays) = match carry {
            Carry::Keys { out } => (Payload::None, [input, input, ("out", out), ("out", out)]),
            Carry::Indices { out } => (Payload::Indices, [input, input, ("out", out), ("out", out)]),
            Carry::Pairs { keys_out, values_out, .. } if keys_out.is(values_out) => {
                return Err(Error::invalid("out.values", "the same array as out.keys", "arrays that do not overlap"));
            }
            Carry::Pairs { values, keys_out, values_out } => {
                (Payload::Values, [input, ("values", values), ("out.keys", keys_out), ("out.values", values_out)])
            }
        };
        for (name, array) in arrays {
            array.storage(self, name)?;
            check_same_length(name, array.len(), keys.len())?;
        }
        let order = KeyOrder::new(keys.element(), options.descending);
        let Some(engine) = self.engine() else { return self.sort_on_cpu(keys, carry, order) };
        if keys.len() == 0 {
            return Ok(());
        }
        let (inputs, outputs) = arrays.split_at(2);
        let sort = Sort {
            length: keys.len() as u32,
            order,
            payload,
            in_place: inputs.iter().any(|(_, input)| outputs.iter().any(|(_, output)| input.is(output))),
            algorithm: options.algorithm,
            radix: self.tuning.radix,
            units: self.tuning.units,
        };
        let [keys, values, keys_out, values_out] = arrays.map(|(name, array)| array.on_gpu(self, name));
        let arguments = [&keys?, &values?, &keys_out?, &values_out?];
        engine.work().play(sort, &arguments, 2, true);
        Ok(())
    }

    fn sort_on_cpu(&self, keys: &RawArray, carry: Carry<'_>, order: KeyOrder) -> Result<()> {
        let words = || keys.on_cpu(self, "keys");
        match carry {
            Carry::Keys { out } => {
                let other = (!keys.is(out)).then(words).transpose()?;
                out.edit(|out| cpu::sort(other.as_ref().map(|keys| &keys[..]), out, order))?;
            }
            Carry::Pairs { values, keys_out, values_out } => {
                let values = values.on_cpu(self, "values")?;
                let [keys, values] = cpu::sort_pairs(&words()?, Some(&values), order)?;
                keys_out.replace(Arc::new(keys));
                values_out.replace(Arc::new(values));
            }
            Carry::Indices { out } => {
                let [_, indices] = cpu::sort_pairs(&words()?, None, order)?;
                out.replace(Arc::new(indices));
            }
        }
        Ok(())
    }
}

pub(crate) fn check_same_length(name: &str, length: usize, keys: usize) -> Result<()> {
    if length == keys {
        return Ok(());
    }
    Err(Error::invalid(format_args!("{name}.length"), length, format_args!("{keys}, the same as keys.length")))
}

/// Each of these has read its inputs when it returns, and sorts in place on the device.
impl<'a> HostSort<'a> {
    pub(crate) fn of<K: Element>(keys: &'a [K], options: SortOptions) -> Self {
        Self { keys: HostSource::of(keys), element: K::TYPE, options }
    }

    pub(crate) fn keys(&self, device: &Device) -> Result<Reading> {
        self.one_array(device, |out| Carry::Keys { out })
    }

    pub(crate) fn indices(&self, device: &Device) -> Result<Reading> {
        self.one_array(device, |out| Carry::Indices { out })
    }

    pub(crate) fn pairs(&self, device: &Device, values: &HostSource<'_>) -> Result<[Reading; 2]> {
        check_same_length("values", values.len(), self.keys.len())?;
        device.batch(|| {
            let keys = &RawArray::upload(device, "keys", self.element, &self.keys, Lifetime::OneCall)?;
            let values = &RawArray::upload(device, "values", ElementType::U32, values, Lifetime::OneCall)?;
            device.sort_raw(keys, Carry::Pairs { values, keys_out: keys, values_out: values }, self.options)?;
            Ok([keys.read(Blame::Own)?, values.read(Blame::Own)?])
        })
    }

    fn one_array(&self, device: &Device, carry: fn(&RawArray) -> Carry<'_>) -> Result<Reading> {
        device.batch(|| {
            let keys = RawArray::upload(device, "keys", self.element, &self.keys, Lifetime::OneCall)?;
            device.sort_raw(&keys, carry(&keys), self.options)?;
            keys.read(Blame::Own)
        })
    }
}
