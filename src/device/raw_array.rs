//! An array on either backend: bytes, with an element type that is known only at run time.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use super::Device;
use crate::base::{Batch, Bytes, ElementType, Error, HostSink, HostSource, Number, Result, Shape, lock, memory};
use crate::engine::{Blame, Download, GpuArray};

#[derive(Clone)]
pub(crate) struct RawArray(Arc<Inner>);

struct Inner {
    device: Device,
    shape: Shape,
    /// Empty once destroyed.
    storage: Mutex<Option<Storage>>,
}

/// Cheap to clone. On the CPU a clone is a snapshot: writing copies first if one is still held.
#[derive(Clone)]
pub(crate) enum Storage {
    Gpu(GpuArray),
    Cpu(Arc<Bytes>),
    /// A WebGL kernel's own array, which no operation ever sees.
    #[cfg(library_js)]
    Texture(Arc<dyn Texture>),
}

#[cfg(library_js)]
pub(crate) trait Texture: std::any::Any {
    fn write(&self, source: &HostSource<'_>) -> Result<()>;
    fn read(&self) -> Result<HostSource<'static>>;
}

/// How long an array will live.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lifetime {
    /// It gets zeroed memory of its own.
    Lasting,
    /// It borrows memory that may hold anything.
    OneCall,
}

/// The arrays of a CPU device, which no driver frees for it.
#[derive(Default)]
pub(super) struct Register(Vec<Weak<Inner>>);

impl Register {
    fn add(&mut self, array: &RawArray) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|array| array.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        self.0.push(Arc::downgrade(&array.0));
    }

    pub(super) fn free_all(self) {
        self.0.iter().filter_map(Weak::upgrade).for_each(|array| array.free());
    }
}

impl RawArray {
    pub(crate) fn new(device: &Device, name: &str, shape: Shape, lifetime: Lifetime) -> Result<Self> {
        device.check_shape(name, shape)?;
        let storage = match (device.engine(), lifetime) {
            (Some(engine), Lifetime::Lasting) => Storage::Gpu(engine.work().new_array(shape.bytes())),
            (Some(engine), Lifetime::OneCall) => Storage::Gpu(engine.work().borrow_array(shape.bytes())),
            (None, _) => Storage::Cpu(Arc::new(Bytes::zeros(shape.bytes())?)),
        };
        Ok(Self::of(device, shape, storage))
    }

    pub(crate) fn upload(
        device: &Device,
        name: &str,
        element: ElementType,
        source: &HostSource<'_>,
        lifetime: Lifetime,
    ) -> Result<Self> {
        let shape = Shape::of_words(element, source.len());
        device.batch(|| {
            let array = Self::new(device, name, shape, lifetime)?;
            array.write(source).map(|()| array)
        })
    }

    pub(crate) fn of(device: &Device, shape: Shape, storage: Storage) -> Self {
        let array = Self(Arc::new(Inner { device: device.clone(), shape, storage: Mutex::new(Some(storage)) }));
        if device.engine().is_none() {
            lock(&device.shared.cpu_arrays).add(&array);
        }
        array
    }

    pub(crate) fn device(&self) -> &Device {
        &self.0.device
    }

    pub(crate) fn shape(&self) -> Shape {
        self.0.shape
    }

    pub(crate) fn len(&self) -> usize {
        self.0.shape.length
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Threads that lock several arrays take them in this order.
    pub(super) fn rank(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Checks that `device` can use this array, as its argument `name`.
    pub(crate) fn storage(&self, device: &Device, name: &str) -> Result<Storage> {
        device.check_open()?;
        if !self.0.device.is(device) {
            return Err(Error::invalid(name, "an array of another device", "an array of this device"));
        }
        lock(&self.0.storage).clone().ok_or_else(|| Error::destroyed(name))
    }

    pub(super) fn on_gpu(&self, device: &Device, name: &str) -> Result<GpuArray> {
        let Storage::Gpu(array) = self.storage(device, name)? else { unreachable!("a GPU's arrays are all on it") };
        Ok(array)
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Option<Storage>> {
        lock(&self.0.storage)
    }

    pub(crate) fn write(&self, source: &HostSource<'_>) -> Result<()> {
        let storage = self.storage(&self.0.device, "the array")?;
        if source.len() != self.shape().words() {
            let length = source.len() / self.shape().element.words();
            return Err(Error::invalid("data.length", length, format_args!("{}, the array's length", self.len())));
        }
        match (storage, self.0.device.engine()) {
            (Storage::Gpu(array), Some(engine)) => engine.work().upload(&array, source),
            #[cfg(library_js)]
            (Storage::Texture(texture), _) => texture.write(source)?,
            (snapshot, _) => {
                drop(snapshot);
                if let Some(Storage::Cpu(bytes)) = &mut *self.lock() {
                    if Arc::get_mut(bytes).is_none() {
                        *bytes = Arc::new(Bytes::zeros(self.shape().bytes())?);
                    }
                    Arc::get_mut(bytes).into_iter().for_each(|bytes| source.copy_to(bytes.items_mut()));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn read(&self, blame: Blame) -> Result<Reading> {
        let device = &self.0.device;
        let source = match (self.storage(device, "the array")?, device.engine()) {
            (Storage::Gpu(array), Some(engine)) => {
                Arrival::Gpu(engine.work().download(&array, self.shape().bytes(), blame))
            }
            (Storage::Cpu(bytes), _) => Arrival::Cpu(bytes, device.clone()),
            #[cfg(library_js)]
            (Storage::Texture(texture), _) => Arrival::Read(texture.read()?),
            (Storage::Gpu(_), None) => unreachable!("only an engine makes buffers"),
        };
        Ok(Reading { words: self.shape().words(), source })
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
    pub words: usize,
    source: Arrival,
}

enum Arrival {
    Gpu(Download),
    Cpu(Arc<Bytes>, Device),
    #[cfg(library_js)]
    Read(HostSource<'static>),
}

impl Reading {
    /// With `rows`, the array is a packed matrix and the sink has that matrix's padding.
    pub(crate) async fn store_in(self, sink: &mut HostSink<'_>, rows: Option<Batch<()>>) -> Result<()> {
        match self.source {
            Arrival::Gpu(download) => download.store_in(sink, rows).await,
            Arrival::Cpu(bytes, device) => {
                device.check_open().and_then(|()| sink.store_rows(rows, 0, &HostSource::Slice(bytes.items())))
            }
            #[cfg(library_js)]
            Arrival::Read(words) => sink.store_rows(rows, 0, &words),
        }
    }

    pub(crate) async fn into_vec<T: Number>(self) -> Result<Vec<T>> {
        let mut numbers = memory::zeros(self.words / (size_of::<T>() / 4))?;
        self.store_in(&mut HostSink::of(&mut numbers), None).await?;
        Ok(numbers)
    }
}
