//! Records into a command encoder of the caller's, who submits it later.

use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, ThreadId};

use super::buffers::Owned;
use super::programs::Bound;
use super::{Work, lock};
use crate::recording::Step;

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
        lock(&loan.programs).iter().for_each(|bound| encode(bound, encoder));
        encoder.on_submitted_work_done(move || drop(loan));
    }
}

fn encode(bound: &Bound, encoder: &mut wgpu::CommandEncoder) {
    let mut bind_groups = bound.bind_groups.iter();
    for steps in bound.program.steps.chunk_by(|a, b| matches!((a, b), (Step::Dispatch(_), Step::Dispatch(_)))) {
        match steps[0] {
            Step::Clear { slot, words } => encoder.clear_buffer(bound.buffer(slot), 0, Some(4 * u64::from(words))),
            Step::Copy { from, to, words } => {
                encoder.copy_buffer_to_buffer(bound.buffer(from), 0, bound.buffer(to), 0, 4 * u64::from(words));
            }
            Step::Dispatch(_) => {
                let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
                for (step, bind_group) in steps.iter().zip(&mut bind_groups) {
                    if let Step::Dispatch(launch) = step {
                        pass.set_pipeline(&launch.pipeline.pipeline);
                        pass.set_bind_group(0, bind_group, &[]);
                        pass.dispatch_workgroups(launch.groups, 1, 1);
                    }
                }
            }
        }
    }
}
