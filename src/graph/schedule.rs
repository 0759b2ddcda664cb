//! Follows each array through a graph, and refuses a graph that cannot run. It allocates nothing on the device.

use super::{Graph, GraphRuntime, TaskKernel, ToDevice, ToHost, Work};
use crate::gemm::Product;
use crate::runtime::{HostWords, Usage, Words};
use crate::{Error, Matrix, Result};

const READ: Usage = Usage { reads: true, writes: false };
const WRITE: Usage = Usage { reads: false, writes: true };

/// One of the graph's arrays.
pub(super) struct Entry<H> {
    pub host: H,
    /// What errors call it: its first use by a task, or else its transfer.
    pub name: String,
    pub to_device: Option<ToDevice>,
    pub to_host: Option<ToHost>,
    pub is_written: bool,
    /// A task reads what was transferred.
    pub is_needed: bool,
    /// The padded matrices that are all that the device has of it, if it has not all. The host keeps their padding.
    pub rows: Vec<Matrix<()>>,
}

/// A graph whose tasks name arrays by their place in `entries`.
pub(super) struct Schedule<R: GraphRuntime> {
    pub entries: Vec<Entry<R::Host>>,
    pub tasks: Vec<(String, Work<usize, R::Kernel>)>,
}

impl<R: GraphRuntime> Schedule<R> {
    pub(super) fn new(runtime: &R, graph: Graph<R::Host, R::Kernel>) -> Result<Self> {
        let mut schedule = Self { entries: Vec::new(), tasks: Vec::new() };
        for (index, (when, host)) in graph.to_device.iter().enumerate() {
            let at = schedule.entry(host, format!("array {index} of the transfers to the device"));
            set_once(&mut schedule.entries[at].to_device, *when, "to the device", index)?;
        }
        for (name, work) in graph.tasks {
            if schedule.tasks.iter().any(|(known, _)| *known == name) {
                return Err(Error::invalid("a task's name", format_args!("\"{name}\" again"), "a name of its own"));
            }
            let work = schedule.add(&name, work).map_err(|error| error.in_task(&name))?;
            schedule.tasks.push((name, work));
        }
        for (index, (when, host)) in graph.to_host.iter().enumerate() {
            let name = format!("array {index} of the transfers to the host");
            let at = schedule.entry(host, name.clone());
            schedule.entries[at].read(&name)?;
            set_once(&mut schedule.entries[at].to_host, *when, "to the host", index)?;
        }
        for (index, entry) in schedule.entries.iter().enumerate() {
            runtime.check_length(&entry.name, entry.host.len())?;
            // The device would have two copies that disagree.
            let clashes = |other: &&Entry<R::Host>| {
                (entry.is_written || other.is_written) && entry.host.shares_memory_with(&other.host)
            };
            if let Some(other) = schedule.entries[..index].iter().find(clashes) {
                let found = format_args!("in the same memory as {}", other.name);
                return Err(Error::invalid(&entry.name, found, "arrays that do not overlap"));
            }
        }
        Ok(schedule)
    }

    fn entry(&mut self, host: &R::Host, name: String) -> usize {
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
            });
            self.entries.len() - 1
        })
    }

    fn touch(&mut self, task: &str, name: &str, host: &R::Host, usage: Usage) -> Result<usize> {
        let index = self.entry(host, String::new());
        let entry = &mut self.entries[index];
        if !entry.is_needed && !entry.is_written {
            entry.name = format!("{name} of task \"{task}\"");
        }
        if usage.reads {
            entry.read(name)?;
        }
        if usage.writes {
            (entry.is_written, entry.rows) = (true, Vec::new());
        }
        Ok(index)
    }

    fn add(&mut self, task: &str, work: Work<R::Host, R::Kernel>) -> Result<Work<usize, R::Kernel>> {
        match work {
            Work::Sort { keys, out, options } => {
                if out.len() != keys.len() {
                    let expected = format_args!("{}, the same as keys.length", keys.len());
                    return Err(Error::invalid("out.length", out.len(), expected));
                }
                if out.element() != keys.element() {
                    return Err(Error::invalid("out", "of another type than keys", "the same type"));
                }
                Ok(Work::Sort {
                    keys: self.touch(task, "keys", &keys, READ)?,
                    out: self.touch(task, "out", &out, WRITE)?,
                    options,
                })
            }
            Work::Matmul { a, b, out, options } => {
                let length = |matrix: &Matrix<R::Host>| matrix.with_data(matrix.data.len());
                let product =
                    Product::new([&a, &b].map(length), Some(length(&out)), &options.map(Words::len), usize::MAX)?;
                let c = options.c.as_ref().filter(|_| product.reads_c());
                let clashing_c = c.filter(|_| product.c_stride != product.out_stride);
                for (name, input) in [("a", Some(&a)), ("b", Some(&b)), ("c, with another stride", clashing_c)] {
                    if input.is_some_and(|input| input.data.is(&out.data)) && !product.is_empty() {
                        let found = format_args!("the same array as {name}");
                        return Err(Error::invalid("out", found, "arrays that do not overlap"));
                    }
                }
                let known = self.entries.iter().find(|entry| entry.host.is(&out.data));
                let is_whole = product.m * product.n == out.data.len()
                    || known.is_some_and(|it| it.has_contents() && it.rows.is_empty());
                let mut rows = known.map(|it| it.rows.clone()).unwrap_or_default();
                rows.push(out.with_data(()));

                let mut touch = |name, matrix: &Matrix<R::Host>, usage| {
                    self.touch(task, name, &matrix.data, usage).map(|index| matrix.with_data(index))
                };
                let operand = Usage { reads: product.reads_operands(), writes: false };
                let (a, b) = (touch("a", &a, operand)?, touch("b", &b, operand)?);
                let options = options.with_c(c.map(|c| touch("c", c, READ)).transpose()?);
                let out = touch("out", &out, WRITE)?;
                self.entries[out.data].rows = if is_whole { Vec::new() } else { rows };
                Ok(Work::Matmul { a, b, out, options })
            }
            Work::Kernel { mut kernel, arrays, workgroups } => {
                let mut placed = Vec::new();
                for (name, host) in arrays {
                    let is_on_device = self.entries.iter().any(|entry| entry.host.is(&host) && entry.has_contents());
                    match kernel.usage(&name)? {
                        None if !is_on_device => kernel.bind_copy(&name, &host)?,
                        usage => placed.push((self.touch(task, &name, &host, usage.unwrap_or(READ))?, name)),
                    }
                }
                let arrays = placed.into_iter().map(|(index, name)| (name, index)).collect();
                Ok(Work::Kernel { kernel, arrays, workgroups })
            }
        }
    }
}

impl<H> Entry<H> {
    fn has_contents(&self) -> bool {
        self.is_written || self.to_device.is_some()
    }

    fn read(&mut self, name: &str) -> Result<()> {
        if !self.has_contents() {
            let expected = "one that is transferred to the device, or that an earlier task writes";
            return Err(Error::invalid(name, "an array that nothing transferred or wrote", expected));
        }
        self.is_needed |= !self.is_written;
        Ok(())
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
            #[cfg(target_arch = "wasm32")]
            Self::Relayed { message, .. } => *message = format!("in task \"{task}\", {message}"),
            _ => {}
        }
        self
    }
}
