//! A device's task graphs.

use std::fmt;
use std::sync::Arc;

use crate::graph::{Graph, Planned, Work};
use crate::host_array::RawHost;
use crate::kernel::{Runner, Value};
use crate::{
    Bundle, Device, Element, HostArray, MatmulOptions, Matrix, Profile, Result, SortOptions, ToDevice, ToHost,
};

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
    graph: Graph<RawHost, KernelTask>,
}

/// A graph that no longer changes.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<TaskGraph>);

/// One step of a [`TaskGraph`].
#[derive(Clone)]
pub struct Task(Work<RawHost, KernelTask>);

/// A custom kernel's task, whose bindings are being given.
#[derive(Clone)]
pub struct KernelTask {
    bundle: Bundle,
    workgroups: [u32; 3],
    numbers: Vec<(String, Vec<f64>)>,
    arrays: Vec<(String, RawHost)>,
}

/// A graph with its device memory, which is freed when this is dropped.
pub struct Plan(Planned<Device>);

impl TaskGraph {
    /// An empty graph.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), graph: Graph { to_device: Vec::new(), tasks: Vec::new(), to_host: Vec::new() } }
    }

    /// Copies `array` to the device before the tasks. An array that a task only writes needs no transfer.
    #[must_use]
    pub fn transfer_to_device<T: Element>(mut self, when: ToDevice, array: &HostArray<T>) -> Self {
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
    pub fn transfer_to_host<T: Element>(mut self, when: ToHost, array: &HostArray<T>) -> Self {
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
    /// As [`Device::matmul_into`].
    pub fn matmul(
        a: Matrix<&HostArray<f32>>,
        b: Matrix<&HostArray<f32>>,
        out: Matrix<&HostArray<f32>>,
        options: MatmulOptions<&HostArray<f32>>,
    ) -> Self {
        let [a, b, out] = [a, b, out].map(|matrix| matrix.with_data(matrix.data.raw.clone()));
        Self(Work::Matmul { a, b, out, options: options.map(|array| array.raw.clone()) })
    }

    /// As [`Device::sort_into`].
    pub fn sort<K: Element>(keys: &HostArray<K>, out: &HostArray<K>, options: SortOptions) -> Self {
        Self(Work::Sort { keys: keys.raw.clone(), out: out.raw.clone(), options })
    }

    /// One iteration of a custom kernel. The bundle's feedback does not apply.
    pub fn kernel(bundle: Bundle, workgroups: [u32; 3]) -> KernelTask {
        KernelTask { bundle: Bundle { feedback: None, ..bundle }, workgroups, numbers: Vec::new(), arrays: Vec::new() }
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

    fn runner(self, device: &Device) -> Result<Box<Runner<Device>>> {
        let mut runner = Runner::new(device.clone(), self.bundle)?;
        runner.set_dispatch(self.workgroups)?;
        runner.bind(self.numbers.into_iter().map(|(name, numbers)| (name, Value::Numbers(numbers))).collect())?;
        Ok(Box::new(runner))
    }
}

impl From<KernelTask> for Task {
    fn from(mut kernel: KernelTask) -> Self {
        Self(Work::Kernel { arrays: std::mem::take(&mut kernel.arrays), workgroups: kernel.workgroups, kernel })
    }
}

impl Device {
    /// Checks a graph, and allocates its arrays.
    ///
    /// # Errors
    /// If a task reads an array that nothing transferred or wrote, or would be refused as a call.
    pub fn plan(&self, snapshot: &Snapshot) -> Result<Plan> {
        let Graph { to_device, tasks: described, to_host } = snapshot.0.graph.clone();
        let mut tasks = Vec::new();
        for (name, work) in described {
            let work = match work {
                Work::Matmul { a, b, out, options } => Work::Matmul { a, b, out, options },
                Work::Sort { keys, out, options } => Work::Sort { keys, out, options },
                Work::Kernel { kernel, arrays, workgroups } => Work::Kernel {
                    kernel: kernel.runner(self).map_err(|error| error.in_task(&name))?,
                    arrays,
                    workgroups,
                },
            };
            tasks.push((name, work));
        }
        Planned::new(self.clone(), Graph { to_device, tasks, to_host }).map(Plan)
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

    /// Copies an array to the device now.
    ///
    /// # Errors
    /// Unless the graph transfers it to the device.
    pub fn upload<T: Element>(&mut self, array: &HostArray<T>) -> Result<()> {
        self.0.upload(std::slice::from_ref(&array.raw))
    }

    /// Copies an array to the host, as all earlier calls leave it.
    ///
    /// # Errors
    /// Unless the graph transfers it to the host and the plan has executed, or if the work that it depends on failed.
    pub fn download<T: Element>(&self, array: &HostArray<T>) -> impl Future<Output = Result<()>> + use<T> {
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
