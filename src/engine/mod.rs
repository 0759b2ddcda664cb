//! Plays recordings on a wgpu device.

mod adopt;
#[cfg(library_js)]
mod ahead;
mod buffers;
mod download;
mod encoder;
mod faults;
mod gathering;
mod holding;
mod lend;
mod observer;
mod open;
mod pace;
mod pieces;
mod pipelines;
mod platform;
mod programs;
mod proof;
mod shift;
#[cfg(library_js)]
mod statuses;
mod submit;
mod upload;
mod views;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

pub(crate) use buffers::GpuArray;
pub(crate) use download::{CHUNK_BYTES, Download};
pub(crate) use faults::Blame;
#[cfg(comparison)]
pub(crate) use observer::Observation;
pub(crate) use observer::PendingObservation;
pub(crate) use open::{Adapter, check_limits, open};
pub(crate) use pace::SUBMISSION_MICROSECONDS;
#[cfg(js)]
pub(crate) use platform::note_exception;
pub(crate) use platform::{Boxed, within_deadline};
#[cfg(library_js)]
pub(crate) use platform::{Importer, import_device, offer_requests};
pub(crate) use programs::Play;
pub(crate) use proof::Distrust;
#[cfg(test)]
pub(crate) use shift::Shift;
pub(crate) use views::usage_of;

use crate::base::limits::{Capabilities, Family};
use crate::base::{Error, lock};

/// Set once, when the device is destroyed or lost.
pub(crate) type Ending = Arc<OnceLock<Error>>;

pub(crate) struct Engine {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub capabilities: Capabilities,
    pub ending: Ending,
    /// The device is the caller's own, and outlives this.
    pub is_borrowed: bool,
    /// Simple loops run as fast left as they are written, and compile in half the time. That is measured only for NVIDIA
    /// in Chromium. Other browsers, and native wgpu, add a counter to every loop.
    driver_unrolls: bool,
    faults: faults::Faults,
    pace: pace::Pace,
    waiter: platform::Waiter,
    pub alarm: platform::Alarm,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    pipelines: pipelines::Cache,
    programs: programs::Cache,
    pool: buffers::Pool,
    uploads: upload::Staging,
    downloads: download::Staging,
    unsent: submit::Unsent,
    row: holding::Row,
    /// The thread of each open batch, which holds back only that thread's calls.
    batches: Vec<platform::ThreadId>,
    gatherings: u32,
    observer: observer::Observer,
    compilations: u32,
    loans: lend::Loans,
    shared: adopt::SharedBuffers,
    #[cfg(library_js)]
    statuses: statuses::Log,
}

/// The engine, held for one step of work. No array may be dropped meanwhile, as that takes the same lock.
pub(crate) struct Work<'a> {
    engine: &'a Arc<Engine>,
    state: MutexGuard<'a, State>,
}

impl Engine {
    pub(crate) fn new(device: wgpu::Device, queue: wgpu::Queue, adapter: &Adapter) -> Arc<Self> {
        let ending = watch_for_loss(&device);
        Self::with(device, queue, adapter, ending, false)
    }

    pub(crate) fn borrowing(device: wgpu::Device, queue: wgpu::Queue, adapter: &Adapter) -> Arc<Self> {
        // Natively that would replace the caller's own callback.
        let ending = if cfg!(browser) { watch_for_loss(&device) } else { Ending::default() };
        Self::with(device, queue, adapter, ending, true)
    }

    fn with(
        device: wgpu::Device,
        queue: wgpu::Queue,
        adapter: &Adapter,
        ending: Ending,
        is_borrowed: bool,
    ) -> Arc<Self> {
        let capabilities = adapter.capabilities(&device);
        Arc::new(Self {
            is_borrowed,
            capabilities,
            driver_unrolls: capabilities.family == Family::Nvidia && platform::is_browser("Chrome/"),
            pace: pace::Pace::new(adapter.software),
            waiter: platform::Waiter::new(&device, &queue),
            alarm: platform::Alarm::default(),
            faults: faults::Faults::default(),
            state: Mutex::default(),
            ending,
            device,
            queue,
        })
    }

    pub(crate) fn work(self: &Arc<Self>) -> Work<'_> {
        let mut work = Work { engine: self, state: lock(&self.state) };
        // One from between two steps of work, as in freeing a buffer, has spoilt nothing.
        platform::take_exception();
        // A cache may hold the very object that failed.
        if self.faults.take_new_failure() {
            work.forget_caches();
        }
        work
    }

    pub(crate) fn destroy(&self) {
        _ = self.ending.set(Error::destroyed("the device"));
        #[cfg_attr(not(browser), expect(unused_variables))]
        let state = std::mem::take(&mut *lock(&self.state));
        if !self.is_borrowed {
            self.device.destroy();
        }
        // In a browser, dropping frees nothing.
        #[cfg(browser)]
        if self.is_borrowed {
            lend::recall(&state);
            state.pool.destroy_idle();
        }
    }
}

fn watch_for_loss(device: &wgpu::Device) -> Ending {
    let ending = Ending::default();
    let lost = Arc::clone(&ending);
    device.set_device_lost_callback(move |_, message| {
        let message = if message.is_empty() { "no reason was given".into() } else { message };
        _ = lost.set(Error::DeviceLost { message });
    });
    ending
}

impl Drop for Engine {
    fn drop(&mut self) {
        // In a browser, dropping frees nothing.
        self.destroy();
    }
}

impl Work<'_> {
    fn forget_caches(&mut self) {
        self.state.pipelines = pipelines::Cache::default();
        self.state.programs = programs::Cache::default();
        self.state.observer.forget_queries();
        self.state.uploads = upload::Staging::default();
        self.state.downloads = download::Staging::default();
        self.empty_pool();
        self.retire_log();
    }
}

impl Drop for Work<'_> {
    fn drop(&mut self) {
        if self.state.unsent.encoder.is_some() {
            self.collect_exception(&faults::Doing::Running);
        }
    }
}
