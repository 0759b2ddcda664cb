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
    /// Phones and Macs alike, which Safari does not tell apart.
    Apple,
    /// Adreno, Mali and the like, which have few registers and slow workgroup memory.
    Phone,
    /// A few units of a desktop design, beside the processor: most of Intel's, and Samsung's phones.
    Integrated,
    Software,
    /// Also any GPU in Firefox, which names none.
    Other,
}

impl Family {
    pub(crate) fn of(adapter: &str, software: bool) -> Self {
        let name = adapter.to_ascii_lowercase();
        let is_any =
            |words: &[&str]| name.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| words.contains(&word));
        if software {
            Self::Software
        } else if is_any(&["qualcomm", "adreno", "arm", "mali", "img", "imagination", "powervr", "broadcom"]) {
            Self::Phone
        } else if is_any(&["nvidia"]) {
            Self::Nvidia
        } else if is_any(&["apple"]) {
            Self::Apple
        } else if is_any(&["intel", "samsung", "xclipse", "graphics"]) && !is_any(&["arc", "hpg", "12hp"]) {
            Self::Integrated
        } else {
            Self::Other
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Capabilities {
    pub family: Family,
    pub workgroup_bytes: u32,
    /// Along x.
    pub workgroup_threads: u32,
    pub binding_bytes: u64,
    pub max_elements: usize,
    pub timestamps: bool,
}

#[test]
fn adapters_are_known_by_the_names_that_browsers_and_drivers_give() {
    let families: [(_, &[_]); 5] = [
        (Family::Nvidia, &["nvidia hopper", "NVIDIA GeForce RTX 4060"]),
        (Family::Apple, &["apple", "apple metal-3", "Apple M2 Max"]),
        (Family::Phone, &["qualcomm adreno-7xx", "arm valhall", "Mali-G78", "img-tec d-series"]),
        (Family::Integrated, &["samsung rdna-3", "intel gen-12lp", "Intel(R) Iris(R) Xe", "AMD Radeon(TM) Graphics"]),
        (Family::Other, &["unnamed adapter", "amd rdna-3", "intel xe-hpg", "Intel(R) Arc(TM) A770 Graphics"]),
    ];
    for (family, names) in families {
        names.iter().for_each(|name| assert_eq!(Family::of(name, false), family, "{name}"));
    }
}
