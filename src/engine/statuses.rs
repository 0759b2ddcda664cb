//! Hears of the faults that plain loops find, with no wait. Each call copies its status into a log on the GPU, which is
//! read ahead of the next download, or else soon. A fault then spoils what the call wrote, as any failure does.
//!
//! A call in the caller's encoder runs at any later time, or never. All of those share the log's first entry, which every
//! download looks at until as many have run as were recorded.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use futures_channel::oneshot;

use super::buffers::{Allocation, GpuArray, Owned};
use super::faults::Health;
use super::programs::{Bound, Play, Sequel};
use super::{Download, Work, platform};
use crate::base::{Error, HostSink, Result};
use crate::recording::Access::{Read, Write};
use crate::recording::{
    Dispatch, Faults, Recordable, Recording, STATUS_WORDS, Setting, Shader, Slot, Status, Trial, Usage, params, wgsl,
};
use crate::tuning::Tuning;

const ENTRIES: usize = 1024;
const ENTRY_BYTES: u64 = size_of::<Status>() as u64;
/// Later events pile up meanwhile.
const UNREAD_MS: u32 = 50;
/// The faults of further recorded loops are reported without their lines.
const MAX_LISTS: usize = 64;
/// Places in `Kept` of shaders/status/keep.wgsl.
const LIST: usize = 1;
const RUNS: usize = 4;

type Call = (Arc<Faults>, Health);
/// Calls, and the log's entries for them.
type Arrival = (Vec<Call>, Download);

#[derive(Default)]
pub(super) struct Log {
    /// Set by the first call. As a pointer, it leaves this file's code out of the wasm's first part.
    pub reader: Option<fn(&mut Work<'_>)>,
    memory: Option<(Allocation, Owned)>,
    /// The calls from the second entry on, and who waits for those entries.
    unread: Option<(Vec<Call>, oneshot::Sender<Arrival>)>,
    is_timer_set: bool,
    recorded: Rc<RefCell<Recorded>>,
}

#[derive(Default)]
struct Recorded {
    calls: u32,
    runs: u32,
    lists: Vec<Arc<Faults>>,
    /// That of all the calls whose outcome is not known.
    health: Health,
}

impl Recorded {
    fn list(&mut self, faults: &Arc<Faults>) -> u32 {
        let list = self.lists.iter().position(|known| known == faults).unwrap_or(self.lists.len());
        self.lists.extend((list == self.lists.len() && list < MAX_LISTS).then(|| Arc::clone(faults)));
        list as u32
    }

    fn add_call(&mut self) -> Health {
        self.calls = self.calls.wrapping_add(1);
        self.health.set_open(true);
        self.health.clone()
    }

    fn judge(&mut self, kept: Result<&Status>) -> Option<(Health, Error)> {
        let error = kept.map_or_else(Some, |kept| {
            self.runs = kept[RUNS];
            self.lists.get(kept[LIST] as usize).map_or(&Faults(Vec::new()), |list| list).named_by(kept)
        });
        if self.runs == self.calls {
            self.lists.clear();
        } else if error.is_none() {
            return None;
        }
        self.health.set_open(false);
        Some(std::mem::take(&mut self.health)).zip(error)
    }
}

params! {
    struct KeepParams { list: u32 }
}

#[derive(Clone, PartialEq)]
struct Keep(u32);

impl Recordable for Keep {
    fn record(&self, _: Setting) -> Recording {
        let mut recording = Recording::default();
        recording.dispatch(Dispatch {
            shader: Shader::new("keep a status", &[wgsl!("status/keep")]),
            params: KeepParams { list: self.0 }.into(),
            bindings: vec![Read(Slot::argument(0)), Write(Slot::argument(1))],
            groups: 1,
            cost_a_group: 1,
        });
        recording
    }

    fn trial(&self, _: Tuning) -> Option<Trial> {
        None
    }
}

impl Work<'_> {
    /// As `play`, for work whose first argument is its status.
    pub(crate) fn play_checked(
        &mut self,
        play: Play<'_>,
        arguments: &[(GpuArray, Usage)],
        faults: &Arc<Faults>,
    ) -> Result<()> {
        self.state.statuses.reader = Some(read_log);
        if self.state.statuses.unread.as_ref().is_some_and(|(calls, _)| calls.len() + 1 == ENTRIES) {
            read_log(self);
        }
        self.play_then(play, arguments, |work| sequel(work, &arguments[0].0, faults, play.setting).map(Some))
    }

