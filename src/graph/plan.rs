//! Executes a schedule on arrays of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use web_time::Instant;

use super::schedule::{Entry, Schedule, Step};
use super::{Backends, Graph, Profile, TaskProfile, ToDevice, ToHost};
use crate::base::{Error, HostSource, Result, memory};
use crate::device::{Device, Lifetime, RawArray, RawHost, Wanted};
use crate::kernel::Value;

/// A browser's clock may be too coarse to see a compilation, which must still differ from none.
const LEAST_COMPILE_MS: f64 = 0.001;

pub(crate) struct Planned {
    device: Device,
    schedule: Schedule,
    /// For each entry: its array, and whether the host has sent its contents.
    arrays: Vec<RawArray>,
    is_sent: Vec<bool>,
    has_executed: bool,
    has_failed: Arc<AtomicBool>,
}

/// What is known of an execution when it is on the queue.
#[derive(Default)]
struct Queued {
    profile: Profile,
    /// How many calls had been made at the end of each task.
    calls: Vec<usize>,
}

impl Planned {
    pub(crate) fn new(device: &Device, graph: Graph, backend: Backends<'_>) -> Result<Self> {
        device.check_open()?;
        let mut schedule = Schedule::new(device, graph, backend)?;
        let (entries, mut roots) = (&schedule.entries, Vec::new());
        for (index, Entry { name, host, root, .. }) in entries.iter().enumerate() {
            roots.push(
                (*root == index).then(|| RawArray::new(device, name, host.shape, Lifetime::Lasting)).transpose()?,
            );
        }
        let place = |entry: &Entry| Some(view(roots[entry.root].as_ref()?, &entries[entry.root].host, &entry.host));
        let arrays: Vec<_> = entries.iter().map(place).collect::<Option<_>>().expect("a root is its own root");
        for (task, step) in &mut schedule.tasks {
            if let Step::Kernel { runner, arrays: bound } = step {
                let values = bound.iter().map(|(index, name)| (name.clone(), Value::Array(arrays[*index].clone())));
                runner.bind(values.collect()).and_then(|()| runner.check()).map_err(|error| error.in_task(task))?;
            }
        }
        let is_sent = vec![false; arrays.len()];
        Ok(Self { device: device.clone(), schedule, arrays, is_sent, has_executed: false, has_failed: Arc::default() })
    }

    /// Reads the inputs and queues everything at once.
    pub(crate) fn execute(&mut self) -> Result<impl Future<Output = Result<Profile>> + use<>> {
        let start = Instant::now();
        self.device.check_not_recording("a plan's execution")?;
        let entries = &self.schedule.entries;
        let is_missing = |(entry, is_sent): &(&Entry, &bool)| {
            entry.to_device == Some(ToDevice::Demand) && entry.is_needed && !**is_sent
        };
        if let Some((entry, _)) = entries.iter().zip(&self.is_sent).find(is_missing) {
            return Err(Error::invalid(&entry.name, "not on the device yet", "an upload of it before the execution"));
        }
        let indices = |keep: fn(&Entry) -> bool| (0..entries.len()).filter(move |index| keep(&entries[*index]));
        let written: Vec<_> = indices(|entry| entry.is_written).map(|index| self.arrays[index].clone()).collect();
        let every = indices(|entry| entry.to_host == Some(ToHost::Every));
        let wanted: Vec<_> = every.flat_map(|index| self.parts(index)).collect();
        let bytes_out = wanted.iter().map(|(array, ..)| array.shape().bytes()).sum();

        self.device.begin_run(true)?;
        let queued = self.enqueue();
        let sent = Instant::now();
        let arrived = self.device.end_run(true, &written, if queued.is_ok() { wanted } else { Vec::new() });
        let Queued { mut profile, calls } = queued?;
        self.has_executed = true;
        profile.bytes_out = bytes_out;

        let (has_failed, is_gpu) = (Arc::clone(&self.has_failed), self.device.engine().is_some());
        let timekeeper = |(index, (_, step)): (usize, &(String, Step))| match step {
            Step::Kernel { runner, .. } => Some((index, runner.output().timekeeper())),
            Step::Call { .. } => None,
            #[cfg(library_js)]
            Step::Loop(_) => None,
        };
        let timekeepers: Vec<_> = self.schedule.tasks.iter().enumerate().filter_map(timekeeper).collect();
        Ok(async move {
            let outcome = arrived.await.inspect_err(|_| has_failed.store(true, Relaxed))?;
            let mut waited_ms = milliseconds(sent);
            if profile.compile_ms > 0.0 {
                // A browser compiles in another process, after the call has returned.
                profile.compile_ms += outcome.accepted_ms;
                waited_ms -= outcome.accepted_ms;
            }
            if let Some(call_ms) = &outcome.call_ms {
                let starts = [0].into_iter().chain(calls.iter().copied());
                for ((task, start), end) in profile.tasks.iter_mut().zip(starts).zip(&calls) {
                    task.kernel_ms = call_ms.get(start..*end).map(|times| times.iter().fold(0.0, |sum, it| sum + it));
                }
            }
            let kernel_ms = profile.tasks.iter().try_fold(0.0, |sum, task| Some(sum + task.kernel_ms?));
            profile.kernel_ms = kernel_ms.filter(|_| !is_gpu || outcome.call_ms.is_some());
            if profile.bytes_out > 0 {
                // A long execution's kernels start before the wait does.
                profile.copy_out_ms = (waited_ms - kernel_ms.filter(|_| is_gpu).unwrap_or(0.0)).max(outcome.stored_ms);
            }
            profile.total_ms = milliseconds(start);
            let even_share = waited_ms / timekeepers.len() as f64;
            timekeepers
                .into_iter()
                .for_each(|(index, note)| note(profile.tasks[index].kernel_ms.unwrap_or(even_share)));
            Ok(profile)
        })
    }

