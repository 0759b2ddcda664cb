//! Follows each array through a graph, and refuses a graph that cannot run. It allocates nothing on the device.

#[cfg(library_js)]
mod loops;
mod views;

use std::sync::Arc;

use super::{Backends, Described, Graph, KernelTask, ToDevice, ToHost};
use crate::base::{Batch, Error, Result};
use crate::device::{Device, RawHost};
use crate::kernel::{Bundle, Runner, Value};
use crate::recording::{Operand, Operation, Role, Usage, check_operands};

const READ: Usage = Usage { reads: true, writes: false };
const WRITE: Usage = Usage { reads: false, writes: true };

/// One of the graph's arrays.
pub(super) struct Entry {
    pub host: RawHost,
    /// What errors call it: its first use by a task, or else its transfer.
    pub name: String,
    pub to_device: Option<ToDevice>,
    pub to_host: Option<ToHost>,
    pub is_written: bool,
    /// A task reads what was transferred.
    pub is_needed: bool,
    /// The padded matrices that are all that the device has of it, if it has not all. The host keeps their padding.
    pub rows: Vec<Batch<()>>,
    /// The entry whose device memory this is a view of, or else itself.
    pub root: usize,
    /// The entries that a transfer of this to the host brings: itself, or the parts of it that the device has.
    pub parts: Vec<usize>,
}

/// A task that names arrays by their place among the entries.
pub(super) enum Step {
    Call {
        operation: Arc<dyn Operation>,
        operands: Vec<Operand>,
        arrays: Vec<usize>,
    },
    Kernel {
        runner: Box<Runner>,
        arrays: Vec<(usize, String)>,
    },
    #[cfg(library_js)]
    Loop(loops::LoopTask),
}

pub(super) struct Schedule {
    pub entries: Vec<Entry>,
    pub tasks: Vec<(String, Step)>,
}

impl Schedule {
    pub(super) fn new(device: &Device, graph: Graph, backend: Backends<'_>) -> Result<Self> {
        let mut schedule = Self { entries: Vec::new(), tasks: Vec::new() };
        for (index, (when, host)) in graph.to_device.iter().enumerate() {
            let at = schedule.entry(host, format!("array {index} of the transfers to the device"));
            set_once(&mut schedule.entries[at].to_device, *when, "to the device", index)?;
        }
        for (name, work) in graph.tasks {
            if schedule.tasks.iter().any(|(known, _)| *known == name) {
                return Err(Error::invalid("a task's name", format_args!("\"{name}\" again"), "a name of its own"));
            }
            let step = match work {
                Described::Call(operation, hosts) => operation.and_then(|it| schedule.add_call(&name, it, &hosts)),
                Described::Kernel(kernel) => schedule.add_kernel(&name, kernel, backend),
                #[cfg(library_js)]
                Described::Loop(function, values) => schedule.add_loop(&name, function, &values),
            };
            let step = step.map_err(|error| error.in_task(&name))?;
            schedule.tasks.push((name, step));
        }
        for (index, (when, host)) in graph.to_host.iter().enumerate() {
            let name = format!("array {index} of the transfers to the host");
            let at = schedule.entry(host, name.clone());
            schedule.entries[at].parts = schedule.parts_to_host(at, &name)?;
            set_once(&mut schedule.entries[at].to_host, *when, "to the host", index)?;
        }
        schedule.entries.iter().try_for_each(|entry| device.check_shape(&entry.name, entry.host.shape))?;
        schedule.find_roots()?;
        Ok(schedule)
    }

    fn entry(&mut self, host: &RawHost, name: String) -> usize {
        self.entries.iter().position(|entry| entry.host.is(host)).unwrap_or_else(|| {
            let (host, rows) = (host.clone(), Vec::new());
            self.entries.push(Entry {
                host,
                name,
                to_device: None,
                to_host: None,
                is_written: false,
                is_needed: false,
                rows,
                root: self.entries.len(),
                parts: Vec::new(),
            });
            self.entries.len() - 1
        })
    }

