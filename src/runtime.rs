//! What custom kernels and task graphs need of a device. In a browser they are wasm files of their own, which reach the
//! device through JavaScript, so they know nothing of it but this.

use std::ops::Range;

use crate::Result;
use crate::element::ElementType;

/// WebGPU's default limit on a dispatch.
pub(crate) const MAX_GROUPS_A_SIDE: u32 = 65_535;

/// A shared handle on an array.
pub(crate) trait Words: Clone {
    fn len(&self) -> usize;
    fn element(&self) -> ElementType;
    fn is(&self, other: &Self) -> bool;
}

/// An array in the caller's memory.
pub(crate) trait HostWords: Words {
    fn from_words(element: ElementType, words: Vec<u32>) -> Self;
    fn to_words(&self) -> Vec<u32>;
    fn shares_memory_with(&self, other: &Self) -> bool;
    fn copy_from(&self, other: &Self, range: Range<usize>);
}

/// How a run went.
pub(crate) struct Outcome {
    /// From the run's end until the driver had accepted its work, and so compiled its shaders.
    pub accepted_ms: f64,
    /// How long the results took to store, once the run was known to be done.
    pub stored_ms: f64,
    /// The GPU's time for each call of a timed run, where it has timestamps.
    pub call_ms: Option<Vec<f64>>,
}

pub(crate) trait Runtime: Clone {
    /// Freed when its last handle is dropped, unless it is the user's.
    type Array: Words;
    type Host: HostWords;
    type Pending: Future<Output = Result<Outcome>> + 'static;

    fn is_gpu(&self) -> bool;
    fn check_length(&self, name: &str, length: usize) -> Result<()>;
    fn zeros(&self, name: &str, element: ElementType, length: usize) -> Result<Self::Array>;
    fn write(&self, array: &Self::Array, source: &Self::Host) -> Result<()>;
    /// Starts a run, whose calls share submissions. It must be ended, even after a failure.
    fn begin(&self, is_timed: bool) -> Result<()>;
    /// Submits what the run has recorded so far.
    fn flush(&self);
    /// Submits the rest, with the copies that `wanted` needs. Fails if anything spoilt `written` or `wanted`.
    fn end(&self, is_timed: bool, written: &[Self::Array], wanted: &[(Self::Array, Self::Host)]) -> Self::Pending;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BufferKind {
    Uniform,
    ReadOnly,
    Writable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BufferSlot {
    pub group: u32,
    pub binding: u32,
    pub kind: BufferKind,
}

/// A user's shader, ready for the driver.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CustomShader {
    pub source: String,
    pub entry_point: String,
    pub constants: Vec<(String, f64)>,
    /// A launch passes one array for each.
    pub slots: Vec<BufferSlot>,
}

/// Whether a task depends on an array's contents, and whether it changes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Usage {
    pub reads: bool,
    pub writes: bool,
}
