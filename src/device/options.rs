use super::Backend;
use crate::tuning::Tuning;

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
    /// Features that a renderer on the same device needs.
    pub required_features: wgpu::Features,
    /// Limits that a renderer on the same device needs. Those that the kernels gain from may end up higher.
    pub required_limits: wgpu::Limits,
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

    /// Sets [`required_features`](Self::required_features) and [`required_limits`](Self::required_limits).
    #[must_use]
    pub fn require(self, required_features: wgpu::Features, required_limits: wgpu::Limits) -> Self {
        Self { required_features, required_limits, ..self }
    }
}
