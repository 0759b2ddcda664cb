/// One way of doing a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contender {
    /// A radix sort or a SIMD product, on one thread.
    Cpu,
    /// The same, shared among all cores.
    CpuAllCores,
    /// `Float32Array.sort`, or a plain loop. Only in a browser.
    JavaScript,
    /// The library's own choice of kernels.
    Gpu(Mode),
    /// The bitonic sort, resident.
    Bitonic,
    /// The radix sort, resident.
    Radix,
    /// A thread for each element of the product, resident.
    Naive,
    /// The simply tiled product, resident.
    Tiled,
}

/// What a GPU's time includes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Opening a device, compiling, and a round trip.
    Cold,
    /// Upload, kernels and read-back.
    RoundTrip,
    /// Kernels, on data that stays on the GPU.
    Resident,
}

impl Mode {
    pub(super) const ALL: [Self; 3] = [Self::Cold, Self::RoundTrip, Self::Resident];
}

impl Contender {
    pub(super) const COLD: Self = Self::Gpu(Mode::Cold);
    pub(super) const ROUND_TRIP: Self = Self::Gpu(Mode::RoundTrip);
    pub(super) const RESIDENT: Self = Self::Gpu(Mode::Resident);

    /// Stable, and never translated.
    pub fn id(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::CpuAllCores => "cpu-all-cores",
            Self::JavaScript => "javascript",
            Self::Gpu(Mode::Cold) => "gpu-cold",
            Self::Gpu(Mode::RoundTrip) => "gpu-round-trip",
            Self::Gpu(Mode::Resident) => "gpu-resident",
            Self::Bitonic => "gpu-bitonic",
            Self::Radix => "gpu-radix",
            Self::Naive => "gpu-naive",
            Self::Tiled => "gpu-tiled",
        }
    }

    /// None for a contender on the CPU.
    pub fn mode(self) -> Option<Mode> {
        match self {
            Self::Cpu | Self::CpuAllCores | Self::JavaScript => None,
            Self::Gpu(mode) => Some(mode),
            Self::Bitonic | Self::Radix | Self::Naive | Self::Tiled => Some(Mode::Resident),
        }
    }

    /// Whether it uses the device that lasts for the whole race.
    pub(super) fn shares_the_device(self) -> bool {
        self.mode().is_some_and(|mode| mode != Mode::Cold)
    }

    /// A custom job's function is first, because it gives the reference.
    pub(super) const CUSTOM_FIELD: [Self; 5] =
        [Self::JavaScript, Self::CpuAllCores, Self::COLD, Self::ROUND_TRIP, Self::RESIDENT];

    /// In running order. The CPU is first because it gives the reference, and JavaScript last because it is slowest.
    pub(super) fn field(ladder: &[Self], javascript: bool) -> Vec<Self> {
        let mut field = vec![Self::Cpu, Self::CpuAllCores];
        field.extend(Mode::ALL.map(Self::Gpu));
        field.extend(ladder);
        field.extend(javascript.then_some(Self::JavaScript));
        field
    }
}
