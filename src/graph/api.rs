//! A device's task graphs.

use std::fmt;
use std::sync::Arc;

use super::plan::Planned;
use super::{Described, Graph, Profile, ToDevice, ToHost};
use crate::base::{Element, Number, Result};
use crate::device::{Device, HostArray, RawHost};
use crate::kernel::{Bundle, Compute};
use crate::recording::Operation;

/// Transfers and tasks, to be planned once and executed many times. Arrays between tasks stay on the device.
///
/// ```
/// use gpu_crossover::{Device, DeviceOptions, HostArray, SortOptions, Task, TaskGraph, ToDevice, ToHost};
///
/// # pollster::block_on(async {
/// let device = Device::open(DeviceOptions::default()).await?;
/// let keys: HostArray<i32> = [3, -1, 2].into_iter().collect();
/// let graph = TaskGraph::new("order")
///     .transfer_to_device(ToDevice::Every, &keys)
///     .task("sort", Task::sort(&keys, &keys, SortOptions::default()))
///     .transfer_to_host(ToHost::Every, &keys);
/// let profile = device.plan(&graph.snapshot())?.execute().await?;
/// assert_eq!((keys.to_vec(), profile.bytes_out), (vec![-1, 2, 3], 12));
/// # Ok::<(), gpu_crossover::Error>(()) }).unwrap();
/// ```
#[derive(Clone)]
pub struct TaskGraph {
    name: String,
    graph: Graph,
}

/// A graph that no longer changes.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<TaskGraph>);

/// One step of a [`TaskGraph`].
#[derive(Clone)]
pub struct Task(Described);

/// A custom kernel's task, whose bindings are being given.
#[derive(Clone)]
pub struct KernelTask {
    pub(crate) bundle: Bundle,
    pub(crate) workgroups: [u32; 3],
    pub(crate) numbers: Vec<(String, Vec<f64>)>,
    pub(crate) arrays: Vec<(String, RawHost)>,
}

/// A graph with its device memory, which is freed when this is dropped.
pub struct Plan(Planned);

impl TaskGraph {
    /// An empty graph.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), graph: Graph::default() }
    }

    /// Copies `array` to the device before the tasks. An array that a task only writes needs no transfer.
    #[must_use]
    pub fn transfer_to_device<T: Number>(mut self, when: ToDevice, array: &HostArray<T>) -> Self {
        self.graph.to_device.push((when, array.raw.clone()));
        self
    }

    /// Adds a task after those already there.
    #[must_use]
    pub fn task(mut self, name: impl Into<String>, task: impl Into<Task>) -> Self {
        self.graph.tasks.push((name.into(), task.into().0));
        self
    }

    /// Copies `array` back after the tasks.
    #[must_use]
    pub fn transfer_to_host<T: Number>(mut self, when: ToHost, array: &HostArray<T>) -> Self {
        self.graph.to_host.push((when, array.raw.clone()));
        self
    }

    /// The graph as it is now. It shares the arrays.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(Arc::new(self.clone()))
    }
}

impl Snapshot {
    /// The graph's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }
}

impl Task {
    pub(crate) fn call(operation: Result<impl Operation>, arrays: &[&RawHost]) -> Self {
        Self(Described::Call(operation.map(|it| Arc::new(it) as _), arrays.iter().copied().cloned().collect()))
    }

    /// One iteration of a custom kernel. The bundle's feedback does not apply.
    #[cfg(feature = "kernels")]
    pub fn kernel(bundle: Bundle, workgroups: [u32; 3]) -> KernelTask {
        KernelTask { bundle, workgroups, numbers: Vec::new(), arrays: Vec::new() }
    }
}

impl KernelTask {
    /// Sets an override, a `#define`, a uniform or a uniform's member.
    #[must_use]
    pub fn numbers(mut self, name: &str, numbers: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        self.numbers.push((name.into(), numbers.into_iter().map(Into::into).collect()));
        self
    }

    /// Binds one of the graph's arrays.
    #[must_use]
    pub fn array<T: Element>(mut self, name: &str, array: &HostArray<T>) -> Self {
        self.arrays.push((name.into(), array.raw.clone()));
        self
    }
}

impl From<KernelTask> for Task {
    fn from(kernel: KernelTask) -> Self {
        Self(Described::Kernel(kernel))
    }
}

impl Device {
    /// Checks a graph, and allocates its arrays.
    ///
    /// # Errors
    /// If a task reads an array that nothing transferred or wrote, or would be refused as a call.
    pub fn plan(&self, snapshot: &Snapshot) -> Result<Plan> {
        let backend = || Arc::new(Compute(self.clone(), crate::compiler::compile)) as _;
        Planned::new(self, snapshot.0.graph.clone(), &backend).map(Plan)
    }
}

impl Plan {
    /// Reads the inputs and queues the tasks at once. The future writes the outputs.
    ///
    /// # Errors
    /// If an input that is transferred on demand was never uploaded, or the device fails.
    pub fn execute(&mut self) -> impl Future<Output = Result<Profile>> + use<> {
        let running = self.0.execute();
        async { running?.await }
    }

    /// Copies an array, or a view of it, to the device now.
    ///
    /// # Errors
    /// Unless the graph transfers it to the device.
    pub fn upload<T: Number>(&mut self, array: &HostArray<T>) -> Result<()> {
        self.0.upload(std::slice::from_ref(&array.raw))
    }

    /// Copies an array, or a view of it, to the host, as all earlier calls leave it.
    ///
    /// # Errors
    /// Unless the graph transfers it to the host and the plan has executed, or if the work that it depends on failed.
    pub fn download<T: Number>(&self, array: &HostArray<T>) -> impl Future<Output = Result<()>> + use<T> {
        let arriving = self.0.download(std::slice::from_ref(&array.raw));
        async { arriving?.await }
    }
}

impl fmt::Debug for TaskGraph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tasks: Vec<_> = self.graph.tasks.iter().map(|(name, _)| name).collect();
        formatter.debug_struct("TaskGraph").field("name", &self.name).field("tasks", &tasks).finish_non_exhaustive()
    }
}

macro_rules! opaque {
    ($($name:ident),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}
opaque!(Task, KernelTask, Plan);