    fn touch(&mut self, task: &str, name: &str, host: &RawHost, usage: Usage) -> Result<usize> {
        let index = self.entry(host, String::new());
        let entry = &mut self.entries[index];
        if !entry.is_needed && !entry.is_written {
            entry.name = format!("{name} of task \"{task}\"");
        }
        if usage.reads {
            self.read(host, name)?;
        }
        if usage.writes {
            let entry = &mut self.entries[index];
            (entry.is_written, entry.rows) = (true, Vec::new());
        }
        Ok(index)
    }

    fn add_call(&mut self, task: &str, operation: Arc<dyn Operation>, hosts: &[RawHost]) -> Result<Step> {
        let operands = operation.operands();
        check_operands(
            &operands,
            &|index| Some(hosts[index].shape),
            &|one, other| hosts[one].overlap(&hosts[other]),
            usize::MAX,
        )?;
        let mut places = Vec::new();
        for (operand, host) in operands.iter().zip(hosts) {
            places.push(match operand.role {
                Role::Unread => None,
                Role::Input => Some(self.touch(task, operand.name, host, READ)?),
                Role::Output { .. } => {
                    if operand.keeps_its_end() {
                        // Only the device knows where the end starts, so it needs what the host has there.
                        let at = self.entry(host, String::new());
                        if !self.covers(host, Entry::is_whole) {
                            self.entries[at].to_device = Some(ToDevice::First);
                        }
                        self.touch(task, operand.name, host, READ)?;
                    }
                    let known = self.entries.iter().find(|entry| entry.host.is(host));
                    let is_whole = !operand.usage(host.shape.length).reads || self.covers(host, Entry::is_whole);
                    let rows = known
                        .iter()
                        .flat_map(|it| it.rows.clone())
                        .chain(operand.matrix())
                        .filter(|_| !is_whole)
                        .collect();
                    let index = self.touch(task, operand.name, host, WRITE)?;
                    self.entries[index].rows = rows;
                    Some(index)
                }
            });
        }
        // Any array will do for one that is not read.
        let out = places.last().copied().flatten().unwrap_or_default();
        Ok(Step::Call { operation, operands, arrays: places.into_iter().map(|place| place.unwrap_or(out)).collect() })
    }

    fn add_kernel(&mut self, task: &str, kernel: KernelTask, backend: Backends<'_>) -> Result<Step> {
        let mut runner = Box::new(Runner::new(backend(), Bundle { feedback: None, ..kernel.bundle })?);
        runner.set_dispatch(kernel.workgroups)?;
        runner.bind(kernel.numbers.into_iter().map(|(name, numbers)| (name, Value::Numbers(numbers))).collect())?;
        let mut arrays = Vec::new();
        for (name, host) in kernel.arrays {
            let is_on_device = self.covers(&host, Entry::has_contents);
            match runner.usage(&name)? {
                // A uniform gets the numbers that the array has now.
                None if !is_on_device => {
                    let words = host.with_source(&name, |source| source.to_vec())?;
                    runner.bind(vec![(name, Value::Host(RawHost::from_words(host.shape.element, words)))])?;
                }
                usage => arrays.push((self.touch(task, &name, &host, usage.unwrap_or(READ))?, name)),
            }
        }
        Ok(Step::Kernel { runner, arrays })
    }
}

impl Entry {
    fn has_contents(&self) -> bool {
        self.is_written || self.to_device.is_some()
    }

    /// Whether the device has its padding too.
    fn is_whole(&self) -> bool {
        self.has_contents() && self.rows.is_empty()
    }
}

fn set_once<T: PartialEq + Copy>(mode: &mut Option<T>, when: T, direction: &str, index: usize) -> Result<()> {
    if mode.replace(when).is_some_and(|earlier| earlier != when) {
        let name = format_args!("array {index} of the transfers {direction}");
        return Err(Error::invalid(name, "already transferred in another mode", "one mode for each array"));
    }
    Ok(())
}

impl Error {
    pub(crate) fn in_task(mut self, task: &str) -> Self {
        match &mut self {
            Self::InvalidArgument { argument: text, .. }
            | Self::TooLarge { argument: text, .. }
            | Self::Unsupported { reason: text }
            | Self::Compile { message: text } => *text = format!("in task \"{task}\", {text}"),
            #[cfg(browser)]
            Self::Relayed { message, .. } => *message = format!("in task \"{task}\", {message}"),
            _ => {}
        }
        self
    }
}
