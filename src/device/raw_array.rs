//! An array on either backend: bytes, with an element type that is known only at run time.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use wgpu::BufferUsages;

use super::Device;
use super::reading::{Arrival, Reading};
use crate::base::{Bytes, ElementType, Error, HostSource, Result, Shape, lock};
use crate::engine::{Blame, GpuArray};
use crate::recording::Overlap;

/// A whole array, or a view of one.
#[derive(Clone)]
pub(crate) struct RawArray {
    whole: Arc<Inner>,
    shape: Shape,
    /// In bytes.
    offset: u64,
    /// For a view, whether it has been destroyed.
    view: Option<Arc<AtomicBool>>,
}

struct Inner {
    device: Device,
    bytes: u64,
    /// Several arrays may be over one of the caller's buffers.
    buffer_id: Option<u64>,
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

/// The arrays that no driver frees at the device's end: those on the CPU, and in a browser those on the caller's GPUDevice.
#[derive(Default)]
pub(super) struct Register(Vec<Weak<Inner>>);

impl Register {
    fn add(&mut self, array: &RawArray) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|array| array.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        self.0.push(Arc::downgrade(&array.whole));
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
            array.fill(source).map(|()| array)
        })
    }

    pub(crate) fn of(device: &Device, shape: Shape, storage: Storage) -> Self {
        let buffer_id = if let Storage::Gpu(array) = &storage { Some(array.id()) } else { None };
        let whole =
            Inner { device: device.clone(), bytes: shape.bytes(), buffer_id, storage: Mutex::new(Some(storage)) };
        let array = Self { whole: Arc::new(whole), shape, offset: 0, view: None };
        if device.engine().is_none_or(|engine| cfg!(browser) && engine.is_borrowed) {
            lock(&device.shared.arrays).add(&array);
        }
        array
    }

    /// `shape` from `offset` bytes on, which is within this array.
    pub(crate) fn view(&self, offset: u64, shape: Shape) -> Self {
        Self { whole: Arc::clone(&self.whole), shape, offset: self.offset + offset, view: Some(Arc::default()) }
    }

    /// `range` is within this array.
    pub(crate) fn subarray(&self, range: Range<usize>) -> Result<Self> {
        self.storage(self.device(), "the array")?;
        let first = |length| Shape { length, ..self.shape };
        Ok(self.view(first(range.start).bytes(), first(range.len())))
    }

    pub(crate) fn device(&self) -> &Device {
        &self.whole.device
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    pub(crate) fn len(&self) -> usize {
        self.shape.length
    }

    pub(crate) fn byte_offset(&self) -> u64 {
        self.offset
    }

    /// Its place in the whole array.
    pub(crate) fn words(&self) -> Range<usize> {
        let start = (self.offset / 4) as usize;
        start..start + self.shape.words()
    }

    pub(super) fn is_part(&self) -> bool {
        self.shape.bytes() < self.whole.bytes
    }

    pub(crate) fn shares_memory(&self, other: &Self) -> bool {
        let (own, others) = (&self.whole, &other.whole);
        Arc::ptr_eq(own, others)
            || (own.buffer_id.is_some() && own.buffer_id == others.buffer_id && own.device.is(&others.device))
    }

    pub(crate) fn overlap(&self, other: &Self) -> Overlap {
        let bytes = |array: &Self| array.offset..array.offset + array.shape.bytes();
        if self.shares_memory(other) { Overlap::of(bytes(self), bytes(other)) } else { Overlap::Apart }
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.overlap(other) == Overlap::Same
    }

    /// Threads that lock several arrays take them in this order.
    pub(super) fn rank(&self) -> usize {
        Arc::as_ptr(&self.whole).addr()
    }

    /// That of the whole array. Checks that `device` can use this one, as its argument `name`.
    pub(crate) fn storage(&self, device: &Device, name: &str) -> Result<Storage> {
        device.check_open()?;
        if !self.device().is(device) {
            return Err(Error::invalid(name, "an array of another device", "an array of this device"));
        }
        let is_alive = self.view.as_ref().is_none_or(|is_destroyed| !is_destroyed.load(Relaxed));
        self.lock().clone().filter(|_| is_alive).ok_or_else(|| Error::destroyed(name))
    }

    /// As `storage`, and checks that a buffer has this usage.
    pub(crate) fn storage_for(&self, device: &Device, name: &str, usage: BufferUsages) -> Result<Storage> {
        let storage = self.storage(device, name)?;
        if let Storage::Gpu(array) = &storage {
            array.require(name, usage)?;
        }
        Ok(storage)
    }

    pub(super) fn on_gpu(&self, device: &Device, name: &str) -> Result<GpuArray> {
        let Storage::Gpu(array) = self.storage(device, name)? else { unreachable!("a GPU's arrays are all on it") };
        Ok(self.within(array))
    }

    pub(super) fn within(&self, whole: GpuArray) -> GpuArray {
        whole.part(self.offset, self.shape.bytes())
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Option<Storage>> {
        lock(&self.whole.storage)
    }

    pub(crate) fn write(&self, source: &HostSource<'_>) -> Result<()> {
        self.store(source, false)
    }

    /// Writes an array that no encoder of the caller's has used, and so need not take its turn in one.
    pub(crate) fn fill(&self, source: &HostSource<'_>) -> Result<()> {
        self.store(source, true)
    }

    /// The same, on a GPU and from another whole array.
    pub(crate) fn fill_from(&self, source: &Self) -> Result<()> {
        let device = self.device();
        let (array, source) = (self.on_gpu(device, "the array")?, source.on_gpu(device, "the array")?);
        device.shared_engine().map(|engine| engine.work().fill_from(&array, &source))
    }

    fn store(&self, source: &HostSource<'_>, is_new: bool) -> Result<()> {
        let storage = self.storage_for(self.device(), "the array", BufferUsages::COPY_DST)?;
        if source.len() != self.shape().words() {
            let length = source.len() / self.shape().element.words();
            return Err(Error::invalid("data.length", length, format_args!("{}, the array's length", self.len())));
        }
        match (storage, self.device().engine()) {
            (Storage::Gpu(array), Some(engine)) if is_new => engine.work().upload(&self.within(array), source),
            (Storage::Gpu(array), Some(engine)) => engine.work().write(&self.within(array), source),
            #[cfg(library_js)]
            (Storage::Texture(texture), _) => texture.write(source)?,
            (snapshot, _) => {
                drop(snapshot);
                if let Some(Storage::Cpu(bytes)) = &mut *self.lock() {
                    source.copy_to(&mut unshared(bytes)?.items_mut()[self.words()]);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn read(&self, blame: Blame) -> Result<Reading> {
        let device = self.device();
        device.check_not_recording("a read")?;
        let source = match (self.storage_for(device, "the array", BufferUsages::COPY_SRC)?, device.engine()) {
            (Storage::Gpu(array), Some(engine)) => Arrival::Gpu(engine.work().download(&self.within(array), blame)),
            (Storage::Cpu(bytes), _) => Arrival::Cpu(bytes, self.words(), device.clone()),
            #[cfg(library_js)]
            (Storage::Texture(texture), _) => Arrival::Read(texture.read()?),
            (Storage::Gpu(_), None) => unreachable!("only an engine makes buffers"),
        };
        Ok(Reading { words: self.shape().words(), source })
    }

    pub(crate) fn destroy(&self) {
        match &self.view {
            Some(is_destroyed) => is_destroyed.store(true, Relaxed),
            None => self.whole.free(),
        }
    }
}

/// Copies the bytes first if a snapshot of them is still held.
pub(super) fn unshared(bytes: &mut Arc<Bytes>) -> Result<&mut Bytes> {
    if Arc::get_mut(bytes).is_none() {
        *bytes = Arc::new(Bytes::copy_of::<u32>(bytes.items())?);
    }
    Ok(Arc::get_mut(bytes).expect("nothing else holds a new copy"))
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
