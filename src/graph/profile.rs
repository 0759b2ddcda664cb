/// Where one execution of a plan spent its time, in milliseconds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// From the call until the results were on the host.
    pub total_ms: f64,
    /// Exactly 0 when nothing was compiled.
    pub compile_ms: f64,
    /// As the host sees it.
    pub copy_in_ms: f64,
    /// The wait for the results, less the kernels' time where that is known. 0 when nothing was copied.
    pub copy_out_ms: f64,
    /// None on a GPU with no timestamp queries.
    pub kernel_ms: Option<f64>,
    /// Copied to the device.
    pub bytes_in: u64,
    /// Copied to the host.
    pub bytes_out: u64,
    /// In the graph's order.
    pub tasks: Vec<TaskProfile>,
}

/// One task's part of a [`Profile`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TaskProfile {
    /// The task's name.
    pub name: String,
    /// None on a GPU with no timestamp queries.
    pub kernel_ms: Option<f64>,
}
