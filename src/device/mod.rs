#[cfg(feature = "kernels")]
mod graph;
mod info;
#[cfg(feature = "kernels")]
mod kernel;
mod matmul;
mod options;
mod run;
#[cfg(feature = "kernels")]
mod runtime;
mod share;
mod sort;
mod trial;
mod tune;

use std::fmt;
use std::sync::Arc;

#[cfg(feature = "kernels")]
pub use graph::{KernelTask, Plan, Snapshot, Task, TaskGraph};
pub use info::{Backend, DeviceInfo};
#[cfg(feature = "kernels")]
pub use kernel::{Binding, Kernel};
pub use options::DeviceOptions;
#[cfg(all(target_arch = "wasm32", feature = "bindings"))]
pub(crate) use sort::check_same_length;
pub(crate) use sort::{Carry, HostSort};

use crate::engine::{self, Ending, Engine, PendingObservation, within_deadline};
use crate::host::{HostSink, HostSource};
use crate::limits::{Family, MAX_CPU_ELEMENTS};
use crate::raw_array::{Lifetime, RawArray};
use crate::{DeviceArray, Element, Error, Result, Tuning};

/// A GPU, or the CPU in its place. Clones share it.
///
/// Calls on slices upload, compute and read back. Calls whose names end in `_into` work on [`DeviceArray`]s: they are on
/// the GPU's queue when they return, and a failure of theirs comes with the next read or [`finish`](Self::finish).
#[derive(Clone)]
pub struct Device {
    shared: Arc<Shared>,
    tuning: Tuning,
}

struct Shared {
    info: DeviceInfo,
    engine: Option<Arc<Engine>>,
    ending: Ending,
}

impl Device {
    /// Opens the high-performance adapter. Kernels other than the portable ones are first tried on a known input.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if [`Backend::WebGpu`] is asked for and no adapter gives a device that will do, or
    /// [`Error::DeviceLost`] if two in a row are lost from birth.
    pub async fn open(options: DeviceOptions) -> Result<Self> {
        match options.backend {
            Some(Backend::Cpu) => Ok(Self::on_cpu(None)),
            Some(Backend::WebGpu) => Self::open_gpu(&options).await,
            None => Ok(Self::open_gpu(&options).await.unwrap_or_else(|error| Self::on_cpu(Some(error.to_string())))),
        }
    }

    async fn open_gpu(options: &DeviceOptions) -> Result<Self> {
        // An adapter that has gone stale, as after a driver's reset, gives a device that is lost from birth.
        let mut is_second_try = false;
        loop {
            match within_deadline("the GPU", Self::open_live_gpu(options)).await {
                Err(Error::DeviceLost { .. }) if !is_second_try => is_second_try = true,
                Err(Error::DeviceLost { message }) => {
                    return Err(Error::DeviceLost { message: format!("twice, as soon as it was opened ({message})") });
                }
                opened => return opened,
            }
        }
    }

    async fn open_live_gpu(options: &DeviceOptions) -> Result<Self> {
        let (engine, adapter) = engine::open(options).await?;
        let device = Self::on_engine(engine, adapter, options).await?;
        // Only a round trip shows that it lives.
        match device.finish().await {
            Err(lost @ Error::DeviceLost { .. }) => Err(lost),
            _ => Ok(device),
        }
    }

    async fn on_engine(engine: Arc<Engine>, adapter: engine::Adapter, options: &DeviceOptions) -> Result<Self> {
        let capabilities = engine.capabilities;
        let portable = Tuning::portable(capabilities.family);
        let default = if options.portable { portable } else { Tuning::default_for(capabilities.family) };
        let wanted = Self::on_gpu(&engine, &adapter, options.tuning.unwrap_or(default).fitted_to(&capabilities), None);
        match wanted.self_check(portable).await {
            Ok(()) => Ok(wanted),
            Err(reason) => wanted.check_open().map(|()| Self::on_gpu(&engine, &adapter, portable, Some(reason))),
        }
    }

