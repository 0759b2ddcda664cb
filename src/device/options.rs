use crate::{Backend, Tuning};

/// How to open a device. The default is WebGPU where there is an adapter, and otherwise the CPU.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeviceOptions {
    /// Use this backend, and never fall back.
    pub backend: Option<Backend>,
    /// Use no optional feature and only WebGPU's default limits: what the weakest phone offers.
    pub portable: bool,
    /// What [`Device::tune`](crate::Device::tune) returned.
    pub tuning: Option<Tuning>,
}

impl DeviceOptions {
    /// Sets [`backend`](Self::backend).
    #[must_use]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Sets [`portable`](Self::portable).
    #[must_use]
    pub fn portable(self, portable: bool) -> Self {
        Self { portable, ..self }
    }

    /// Sets [`tuning`](Self::tuning).
    #[must_use]
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning: Some(tuning), ..self }
    }
}
