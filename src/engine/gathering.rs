//! Lets several read-backs share a submission, and so a wait.

use futures_channel::oneshot;

use super::faults::Blame;
use super::{Download, GpuArray, Work};
use crate::base::Result;

/// Arrives when the driver has accepted the work, which may still be running.
pub(crate) type Verdict = oneshot::Receiver<Result<()>>;

impl Work<'_> {
    /// Until `end_gathering`, downloads are only recorded.
    pub(crate) fn begin_gathering(&mut self) {
        self.state.gatherings += 1;
    }

    pub(crate) fn end_gathering(&mut self) {
        self.state.gatherings = self.state.gatherings.saturating_sub(1);
        self.send();
        self.engine.waiter.watch();
    }

    pub(super) fn send_unless_gathering(&mut self) {
        if self.state.gatherings == 0 {
            self.send();
        }
    }

    /// One on the unsent work, and one on each array.
    pub(crate) fn verdicts(&mut self, arrays: &[GpuArray]) -> Vec<Verdict> {
        let healths = arrays.iter().map(|array| Some(array.health.clone())).chain([None]);
        healths.map(|health| self.state.unsent.events.verdict(health, Blame::Own)).collect()
    }

    /// As `finish`, but it leaves the failures of other work to other calls.
    pub(crate) fn fence(&mut self) -> Download {
        self.download_buffer(None, 0, None, Blame::Own)
    }

    pub(crate) fn counts(&self) -> [u32; 2] {
        [self.state.compilations, self.state.observer.calls()]
    }
}
