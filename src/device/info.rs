/// What a device computes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// A GPU, or a software adapter, through wgpu.
    WebGpu,
    /// One thread of the CPU.
    Cpu,
}

/// What a device is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// What it computes on.
    pub backend: Backend,
    /// The adapter's name.
    pub adapter: String,
    /// The adapter is emulated on the CPU, so its timings say nothing about a GPU.
    pub software: bool,
    /// The longest array that this device takes.
    pub max_elements: usize,
    /// Why WebGPU is not in use, where the device fell back to the CPU.
    pub reason: Option<String>,
    /// Why the portable kernels are in use, where faster ones failed their check.
    pub portable_reason: Option<String>,
}
