//! A shader as the driver takes it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum BufferKind {
    Uniform,
    ReadOnly,
    Writable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct BufferSlot {
    pub group: u32,
    pub binding: u32,
    pub kind: BufferKind,
}

#[derive(Debug)]
pub(crate) struct CustomShader {
    pub source: String,
    pub entry_point: String,
    pub constants: Vec<(String, f64)>,
    /// A launch passes one array for each.
    pub slots: Vec<BufferSlot>,
}
