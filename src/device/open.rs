//! Opens a device on a GPU, or on the CPU.

use std::sync::Arc;

use super::{Backend, Device, DeviceInfo, DeviceOptions, Shared};
use crate::base::limits::{Family, MAX_CPU_ELEMENTS};
use crate::base::{Error, Result};
use crate::engine::{Adapter, Engine, within_deadline};
use crate::tuning::Tuning;

impl Device {
    /// Opens the high-performance adapter. Each kernel is compiled, and tried on a known input, when it is first used.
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
        let (engine, adapter) =
            crate::engine::open(options.portable, options.required_features, &options.required_limits).await?;
        let device = Self::on_engine(engine, adapter, options);
        // Only a round trip shows that it lives.
        match device.finish().await {
            Err(lost @ Error::DeviceLost { .. }) => Err(lost),
            _ => Ok(device),
        }
    }

    pub(super) fn on_engine(engine: Arc<Engine>, adapter: Adapter, options: &DeviceOptions) -> Self {
        let (capabilities, Adapter { name, software }) = (engine.capabilities, adapter);
        let default = if options.portable { Tuning::portable } else { Tuning::default_for };
        let tuning = options.tuning.unwrap_or_else(|| default(capabilities.family)).fitted_to(&capabilities);
        let info = DeviceInfo {
            backend: Backend::WebGpu,
            adapter: name,
            software,
            max_elements: capabilities.max_elements,
            reason: None,
            portable_reason: None,
        };
        Self::new(info, Some(engine), tuning)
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
        Self::new(info, None, Tuning::portable(Family::Other))
    }

    fn new(info: DeviceInfo, engine: Option<Arc<Engine>>, tuning: Tuning) -> Self {
        let ending = engine.as_ref().map(|engine| Arc::clone(&engine.ending)).unwrap_or_default();
        let (distrust, distrustful_info, arrays) = Default::default();
        let shared = Shared { info, engine, ending, tuning, distrust, distrustful_info, arrays };
        Self { shared: Arc::new(shared), candidate: None }
    }
}
