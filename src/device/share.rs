//! Sharing a GPU with a renderer, or with any other user of wgpu.

use std::sync::Arc;

use wgpu::BufferUsages;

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

    /// The first `length` numbers of the caller's own buffer, which is never destroyed.
    ///
    /// # Errors
    /// Unless the buffer has the usages `STORAGE`, `COPY_SRC` and `COPY_DST`, and holds `length` numbers.
    pub fn wrap_buffer<T: Element>(&self, buffer: wgpu::Buffer, length: usize) -> Result<DeviceArray<T>> {
        self.wrap_buffer_wide(buffer, length)
    }

    /// [`wrap_buffer`](Self::wrap_buffer) for 64-bit numbers too.
    ///
    /// # Errors
    /// As for [`wrap_buffer`](Self::wrap_buffer).
    pub fn wrap_buffer_wide<T: Number>(&self, buffer: wgpu::Buffer, length: usize) -> Result<DeviceArray<T>> {
        let array = self.wrap(buffer, Shape::of::<T>(length))?;
        for usage in [BufferUsages::STORAGE, BufferUsages::COPY_SRC, BufferUsages::COPY_DST] {
            array.storage_for(self, "the array", usage)?;
        }
        Ok(DeviceArray::new(array))
    }

    /// Each call checks for the usages that it needs.
    pub(crate) fn wrap(&self, buffer: wgpu::Buffer, shape: Shape) -> Result<RawArray> {
        let engine = self.shared_engine()?;
        let most = buffer.size() / Shape { length: 1, ..shape }.bytes();
        if shape.length as u64 > most {
            let expected = format_args!("at most {most}, as the buffer has {} bytes", buffer.size());
            return Err(Error::invalid("length", shape.length, expected));
        }
        self.check_shape("the array", shape)?;
        let storage = Storage::Gpu(engine.work().adopt(buffer, shape.bytes()));
        Ok(RawArray::of(self, shape, storage))
    }

    pub(crate) fn shared_engine(&self) -> Result<&Arc<Engine>> {
        self.check_open()?;
        self.engine().ok_or_else(|| Error::unsupported("the CPU backend cannot use a GPU's buffers or encoders"))
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.engine().is_some_and(|engine| engine.work().is_lending())
    }

    /// Also checks that the device is open.
    pub(crate) fn check_not_recording(&self, what: &str) -> Result<()> {
        self.check_open()?;
        if self.is_recording() {
            return Err(Error::invalid(what, "inside record", "it outside, as it cannot be recorded"));
        }
        Ok(())
    }

    /// Records the work that `calls` makes on this thread into `encoder`, in place of submitting them.
    /// That is for the methods whose names end in `_into`, [`DeviceArray::write`] and
    /// [`Kernel::execute`](crate::Kernel::execute); a call that brings something back is refused. The work is not split,
    /// and wgpu reports its failures.
    ///
    /// # Errors
    /// With the error of `calls`, or [`Error::Unsupported`] on the CPU backend.
    #[cfg(not(browser))]
    pub fn record<R>(&self, encoder: &mut wgpu::CommandEncoder, calls: impl FnOnce() -> Result<R>) -> Result<R> {
        let engine = self.shared_engine()?;
        engine.work().begin_loan();
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(calls));
        engine.work().end_loan(encoder);
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl<T: Number> DeviceArray<T> {
    /// The buffer that this array keeps for life, from [`byte_offset`](Self::byte_offset). It also serves as vertex, index, indirect and uniform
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
        match (self.storage(self.device(), "the array")?, self.device().engine()) {
            (Storage::Gpu(array), Some(engine)) => {
                engine.work().expose(&array);
                Ok(array.buffer().clone())
            }
            _ => Err(Error::unsupported("an array of the CPU backend has no GPU buffer")),
        }
    }
}