    fn on_gpu(
        engine: &Arc<Engine>,
        adapter: &engine::Adapter,
        tuning: Tuning,
        portable_reason: Option<String>,
    ) -> Self {
        let info = DeviceInfo {
            backend: Backend::WebGpu,
            adapter: adapter.name.clone(),
            software: adapter.software,
            max_elements: engine.capabilities.max_elements,
            reason: None,
            portable_reason,
        };
        Self {
            shared: Arc::new(Shared { info, ending: Arc::clone(&engine.ending), engine: Some(Arc::clone(engine)) }),
            tuning,
        }
    }

    pub(crate) fn on_cpu(reason: Option<String>) -> Self {
        let info = DeviceInfo {
            backend: Backend::Cpu,
            adapter: "CPU".into(),
            software: false,
            max_elements: MAX_CPU_ELEMENTS,
            reason,
            portable_reason: None,
        };
        let shared = Arc::new(Shared { info, engine: None, ending: Ending::default() });
        Self { shared, tuning: Tuning::portable(Family::Other) }
    }

    /// What this device is.
    pub fn info(&self) -> &DeviceInfo {
        &self.shared.info
    }

    /// The shapes of the kernels in use.
    pub fn tuning(&self) -> Tuning {
        self.tuning
    }

    /// Copies `data` to the device.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past [`DeviceInfo::max_elements`], or if the device has ended.
    pub fn upload<T: Element>(&self, data: &[T]) -> Result<DeviceArray<T>> {
        RawArray::upload(self, "data", T::TYPE, &HostSource::of(data), Lifetime::Lasting).map(DeviceArray::new)
    }

    /// An array of zeros.
    ///
    /// # Errors
    /// As for [`upload`](Self::upload).
    pub fn zeros<T: Element>(&self, length: usize) -> Result<DeviceArray<T>> {
        RawArray::new(self, "the array", T::TYPE, length, Lifetime::Lasting).map(DeviceArray::new)
    }

    /// Lets the calls that `calls` makes share a submission, which for small work costs more than the work. They are on
    /// the queue when this returns.
    pub fn batch<R>(&self, calls: impl FnOnce() -> R) -> R {
        struct Open<'a>(&'a Arc<Engine>);
        impl Drop for Open<'_> {
            fn drop(&mut self) {
                self.0.work().end_batch();
            }
        }
        let _open = self.engine().inspect(|engine| engine.work().begin_batch()).map(Open);
        calls()
    }

    /// Resolves when all earlier work is done.
    ///
    /// # Errors
    /// With a failure of that work that no other call has reported.
    pub fn finish(&self) -> impl Future<Output = Result<()>> + use<> {
        let download = self.check_open().map(|()| self.engine().map(|engine| engine.work().finish()));
        async {
            match download? {
                Some(download) => download.store_in(&mut HostSink::Slice(&mut [])).await,
                None => Ok(()),
            }
        }
    }

    /// Ends the device now, for every clone, and frees its GPU memory. Pending and later calls fail.
    pub fn destroy(&self) {
        _ = self.shared.ending.set(Error::destroyed("the device"));
        if let Some(engine) = self.engine() {
            engine.destroy();
        }
    }

    /// Notes the shaders that `calls` runs, and their time on the GPU.
    pub(crate) fn observe<R>(&self, calls: impl FnOnce() -> R) -> (R, PendingObservation) {
        let Some(engine) = self.engine().filter(|_| self.check_open().is_ok()) else {
            return (calls(), PendingObservation::default());
        };
        engine.work().begin_observing();
        let result = calls();
        (result, engine.work().end_observing())
    }

    pub(crate) fn engine(&self) -> Option<&Arc<Engine>> {
        self.shared.engine.as_ref()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    pub(crate) fn check_open(&self) -> Result<()> {
        self.shared.ending.get().cloned().map_or(Ok(()), Err)
    }

    pub(crate) fn check_length(&self, name: &str, length: usize) -> Result<()> {
        self.check_open()?;
        Error::check_limit(format_args!("the length of {name}"), length as u64, self.info().max_elements as u64)
    }

    /// The same device and arrays, with other kernels.
    fn with_tuning(&self, tuning: Tuning) -> Self {
        Self { tuning, ..self.clone() }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Device").field("info", self.info()).finish_non_exhaustive()
    }
}
