//! What a device can do, as far as planning cares.

/// Keeps every index, with a tile's overhang, within a `u32`.
pub(crate) const MAX_GPU_ELEMENTS: u64 = 1 << 30;
/// A sort of pairs needs six arrays at once, and wasm has 4 GiB at best.
pub(crate) const MAX_CPU_ELEMENTS: usize = if usize::BITS == 32 { 1 << 26 } else { 1 << 30 };
/// WebGPU's default, and so the most that a dispatch ever asks for.
pub(crate) const MAX_GROUPS_A_DISPATCH: u32 = 65_535;
pub(crate) const DEFAULT_WORKGROUP_BYTES: u32 = 16_384;

/// GPUs that want the same default policies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Nvidia,
    /// Phones and software adapters, which have few registers to spare.
    Small,
    Other,
}

impl Family {
    pub(crate) fn of(adapter: &str, software: bool) -> Self {
        let name = adapter.to_ascii_lowercase();
        let is_any =
            |words: &[&str]| name.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| words.contains(&word));
        if software || is_any(&["qualcomm", "adreno", "arm", "mali", "img", "imagination", "powervr", "broadcom"]) {
            Self::Small
        } else if is_any(&["nvidia"]) {
            Self::Nvidia
        } else {
            Self::Other
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Capabilities {
    pub family: Family,
    pub workgroup_bytes: u32,
    pub max_elements: usize,
    pub timestamps: bool,
}
