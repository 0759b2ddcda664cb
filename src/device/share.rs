//! Sharing a GPU with a renderer, or with any other user of wgpu.

use super::raw_array::Storage;
use super::{Device, DeviceArray, DeviceOptions, RawArray};
use crate::base::{Element, Error, Number, Result, Shape};
use crate::engine::{Adapter, Engine, check_limits};

impl Device {
    /// Computes on the caller's own device, which is never destroyed and keeps its callbacks. Of the `options`, only
    /// `portable` and `tuning` apply.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the device's compute limits are below WebGPU's defaults.
    pub async fn from_wgpu(device: wgpu::Device, queue: wgpu::Queue, options: DeviceOptions) -> Result<Self> {
        check_limits("device", &device.limits())?;
        let adapter = Adapter::of(&device);
        let engine = Engine::borrowing(device, queue, &adapter);
        engine.work().share_device();
        Ok(Self::on_engine(engine, adapter, &options))
    }

    /// The wgpu device and its queue, unless this is the CPU backend.
    pub fn wgpu(&self) -> Option<(&wgpu::Device, &wgpu::Queue)> {
        self.engine().inspect(|engine| engine.work().share_device()).map(|engine| (&engine.device, &engine.queue))
    }

    /// The first `length` numbers of the caller's own buffer, which is never destroyed. Wrap a buffer once, and clone the
    /// array: two wrappers are not known to overlap.
    ///
    /// # Errors
    /// Unless the buffer has the usages `STORAGE`, `COPY_SRC` and `COPY_DST`, and holds `length` numbers rounded up to a
    /// multiple of 16 bytes.
    pub fn wrap_buffer<T: Element>(&self, buffer: wgpu::Buffer, length: usize) -> Result<DeviceArray<T>> {
        let engine = self.engine().ok_or_else(|| Error::unsupported("the CPU backend cannot use a GPU's buffer"))?;
        self.check_length("the array", length)?;
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        if !buffer.usage().contains(usage) {
            let found = format_args!("{:?}", buffer.usage());
            return Err(Error::invalid("the buffer's usage", found, "STORAGE, COPY_SRC and COPY_DST"));
        }
        let (size, least) = (buffer.size(), Shape::of::<T>(length).bytes().max(1).next_multiple_of(16));
        if size < least || !size.is_multiple_of(4) {
            let expected = format_args!("a multiple of 4 that is at least {least}, for {length} numbers");
            return Err(Error::invalid("the buffer's size", size, expected));
        }
        Error::check_limit("the buffer's size", size, engine.device.limits().max_storage_buffer_binding_size)?;
        let storage = Storage::Gpu(engine.work().adopt(buffer));
        Ok(DeviceArray::new(RawArray::of(self, Shape::of::<T>(length), storage)))
    }

    /// Records the work that `calls` makes on this thread into `encoder`, in place of submitting them.
    /// Use only the methods whose names end in `_into`, and [`Kernel::execute`](crate::Kernel::execute). The work
    /// is not split, and wgpu reports its failures.
    ///
    /// # Errors
    /// With the error of `calls`, or [`Error::Unsupported`] on the CPU backend.
    #[cfg(not(browser))]
    pub fn record<R>(&self, encoder: &mut wgpu::CommandEncoder, calls: impl FnOnce() -> Result<R>) -> Result<R> {
        let engine = self.engine().ok_or_else(|| Error::unsupported("the CPU backend cannot record GPU commands"))?;
        let loan = engine.work().begin_loan();
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(calls));
        engine.work().end_loan(loan, encoder);
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl<T: Number> DeviceArray<T> {
    /// The buffer that this array keeps for life, from offset 0. It also serves as vertex, index, indirect and uniform
    /// data, and is destroyed with the array.
    ///
    /// # Errors
    /// [`Error::Unsupported`] on the CPU backend, or if the array or its device has ended.
    pub fn buffer(&self) -> Result<wgpu::Buffer> {
        self.raw.buffer()
    }
}

impl RawArray {
    pub(crate) fn buffer(&self) -> Result<wgpu::Buffer> {
        match self.storage(self.device(), "the array")? {
            Storage::Gpu(array) => Ok(array.buffer().clone()),
            _ => Err(Error::unsupported("an array of the CPU backend has no GPU buffer")),
        }
    }
}
