//! Task graphs. `crates/graph` builds this folder into a wasm file of its own, so it uses only a `Runtime`.

mod plan;
mod profile;
mod schedule;

pub(crate) use plan::Planned;
pub use profile::{Profile, TaskProfile};

use crate::runtime::{Runtime, Usage};
use crate::{MatmulOptions, Matrix, Result, SortOptions};

/// When an array is copied to the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToDevice {
    /// By a plan's first execution.
    First,
    /// By every execution.
    Every,
    /// Only when the plan is asked to upload it.
    Demand,
}

/// When an array is copied back to the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToHost {
    /// By every execution.
    Every,
    /// Only when the plan is asked to download it.
    Demand,
}

/// A task over arrays `A`, where `K` is a custom kernel with all its other bindings.
#[derive(Clone)]
pub(crate) enum Work<A, K> {
    Matmul { a: Matrix<A>, b: Matrix<A>, out: Matrix<A>, options: MatmulOptions<A> },
    Sort { keys: A, out: A, options: SortOptions },
    Kernel { kernel: K, arrays: Vec<(String, A)>, workgroups: [u32; 3] },
}

/// Transfers to the device come before all tasks, and transfers to the host after them.
#[derive(Clone)]
pub(crate) struct Graph<H, K> {
    pub to_device: Vec<(ToDevice, H)>,
    pub tasks: Vec<(String, Work<H, K>)>,
    pub to_host: Vec<(ToHost, H)>,
}

pub(crate) trait GraphRuntime: Runtime {
    type Kernel: TaskKernel<Self>;

    fn sort(&self, keys: &Self::Array, out: &Self::Array, options: SortOptions) -> Result<()>;
    fn matmul(&self, matrices: [Matrix<&Self::Array>; 3], options: &MatmulOptions<&Self::Array>) -> Result<()>;
    fn compilations(&self) -> u32;
    /// How many calls the timed run has made so far.
    fn calls(&self) -> usize;
}

/// A custom kernel, as a graph drives it.
pub(crate) trait TaskKernel<R: Runtime> {
    /// None where `name` is not a storage array.
    fn usage(&mut self, name: &str) -> Result<Option<Usage>>;
    /// Gives a uniform the numbers that `array` has now.
    fn bind_copy(&mut self, name: &str, array: &R::Host) -> Result<()>;
    fn bind(&mut self, name: &str, array: &R::Array) -> Result<()>;
    fn check(&mut self) -> Result<()>;
    fn enqueue(&mut self) -> Result<()>;
    fn note_failure(&mut self);
}
