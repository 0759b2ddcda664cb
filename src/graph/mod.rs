//! Task graphs: transfers, and tasks that are operations, custom kernels or plain loops.

mod api;
mod plan;
mod profile;
mod schedule;

use std::sync::Arc;

pub use api::{KernelTask, Plan, Snapshot, Task, TaskGraph};
#[cfg(library_js)]
pub(crate) use plan::Planned;
pub use profile::{Profile, TaskProfile};

use crate::base::Result;
use crate::device::RawHost;
use crate::kernel::KernelBackend;
use crate::recording::Operation;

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

/// A task as it was described.
#[derive(Clone)]
pub(crate) enum Described {
    /// With an array for each operand. A failure waits until the graph is planned.
    Call(Result<Arc<dyn Operation>>, Vec<RawHost>),
    Kernel(KernelTask),
    #[cfg(library_js)]
    Loop(std::rc::Rc<crate::loops::Loop>, Vec<crate::loops::Value>),
}

/// Transfers to the device come before all tasks, and transfers to the host after them.
#[derive(Clone, Default)]
pub(crate) struct Graph {
    pub to_device: Vec<(ToDevice, RawHost)>,
    pub tasks: Vec<(String, Described)>,
    pub to_host: Vec<(ToHost, RawHost)>,
}

/// Gives a kernel's task its backend.
pub(crate) type Backends<'a> = &'a dyn Fn() -> Arc<dyn KernelBackend>;
