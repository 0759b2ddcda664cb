//! An error scope adds a third to the cost of a small submission in a browser. So calls that only replay cached work
//! share one scope, which closes when the caller next yields. Each is still submitted at once.

use std::sync::Arc;

use super::faults::{Doing, Events};
use super::{Work, platform};

#[derive(Default)]
pub(super) struct Replays {
    scope: Option<platform::OpenScope>,
    events: Events,
    /// Somebody else uses the device, and an open scope would catch their errors.
    is_device_shared: bool,
}

impl Work<'_> {
    pub(crate) fn share_device(&mut self) {
        self.state.replays.is_device_shared = true;
        self.settle_replays();
    }

    /// Submits what is recorded under the shared scope. Returns false, having done nothing, if that does not suit it.
    pub(super) fn send_as_replay(&mut self) -> bool {
        if self.state.replays.is_device_shared || !self.state.unsent.events.is_replay() {
            return false;
        }
        if self.state.replays.scope.is_none() {
            let engine = Arc::clone(self.engine);
            self.state.replays.scope =
                platform::OpenScope::until_yield(&self.engine.device, move || engine.work().send());
        }
        if self.state.replays.scope.is_none() {
            return false;
        }
        self.submit_unguarded();
        let events = std::mem::take(&mut self.state.unsent.events);
        self.state.replays.events.append(events);
        true
    }

    pub(super) fn settle_replays(&mut self) {
        if let Some(scope) = self.state.replays.scope.take() {
            let mut events = std::mem::take(&mut self.state.replays.events);
            events.scope(Doing::Running, scope.close());
            self.engine.faults.settle(events);
        }
    }
}
