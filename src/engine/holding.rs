//! A submission costs as much as several small calls. So while nobody else can tell, calls in a row are held back to share
//! one. The first of a row is submitted at once, and each later submission may hold as many calls as came before it.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::faults::{Doing, Made};
use super::submit::Unsent;
use super::{Engine, Work};

/// A longer pause ends a row. On a busy machine, each submission can lose a browser's thread its turn for some milliseconds.
const LONGEST_PAUSE: Duration = Duration::from_millis(if cfg!(browser) { 10 } else { 2 });
const MOST_CALLS: u32 = 64;
/// This much keeps the fastest GPU busy for several times as long as a submission takes.
const MOST_COST: u64 = 20_000_000_000;
/// An array that could not be allocated fails every call that shares a submission with its first use. Only a long row of
/// calls on new arrays is worth that.
const SHARES_NEW_ARRAYS_FROM: u32 = 8;

#[derive(Default)]
pub(super) struct Row {
    /// Whole calls, which come before anything else that is unsent.
    pub held: Option<Unsent>,
    calls: u32,
    last_call: Option<Instant>,
    is_alarm_set: bool,
    is_device_shared: bool,
}

impl Work<'_> {
    /// From now on each call is on the queue when it returns.
    pub(crate) fn share_device(&mut self) {
        self.state.row.is_device_shared = true;
        self.send_held();
    }

    #[cfg(library_js)]
    pub(super) fn is_shared(&self) -> bool {
        self.state.row.is_device_shared
    }

    /// The next call is the first of a row.
    pub(super) fn end_row(&mut self) {
        self.state.row.last_call = None;
    }

    /// Whether the call in hand, which has encoded nothing yet, may share its fate with others.
    fn may_share(&self) -> bool {
        let (row, unsent) = (&self.state.row, &self.state.unsent);
        let is_safe = match unsent.events.made() {
            Made::Nothing => true,
            Made::Bindings => row.calls >= SHARES_NEW_ARRAYS_FROM,
            Made::More => false,
        };
        is_safe && !row.is_device_shared && self.state.batches.is_empty() && unsent.encoder.is_none()
    }

    /// Lets what is encoded next follow the held calls in their submission, if it may. Returns whether it may.
    pub(super) fn join_held(&mut self) -> bool {
        let may_share = self.may_share();
        if let Some(held) = self.state.row.held.take_if(|_| may_share) {
            let own = std::mem::replace(&mut self.state.unsent, held);
            self.state.unsent.events.append(own.events);
        }
        may_share
    }

    /// Ends a call. `may_share` is what `join_held` said.
    pub(super) fn hold_or_send(&mut self, may_share: bool) {
        self.state.unsent.calls += 1;
        let Unsent { calls: sharing, cost, .. } = self.state.unsent;
        let (now, row) = (Instant::now(), &mut self.state.row);
        // Once a row has held a call, the alarm ends it.
        if row.last_call.replace(now).is_none_or(|last| !row.is_alarm_set && now - last > LONGEST_PAUSE) {
            row.calls = 0;
        }
        row.calls = row.calls.saturating_add(1);
        if !may_share || sharing >= (row.calls / 2).min(MOST_CALLS) || cost >= MOST_COST {
            self.send_unless_batching();
            // The time that this took is no pause of the caller's.
            self.state.row.last_call = Some(Instant::now());
            return;
        }
        if !std::mem::replace(&mut row.is_alarm_set, true) {
            let engine = Arc::downgrade(self.engine);
            self.engine.alarm.set(move || engine.upgrade().iter().for_each(Engine::start_held));
        }
        self.collect_exception(&Doing::Running);
        self.state.row.held = Some(std::mem::take(&mut self.state.unsent));
    }

    #[cfg(test)]
    pub(crate) fn holds_calls(&self) -> bool {
        self.state.row.held.is_some()
    }

    pub(super) fn send_held(&mut self) {
        let Some(held) = self.state.row.held.take() else { return };
        self.collect_exception(&Doing::Running);
        let later = std::mem::replace(&mut self.state.unsent, held);
        self.send();
        self.state.unsent = later;
    }
}

impl Engine {
    fn start_held(self: &Arc<Self>) {
        let mut work = self.work();
        work.send_held();
        work.end_row();
        work.state.row.is_alarm_set = false;
    }
}
