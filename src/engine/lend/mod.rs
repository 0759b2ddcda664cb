//! Records into a command encoder of the caller's, who submits it later, or never.

#[cfg(browser)]
mod browser;
#[cfg(not(browser))]
mod native;

use std::sync::Arc;

#[cfg(browser)]
pub(super) use browser::{Loan, is_spared, recall};
#[cfg(not(browser))]
use native::Loan;
use wgpu::BufferUsages;

use super::buffers::{Allocation, GpuArray};
use super::encoder::encode_command;
use super::programs::Bound;
use super::{Work, platform};
use crate::base::HostSource;
use crate::recording::Usage;

/// A uniform of 64 bytes that changes with each frame fills this in 16,384 frames.
const LOG_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub(super) struct Loans {
    /// The innermost comes last.
    open: Vec<(platform::ThreadId, Loan)>,
    /// What recorded writes copy from, with its offset at the first free byte. Nothing tells when an encoder has been
    /// submitted, so no byte is used twice.
    log: Option<Allocation>,
    #[cfg(not(browser))]
    unfinished: native::Unfinished,
}

impl Loans {
    /// Where this thread's calls go, unless that is the engine's own encoder.
    fn current(&mut self) -> Option<&mut Loan> {
        self.open.iter_mut().rfind(|(thread, _)| *thread == platform::thread_id()).map(|(_, loan)| loan)
    }
}

fn encode(encoder: &mut wgpu::CommandEncoder, programs: &[Arc<Bound>]) {
    let mut pass = None;
    for bound in programs {
        (0..bound.program.commands.len())
            .for_each(|index| encode_command(encoder, &mut pass, None, (bound, index), None));
    }
}

impl Work<'_> {
    pub(crate) fn is_lending(&mut self) -> bool {
        self.state.loans.current().is_some()
    }

    /// Returns false, having done nothing, if this thread's calls are for the engine's own encoder.
    pub(super) fn lend(&mut self, programs: &[Arc<Bound>], arguments: &[(GpuArray, Usage)]) -> bool {
        let Some(loan) = self.state.loans.current() else { return false };
        loan.add(programs);
        arguments.iter().for_each(|(array, _)| self.state.pool.write_off(array));
        true
    }

    /// Replaces the array's contents, in its turn among the calls, whichever encoder those go to.
    pub(crate) fn write(&mut self, array: &GpuArray, source: &HostSource<'_>) {
        if !self.is_lending() {
            return self.upload(array, source);
        }
        if self.state.loans.log.as_ref().is_some_and(|log| log.offset + array.bytes > log.buffer.size()) {
            self.retire_log();
        }
        let log = self.state.loans.log.take();
        let log = log.unwrap_or_else(|| self.allocate(array.bytes.max(LOG_BYTES), BufferUsages::empty(), None));
        self.write_buffer(&log.buffer, log.offset, source);
        self.state.loans.log = Some(Allocation { offset: log.offset + array.bytes, ..log.clone() });
        self.lend(&[Bound::copying([log, array.allocation.clone()], array.bytes)], &[]);
        self.note_overwritten(array);
        self.send_unless_batching();
    }

    pub(super) fn retire_log(&mut self) {
        self.state.loans.log.take().into_iter().for_each(|log| self.destroy_once_sent(log.buffer));
    }
}