    fn log_memory(&mut self) -> Allocation {
        if let Some((log, _)) = &self.state.statuses.memory {
            return log.clone();
        }
        let log = self.allocate(ENTRIES as u64 * ENTRY_BYTES, wgpu::BufferUsages::empty(), None);
        self.state.statuses.memory = Some((log.clone(), Owned(log.buffer.clone())));
        log
    }

    /// Events from the first of these calls on wait until the log has been read.
    fn unread_calls(&mut self) -> &mut Vec<Call> {
        let state = &mut *self.state;
        let Log { unread, recorded, .. } = &mut state.statuses;
        let open = || {
            let (waiter, arrival) = oneshot::channel();
            state.unsent.events.findings(Box::pin(judge(arrival, Rc::clone(recorded))));
            (Vec::new(), waiter)
        };
        &mut unread.get_or_insert_with(open).0
    }
}

/// Puts the status in the log.
fn sequel(work: &mut Work<'_>, status: &GpuArray, faults: &Arc<Faults>, setting: Setting) -> Result<Sequel> {
    let (status, log) = (status.allocation.clone(), work.log_memory());
    if work.is_lending() {
        let recorded = Rc::clone(&work.state.statuses.recorded);
        let keep = Keep(recorded.borrow_mut().list(faults));
        let program = work.program(Play { work: &keep, setting, distrust: None, microseconds: 0 })?;
        return Ok((work.bound(program, &[&status, &log]), recorded.borrow_mut().add_call()));
    }
    let (health, calls) = (Health::default(), work.unread_calls());
    calls.push((Arc::clone(faults), health.clone()));
    let entry = Allocation { offset: calls.len() as u64 * ENTRY_BYTES, ..log };
    read_soon(work);
    Ok((Bound::copying([status, entry], ENTRY_BYTES), health))
}

fn read_log(work: &mut Work<'_>) {
    let is_awaited = |recorded: &Recorded| recorded.runs != recorded.calls;
    if is_awaited(&work.state.statuses.recorded.borrow()) {
        work.unread_calls();
    }
    let Some((calls, waiter)) = work.state.statuses.unread.take() else { return };
    // In a submission of its own, as a neighbour's failure would hide the faults.
    work.send();
    let (log, bytes) = (work.log_memory().buffer, (calls.len() as u64 + 1) * ENTRY_BYTES);
    work.state.gatherings += 1;
    _ = waiter.send((calls, work.peek(&log, bytes)));
    work.state.gatherings -= 1;
    work.encoder().clear_buffer(&log, 0, Some(4 * RUNS as u64));
    work.encoder().clear_buffer(&log, ENTRY_BYTES, None);
    work.send();
}

fn read_soon(work: &mut Work<'_>) {
    if std::mem::replace(&mut work.state.statuses.is_timer_set, true) {
        return;
    }
    let engine = Arc::downgrade(work.engine);
    platform::settle(async move {
        _ = platform::sleep(UNREAD_MS).await;
        let Some(engine) = engine.upgrade() else { return };
        let mut work = engine.work();
        work.state.statuses.is_timer_set = false;
        if work.state.statuses.unread.is_some() {
            read_log(&mut work);
        }
    });
}

async fn judge(arrival: oneshot::Receiver<Arrival>, recorded: Rc<RefCell<Recorded>>) -> Vec<(Health, Error)> {
    // It is dropped only when the device ends.
    let Ok((calls, download)) = arrival.await else { return Vec::new() };
    let mut log = vec![[0; STATUS_WORDS]; calls.len() + 1];
    let arrived = download.store_in(&mut HostSink::Slice(log.as_flattened_mut()), None).await;
    let mut findings = Vec::from_iter(recorded.borrow_mut().judge(arrived.clone().map(|()| &log[0])));
    for ((faults, health), status) in calls.into_iter().zip(&log[1..]) {
        findings.extend(Some(health).zip(arrived.clone().err().or_else(|| faults.named_by(status))));
    }
    findings
}
