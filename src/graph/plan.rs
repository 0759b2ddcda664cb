//! Executes a schedule on arrays of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use web_time::Instant;

use super::schedule::{Entry, Schedule};
use super::{Graph, GraphRuntime, Profile, TaskKernel, TaskProfile, ToDevice, ToHost, Work};
use crate::runtime::{HostWords, Outcome, Words};
use crate::{Error, Matrix, Result};

/// Nothing says how long a custom kernel takes. One gets a submission to itself if it has more workgroups than this, or
/// if the last execution was slow.
const MAX_SHARING_GROUPS: u64 = 1 << 14;
const SLOW_MS: f64 = 200.0;
/// A browser's clock may be too coarse to see a compilation, which must still differ from none.
const LEAST_COMPILE_MS: f64 = 0.001;

pub(crate) struct Planned<R: GraphRuntime> {
    runtime: R,
    schedule: Schedule<R>,
    /// For each entry: its array, and whether the host has sent its contents.
    arrays: Vec<R::Array>,
    is_sent: Vec<bool>,
    has_executed: bool,
    last_run: Arc<LastRun>,
}

#[derive(Default)]
struct LastRun {
    has_failed: AtomicBool,
    was_slow: AtomicBool,
}

/// What is known of an execution when it is on the queue.
#[derive(Default)]
struct Queued {
    profile: Profile,
    /// How many calls had been made at the end of each task.
    calls: Vec<usize>,
}

impl<R: GraphRuntime> Planned<R> {
    pub(crate) fn new(runtime: R, graph: Graph<R::Host, R::Kernel>) -> Result<Self> {
        runtime.check_length("the graph", 0)?;
        let mut schedule = Schedule::new(&runtime, graph)?;
        let allocate = |entry: &Entry<R::Host>| runtime.zeros(&entry.name, entry.host.element(), entry.host.len());
        let arrays = schedule.entries.iter().map(allocate).collect::<Result<Vec<_>>>()?;
        for (task, work) in &mut schedule.tasks {
            if let Work::Kernel { kernel, arrays: bound, .. } = work {
                let binding = bound.iter().try_for_each(|(name, index)| kernel.bind(name, &arrays[*index]));
                binding.and_then(|()| kernel.check()).map_err(|error| error.in_task(task))?;
            }
        }
        let is_sent = vec![false; arrays.len()];
        Ok(Self { runtime, schedule, arrays, is_sent, has_executed: false, last_run: Arc::default() })
    }

    /// Reads the inputs and queues everything at once.
    pub(crate) fn execute(&mut self) -> Result<impl Future<Output = Result<Profile>> + use<R>> {
        let start = Instant::now();
        let entries = &self.schedule.entries;
        let is_missing = |(entry, is_sent): &(&Entry<R::Host>, &bool)| {
            entry.to_device == Some(ToDevice::Demand) && entry.is_needed && !**is_sent
        };
        if let Some((entry, _)) = entries.iter().zip(&self.is_sent).find(is_missing) {
            return Err(Error::invalid(&entry.name, "not on the device yet", "an upload of it before the execution"));
        }
        let indices =
            |keep: fn(&Entry<R::Host>) -> bool| (0..entries.len()).filter(move |index| keep(&entries[*index]));
        let written: Vec<_> = indices(|entry| entry.is_written).map(|index| self.arrays[index].clone()).collect();
        let wanted: Vec<_> = indices(|entry| entry.to_host == Some(ToHost::Every)).collect();

        self.runtime.begin(true)?;
        let queued = self.enqueue();
        let sent = Instant::now();
        let arrived = self.end(true, &written, if queued.is_ok() { &wanted } else { &[] });
        let Queued { mut profile, calls } = queued?;
        self.has_executed = true;
        profile.bytes_out = wanted.iter().map(|index| 4 * self.arrays[*index].len() as u64).sum();

        let (last_run, is_gpu) = (Arc::clone(&self.last_run), self.runtime.is_gpu());
        Ok(async move {
            let outcome = arrived.await.inspect_err(|_| last_run.has_failed.store(true, Relaxed))?;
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
            last_run.was_slow.store(profile.kernel_ms.unwrap_or(waited_ms) > SLOW_MS, Relaxed);
            Ok(profile)
        })
    }

