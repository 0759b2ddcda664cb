//! Arrays, and the one path that checks and runs any operation on either backend.

mod array;
mod call;
mod cpu_call;
mod host_array;
mod host_call;
mod info;
mod open;
mod options;
mod raw_array;
mod reading;
mod run;
mod share;

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

pub use array::DeviceArray;
pub use host_array::HostArray;
pub(crate) use host_array::RawHost;
pub use info::{Backend, DeviceInfo};
pub use options::DeviceOptions;
pub(crate) use raw_array::{Lifetime, RawArray};
#[cfg(library_js)]
pub(crate) use raw_array::{Storage, Texture};
pub(crate) use run::Wanted;

use crate::base::{Element, Error, HostSink, HostSource, Number, Result, Shape, lock};
use crate::engine::{Distrust, Ending, Engine};
use crate::tuning::Tuning;

/// A GPU, or the CPU in its place. Clones share it.
///
/// Calls on slices upload, compute and read back. Calls whose names end in `_into` work on [`DeviceArray`]s: they do not
/// wait, and a failure of theirs comes with the next read or [`finish`](Self::finish). Calls in a row may be held back for
/// a millisecond to share a submission, until the wgpu device is [shared](Self::wgpu).
#[derive(Clone)]
pub struct Device {
    shared: Arc<Shared>,
    /// What the tuner is trying in place of the device's own tuning.
    candidate: Option<Tuning>,
}

struct Shared {
    info: DeviceInfo,
    engine: Option<Arc<Engine>>,
    ending: Ending,
    tuning: Tuning,
    /// Once this is set, the portable tuning takes over and the info says why.
    distrust: Distrust,
    distrustful_info: OnceLock<DeviceInfo>,
    arrays: Mutex<raw_array::Register>,
}

#[cfg(not(browser))]
impl Drop for Shared {
    fn drop(&mut self) {
        self.engine.iter().for_each(|engine| engine.alarm.stop());
    }
}

impl Device {
    /// What this device is.
    pub fn info(&self) -> &DeviceInfo {
        let Shared { info, distrust, distrustful_info, .. } = &*self.shared;
        let Some(reason) = distrust.get() else { return info };
        distrustful_info.get_or_init(|| DeviceInfo { portable_reason: Some(reason.clone()), ..info.clone() })
    }

    /// The shapes of the kernels in use.
    pub fn tuning(&self) -> Tuning {
        let portable = self.portable_tuning().filter(|_| self.shared.distrust.get().is_some());
        self.candidate.or(portable).unwrap_or(self.shared.tuning)
    }

    fn portable_tuning(&self) -> Option<Tuning> {
        self.engine().map(|engine| Tuning::portable(engine.capabilities.family))
    }

    /// Where a kernel's failure is noted, while there are plainer kernels to turn to.
    fn fallback(&self) -> Option<&Distrust> {
        let (tuning, portable) = (self.tuning(), self.portable_tuning()?);
        let differs = Tuning { units: tuning.units, ..portable } != tuning;
        (differs && self.candidate.is_none()).then_some(&self.shared.distrust)
    }

    /// Copies `data` to the device.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past [`DeviceInfo::max_elements`], or if the device has ended.
    pub fn upload<T: Element>(&self, data: &[T]) -> Result<DeviceArray<T>> {
        self.upload_wide(data)
    }

    /// [`upload`](Self::upload) for 64-bit numbers too.
    ///
    /// # Errors
    /// As for [`upload`](Self::upload). A 64-bit number counts as two elements.
    pub fn upload_wide<T: Number>(&self, data: &[T]) -> Result<DeviceArray<T>> {
        RawArray::upload(self, "data", T::TYPE, &HostSource::of(data), Lifetime::Lasting).map(DeviceArray::new)
    }

    /// An array of zeros.
    ///
    /// # Errors
    /// As for [`upload`](Self::upload).
    pub fn zeros<T: Element>(&self, length: usize) -> Result<DeviceArray<T>> {
        self.zeros_wide(length)
    }

    /// [`zeros`](Self::zeros) for 64-bit numbers too.
    ///
    /// # Errors
    /// As for [`upload_wide`](Self::upload_wide).
    pub fn zeros_wide<T: Number>(&self, length: usize) -> Result<DeviceArray<T>> {
        RawArray::new(self, "the array", Shape::of::<T>(length), Lifetime::Lasting).map(DeviceArray::new)
    }

    /// Lets the calls that `calls` makes share a submission, even on a shared device. They are on the queue when this
    /// returns. Other threads' calls are not held back.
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
        let download = self.check_not_recording("finish").map(|()| self.engine().map(|engine| engine.work().finish()));
        let ending = Arc::clone(&self.shared.ending);
        async move {
            match download? {
                Some(download) => download.store_in(&mut HostSink::Slice(&mut []), None).await,
                None => ending.get().cloned().map_or(Ok(()), Err),
            }
        }
    }

    /// Ends the device now, for every clone, and frees its arrays. Pending and later calls fail.
    pub fn destroy(&self) {
        _ = self.shared.ending.set(Error::destroyed("the device"));
        if let Some(engine) = self.engine() {
            engine.destroy();
        }
        let arrays = std::mem::take(&mut *lock(&self.shared.arrays));
        arrays.free_all();
    }

    /// Notes the shaders that `calls` runs, and their time on the GPU.
    #[cfg(comparison)]
    pub(crate) fn observe<R>(&self, calls: impl FnOnce() -> R) -> (R, crate::engine::PendingObservation) {
        let Some(engine) = self.engine().filter(|_| self.check_open().is_ok()) else {
            return (calls(), Default::default());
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
        self.check_shape(name, Shape::of::<u32>(length))
    }

    pub(crate) fn check_shape(&self, name: &str, Shape { element, length }: Shape) -> Result<()> {
        self.check_open()?;
        let most = self.info().max_elements / element.words();
        Error::check_limit(format_args!("the length of {name}"), length as u64, most as u64)
    }

    /// The same device and arrays, with other kernels.
    pub(crate) fn with_tuning(&self, tuning: Tuning) -> Self {
        Self { candidate: Some(tuning), ..self.clone() }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Device").field("info", self.info()).finish_non_exhaustive()
    }
}
