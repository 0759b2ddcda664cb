//! wgpu tells when the caller's encoder has run, so a loan keeps until then whatever the engine would have destroyed.

use std::sync::{Arc, Mutex, Weak};

use super::{Loans, encode};
use crate::base::lock;
use crate::engine::buffers::Owned;
use crate::engine::programs::Bound;
use crate::engine::{Work, platform};

type Spared = Mutex<Vec<Arc<Owned>>>;

/// The encoder is out of reach while the calls are made, so it gets them at the end.
#[derive(Default)]
pub(in crate::engine) struct Loan {
    programs: Vec<Arc<Bound>>,
    spared: Arc<Spared>,
}

pub(super) type Unfinished = Vec<Weak<Spared>>;

impl Loan {
    pub(in crate::engine) fn add(&mut self, programs: &[Arc<Bound>]) {
        self.programs.extend_from_slice(programs);
    }
}

impl Loans {
    pub(in crate::engine) fn spare(&mut self, buffer: &Arc<Owned>) {
        for spared in self.unfinished.iter().filter_map(Weak::upgrade) {
            lock(&spared).push(Arc::clone(buffer));
        }
    }
}

impl Work<'_> {
    pub(crate) fn begin_loan(&mut self) {
        let (loans, loan) = (&mut self.state.loans, Loan::default());
        loans.unfinished.retain(|spared| spared.strong_count() > 0);
        loans.unfinished.push(Arc::downgrade(&loan.spared));
        loans.open.push((platform::thread_id(), loan));
    }

    pub(crate) fn end_loan(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let open = &mut self.state.loans.open;
        let Some(own) = open.iter().rposition(|(thread, _)| *thread == platform::thread_id()) else { return };
        let (_, loan) = open.remove(own);
        encode(encoder, &loan.programs);
        encoder.on_submitted_work_done(move || drop(loan));
    }
}
