//! An array on either backend, whose element type is known only at run time.

use std::sync::{Arc, Mutex};

use crate::element::ElementType;
use crate::engine::{Blame, Download, GpuArray, lock};
use crate::host::{HostSink, HostSource};
use crate::{Device, Element, Error, Result, cpu};

#[derive(Clone)]
pub(crate) struct RawArray(Arc<Inner>);

struct Inner {
    device: Device,
    element: ElementType,
    length: usize,
    /// Empty once destroyed.
    storage: Mutex<Option<Storage>>,
}

/// Cheap to clone. On the CPU a clone is a snapshot: writing copies first if one is still held.
#[derive(Clone)]
pub(crate) enum Storage {
    Gpu(GpuArray),
    Cpu(Arc<Vec<u32>>),
}

/// How long an array will live.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lifetime {
    /// It gets zeroed memory of its own.
    Lasting,
    /// It borrows memory that may hold anything.
    OneCall,
}

impl RawArray {
    pub(crate) fn new(
        device: &Device,
        name: &str,
        element: ElementType,
        length: usize,
        lifetime: Lifetime,
    ) -> Result<Self> {
        device.check_length(name, length)?;
        let storage = match (device.engine(), lifetime) {
            (Some(engine), Lifetime::Lasting) => Storage::Gpu(engine.work().new_array(length as u32)),
            (Some(engine), Lifetime::OneCall) => Storage::Gpu(engine.work().borrow_array(length as u32)),
            (None, _) => Storage::Cpu(Arc::new(cpu::zeros(length)?)),
        };
        Ok(Self::of(device, element, length, storage))
    }

    pub(crate) fn upload(
        device: &Device,
        name: &str,
        element: ElementType,
        source: &HostSource<'_>,
        lifetime: Lifetime,
    ) -> Result<Self> {
        if device.engine().is_none() {
            device.check_length(name, source.len())?;
            return Ok(Self::of(device, element, source.len(), Storage::Cpu(Arc::new(source.to_vec()?))));
        }
        device.batch(|| {
            let array = Self::new(device, name, element, source.len(), lifetime)?;
            array.write(source).map(|()| array)
        })
    }

    pub(crate) fn of(device: &Device, element: ElementType, length: usize, storage: Storage) -> Self {
        Self(Arc::new(Inner { device: device.clone(), element, length, storage: Mutex::new(Some(storage)) }))
    }

    pub(crate) fn device(&self) -> &Device {
        &self.0.device
    }

    pub(crate) fn len(&self) -> usize {
        self.0.length
    }

    pub(crate) fn element(&self) -> ElementType {
        self.0.element
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Checks that `device` can use this array, as its argument `name`.
    pub(crate) fn storage(&self, device: &Device, name: &str) -> Result<Storage> {
        device.check_open()?;
        if !self.0.device.is(device) {
            return Err(Error::invalid(name, "an array of another device", "an array of this device"));
        }
        lock(&self.0.storage).clone().ok_or_else(|| Error::destroyed(name))
    }

    pub(crate) fn on_gpu(&self, device: &Device, name: &str) -> Result<GpuArray> {
        match self.storage(device, name)? {
            Storage::Gpu(array) => Ok(array),
            Storage::Cpu(_) => unreachable!("a device's arrays are all on its backend"),
        }
    }

    pub(crate) fn on_cpu(&self, device: &Device, name: &str) -> Result<Arc<Vec<u32>>> {
        match self.storage(device, name)? {
            Storage::Cpu(words) => Ok(words),
            Storage::Gpu(_) => unreachable!("a device's arrays are all on its backend"),
        }
    }

    /// Changes an array of the CPU backend.
    pub(crate) fn edit(&self, change: impl FnOnce(&mut Vec<u32>) -> Result<()>) -> Result<()> {
        let Some(Storage::Cpu(words)) = &mut *lock(&self.0.storage) else { return Err(Error::destroyed("the array")) };
        if Arc::get_mut(words).is_none() {
            *words = Arc::new(cpu::copy(words)?);
        }
        change(Arc::make_mut(words))
    }

    /// Gives an array of the CPU backend new contents.
    pub(crate) fn replace(&self, words: Arc<Vec<u32>>) {
        if let Some(storage) = &mut *lock(&self.0.storage) {
            *storage = Storage::Cpu(words);
        }
    }

    pub(crate) fn write(&self, source: &HostSource<'_>) -> Result<()> {
        let storage = self.storage(&self.0.device, "the array")?;
        if source.len() != self.len() {
            return Err(Error::invalid(
                "data.length",
                source.len(),
                format_args!("{}, the array's length", self.len()),
            ));
        }
        match (storage, self.0.device.engine()) {
            (Storage::Gpu(array), Some(engine)) => engine.work().upload(&array, source),
            _ => self.replace(Arc::new(source.to_vec()?)),
        }
        Ok(())
    }

    pub(crate) fn read(&self, blame: Blame) -> Result<Reading> {
        let device = &self.0.device;
        let source = match device.engine() {
            Some(engine) => {
                let array = self.on_gpu(device, "the array")?;
                Arrival::Gpu(engine.work().download(&array, self.len(), blame))
            }
            None => Arrival::Cpu(self.on_cpu(device, "the array")?),
        };
        Ok(Reading { length: self.len(), source })
    }

    pub(crate) fn destroy(&self) {
        self.0.free();
    }
}

impl Inner {
    fn free(&self) {
        let storage = lock(&self.storage).take();
        if let (Some(Storage::Gpu(array)), Some(engine)) = (storage, self.device.engine()) {
            engine.work().release(array);
        }
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.free();
    }
}

/// An array's contents at one moment, on their way to the host.
pub(crate) struct Reading {
    length: usize,
    source: Arrival,
}

enum Arrival {
    Gpu(Download),
    Cpu(Arc<Vec<u32>>),
}

impl Reading {
    pub(crate) async fn store_in(self, mut sink: HostSink<'_>) -> Result<()> {
        match self.source {
            Arrival::Gpu(download) => download.store_in(&mut sink).await,
            Arrival::Cpu(words) => sink.store(0, &HostSource::Slice(&words)),
        }
    }

    pub(crate) async fn into_vec<T: Element>(self) -> Result<Vec<T>> {
        let mut numbers = cpu::zeros(self.length)?;
        self.store_in(HostSink::of(&mut numbers)).await?;
        Ok(numbers)
    }
}