    fn enqueue(&mut self) -> Result<Queued> {
        let Self { runtime, schedule: Schedule { entries, tasks }, arrays, is_sent, last_run, .. } = self;
        let (mut queued, start) = (Queued::default(), Instant::now());
        // What the failed execution sent may never have arrived.
        let is_retry = last_run.has_failed.swap(false, Relaxed);
        for ((entry, array), is_sent) in entries.iter().zip(&*arrays).zip(is_sent) {
            let is_first = entry.to_device == Some(ToDevice::First) && (is_retry || !*is_sent);
            if is_first || entry.to_device == Some(ToDevice::Every) {
                runtime.write(array, &entry.host)?;
                *is_sent = true;
                queued.profile.bytes_in += 4 * array.len() as u64;
            } else if is_retry && entry.to_device.is_none() {
                // A task may write only part of an array, so it stays spoilt until it is overwritten whole.
                runtime.write(array, &R::Host::from_words(array.element(), vec![0; array.len()]))?;
            }
        }
        if queued.profile.bytes_in > 0 {
            queued.profile.copy_in_ms = milliseconds(start);
        }

        let is_gpu = runtime.is_gpu();
        for (name, work) in tasks {
            let (start, compilations) = (Instant::now(), runtime.compilations());
            let done = match work {
                Work::Sort { keys, out, options } => runtime.sort(&arrays[*keys], &arrays[*out], *options),
                Work::Matmul { a, b, out, options } => {
                    let matrices = [a, b, out].map(|matrix| matrix.with_data(&arrays[matrix.data]));
                    runtime.matmul(matrices, &options.map(|index| &arrays[*index]))
                }
                Work::Kernel { kernel, workgroups, .. } => {
                    if is_retry {
                        kernel.note_failure();
                    }
                    let groups: u64 = workgroups.iter().map(|count| u64::from(*count)).product();
                    let is_long = groups > MAX_SHARING_GROUPS || last_run.was_slow.load(Relaxed);
                    kernel.enqueue().inspect(|()| _ = is_long.then(|| runtime.flush()))
                }
            };
            done.map_err(|error| error.in_task(name))?;
            if runtime.compilations() != compilations {
                queued.profile.compile_ms += milliseconds(start).max(LEAST_COMPILE_MS);
            }
            let kernel_ms = (!is_gpu).then(|| milliseconds(start));
            queued.profile.tasks.push(TaskProfile { name: name.clone(), kernel_ms });
            queued.calls.push(runtime.calls());
        }
        Ok(queued)
    }

    /// Ends the run, and brings the `wanted` entries to the host.
    fn end(
        &self,
        is_timed: bool,
        written: &[R::Array],
        wanted: &[usize],
    ) -> impl Future<Output = Result<Outcome>> + use<R> {
        let (mut copies, mut padded) = (Vec::new(), Vec::new());
        for index in wanted {
            let Entry { host, rows, .. } = &self.schedule.entries[*index];
            let landing =
                if rows.is_empty() { host.clone() } else { R::Host::from_words(host.element(), vec![0; host.len()]) };
            padded.extend(rows.iter().map(|rows| (*rows, landing.clone(), host.clone())));
            copies.push((self.arrays[*index].clone(), landing));
        }
        let pending = self.runtime.end(is_timed, written, &copies);
        async move {
            let outcome = pending.await?;
            for (Matrix { rows, cols, stride, .. }, landing, host) in padded {
                (0..rows)
                    .filter(|_| cols > 0)
                    .for_each(|row| host.copy_from(&landing, row * stride..row * stride + cols));
            }
            Ok(outcome)
        }
    }

    fn find(&self, hosts: &[R::Host], direction: &str, is_marked: fn(&Entry<R::Host>) -> bool) -> Result<Vec<usize>> {
        let find = |(index, host)| {
            let found = self.schedule.entries.iter().position(|entry| entry.host.is(host) && is_marked(entry));
            let expected = format_args!("one that the graph transfers to the {direction}");
            found.ok_or_else(|| Error::invalid(format_args!("arrays[{index}]"), "another array", expected))
        };
        hosts.iter().enumerate().map(find).collect()
    }

    pub(crate) fn upload(&mut self, hosts: &[R::Host]) -> Result<()> {
        for index in self.find(hosts, "device", |entry| entry.to_device.is_some())? {
            self.runtime.write(&self.arrays[index], &self.schedule.entries[index].host)?;
            self.is_sent[index] = true;
        }
        Ok(())
    }

    pub(crate) fn download(&self, hosts: &[R::Host]) -> Result<impl Future<Output = Result<()>> + use<R>> {
        let wanted = self.find(hosts, "host", |entry| entry.to_host.is_some())?;
        if let Some(index) = wanted.iter().find(|index| !self.has_executed && !self.is_sent[**index]) {
            let name = &self.schedule.entries[*index].name;
            return Err(Error::invalid(name, "not on the device yet", "an execution before the download"));
        }
        self.runtime.begin(false)?;
        let arrived = self.end(false, &[], &wanted);
        Ok(async { arrived.await.map(drop) })
    }
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}
