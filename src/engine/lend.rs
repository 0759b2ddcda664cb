//! Records into a command encoder of the caller's, who submits it later.

use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, ThreadId};

use super::Work;
use super::buffers::Owned;
use super::encoder::encode_command;
use super::programs::Bound;
use crate::base::lock;

/// What one call has recorded. It keeps, until that work has run, whatever the engine would have destroyed meanwhile.
#[derive(Default)]
pub(crate) struct Loan {
    programs: Mutex<Vec<Arc<Bound>>>,
    spared: Mutex<Vec<Arc<Owned>>>,
}

#[derive(Default)]
pub(super) struct Loans {
    recording: Vec<(ThreadId, Arc<Loan>)>,
    unfinished: Vec<Weak<Loan>>,
}

impl Loans {
    /// Returns false if this thread's calls are for the engine's own encoder.
    pub(super) fn capture(&self, bound: &Arc<Bound>) -> bool {
        let loan = self.recording.iter().find(|(thread, _)| *thread == thread::current().id());
        loan.inspect(|(_, loan)| lock(&loan.programs).push(Arc::clone(bound))).is_some()
    }

    pub(super) fn spare(&mut self, buffer: &Arc<Owned>) {
        for loan in self.unfinished.iter().filter_map(Weak::upgrade) {
            lock(&loan.spared).push(Arc::clone(buffer));
        }
    }
}

impl Work<'_> {
    pub(crate) fn begin_loan(&mut self) -> Arc<Loan> {
        let (loans, loan) = (&mut self.state.loans, Arc::<Loan>::default());
        loans.unfinished.retain(|loan| loan.strong_count() > 0);
        loans.unfinished.push(Arc::downgrade(&loan));
        loans.recording.push((thread::current().id(), Arc::clone(&loan)));
        loan
    }

    pub(crate) fn end_loan(&mut self, loan: Arc<Loan>, encoder: &mut wgpu::CommandEncoder) {
        self.state.loans.recording.retain(|(_, other)| !Arc::ptr_eq(other, &loan));
        let mut pass = None;
        for bound in lock(&loan.programs).iter() {
            (0..bound.program.commands.len())
                .for_each(|index| encode_command(encoder, &mut pass, None, (bound, index), None));
        }
        drop(pass);
        encoder.on_submitted_work_done(move || drop(loan));
    }
}