    fn enqueue(&mut self) -> Result<Queued> {
        let Self { device, schedule: Schedule { entries, tasks }, arrays, is_sent, has_failed, .. } = self;
        let (mut queued, start) = (Queued::default(), Instant::now());
        // What the failed execution sent may never have arrived.
        let is_retry = has_failed.swap(false, Relaxed);
        for (index, entry) in entries.iter().enumerate() {
            if is_retry && entry.root == index && entry.to_device.is_none() {
                // A task may write only part of an array, so it stays spoilt until it is overwritten whole.
                arrays[index].write(&HostSource::Slice(&memory::zeros(entry.host.shape.words())?))?;
            }
        }
        for (index, ((entry, array), is_sent)) in entries.iter().zip(&*arrays).zip(is_sent).enumerate() {
            let is_first = entry.to_device == Some(ToDevice::First) && (is_retry || !*is_sent);
            let was_cleared = is_retry && *is_sent && entry.root != index;
            if is_first || was_cleared || entry.to_device == Some(ToDevice::Every) {
                entry.host.with_source(&entry.name, |source| array.write(source))?;
                *is_sent = true;
                queued.profile.bytes_in += array.shape().bytes();
            }
        }
        if queued.profile.bytes_in > 0 {
            queued.profile.copy_in_ms = milliseconds(start);
        }

        let is_gpu = device.engine().is_some();
        for (name, step) in tasks {
            let (start, [compilations, _]) = (Instant::now(), device.counts());
            let done = match step {
                Step::Call { operation, operands, arrays: places } => {
                    device.perform(&**operation, operands, &places.iter().map(|at| &arrays[*at]).collect::<Vec<_>>())
                }
                Step::Kernel { runner, .. } => {
                    if is_retry {
                        runner.note_failure();
                    }
                    runner.enqueue()
                }
                #[cfg(library_js)]
                Step::Loop(task) => task.enqueue(arrays),
            };
            done.map_err(|error| error.in_task(name))?;
            let [compiled, calls] = device.counts();
            if compiled != compilations {
                queued.profile.compile_ms += milliseconds(start).max(LEAST_COMPILE_MS);
            }
            let kernel_ms = (!is_gpu).then(|| milliseconds(start));
            queued.profile.tasks.push(TaskProfile { name: name.clone(), kernel_ms });
            queued.calls.push(calls as usize);
        }
        Ok(queued)
    }

    fn parts(&self, index: usize) -> impl Iterator<Item = Wanted> {
        self.schedule.entries[index].parts.iter().map(|&part| {
            let Entry { host, rows, .. } = &self.schedule.entries[part];
            (self.arrays[part].clone(), host.clone(), rows.clone())
        })
    }

    /// For each host, the entry that it is, or else one that it is a view of.
    fn find(&self, hosts: &[RawHost], direction: &str, is_marked: fn(&Entry) -> bool) -> Result<Vec<usize>> {
        self.device.check_not_recording("a plan's transfer")?;
        let entries = &self.schedule.entries;
        let find = |(index, host)| {
            let around = (0..entries.len()).filter(|at| entries[*at].host.contains(host) && is_marked(&entries[*at]));
            let expected = format_args!("one that the graph transfers to the {direction}");
            let found = around.min_by_key(|at| (entries[*at].host.shape.bytes(), !entries[*at].host.is(host)));
            found.ok_or_else(|| Error::invalid(format_args!("arrays[{index}]"), "another array", expected))
        };
        hosts.iter().enumerate().map(find).collect()
    }

    pub(crate) fn upload(&mut self, hosts: &[RawHost]) -> Result<()> {
        for (index, host) in self.find(hosts, "device", |entry| entry.to_device.is_some())?.into_iter().zip(hosts) {
            let entry = &self.schedule.entries[index];
            host.with_source(&entry.name, |source| view(&self.arrays[index], &entry.host, host).write(source))?;
            self.is_sent[index] |= host.contains(&entry.host);
        }
        Ok(())
    }

    pub(crate) fn download(&self, hosts: &[RawHost]) -> Result<impl Future<Output = Result<()>> + use<>> {
        let mut wanted = Vec::new();
        for (index, host) in self.find(hosts, "host", |entry| entry.to_host.is_some())?.into_iter().zip(hosts) {
            let entry = &self.schedule.entries[index];
            if !self.has_executed && !self.is_sent[index] && !self.is_sent[entry.root] {
                return Err(Error::invalid(&entry.name, "not on the device yet", "an execution before the download"));
            }
            if host.contains(&entry.host) {
                wanted.extend(self.parts(index));
            } else if entry.parts == [index] && entry.rows.is_empty() {
                wanted.push((view(&self.arrays[index], &entry.host, host), host.clone(), Vec::new()));
            } else {
                return Err(Error::invalid(&entry.name, "only partly on the device", "a download of all of it"));
            }
        }
        self.device.begin_run(false)?;
        let arrived = self.device.end_run(false, &[], wanted);
        Ok(async { arrived.await.map(drop) })
    }
}

/// The part of `array` that lies where `part` does in `host`.
fn view(array: &RawArray, host: &RawHost, part: &RawHost) -> RawArray {
    array.view(part.bytes().start - host.bytes().start, part.shape)
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}
