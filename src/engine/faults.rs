//! WebGPU reports a failure some time after the call, and carries on with zeros. This follows each failure from the work
//! that met it to every array that it spoilt, so that reading one rejects.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use futures_channel::oneshot;
use wgpu::ErrorFilter;

use super::Work;
use super::platform::{self, Boxed};
use super::proof::Proof;
use crate::base::{Error, Result, lock};

struct Failure {
    error: Mutex<Error>,
    is_reported: AtomicBool,
    /// That of a trial, which is no failure of the caller's. Each call that depends on it gets one of its own.
    is_trial: AtomicBool,
}

/// Whether an array's contents can be trusted, once all earlier events have settled.
#[derive(Clone, Default)]
pub(super) struct Health(Arc<Mutex<Spoilage>>);

#[derive(Default)]
struct Spoilage {
    /// The buffer was never allocated, or the kernel failed its trial.
    for_good: Option<Arc<Failure>>,
    /// Until it is next overwritten.
    contents: Option<Arc<Failure>>,
    /// The health of work in the caller's encoders that the contents came from, which may yet turn out spoilt.
    #[cfg(library_js)]
    suspect: Option<Health>,
    /// This is such a health, and its outcome is not known.
    #[cfg(library_js)]
    is_open: bool,
}

impl Health {
    fn failure(&self) -> Option<Arc<Failure>> {
        let spoilage = lock(&self.0);
        let failure = spoilage.for_good.clone().or_else(|| spoilage.contents.clone());
        #[cfg(library_js)]
        let failure = failure.or_else(|| spoilage.suspect.as_ref()?.failure());
        failure
    }
}

#[cfg(library_js)]
impl Health {
    pub(super) fn set_open(&self, is_open: bool) {
        lock(&self.0).is_open = is_open;
    }

    fn open_suspect(&self) -> Option<Self> {
        let spoilage = lock(&self.0);
        if spoilage.is_open { Some(self.clone()) } else { spoilage.suspect.as_ref()?.open_suspect() }
    }
}

/// The calls that found a fault, each by a health that it has among its `reads`.
#[cfg(library_js)]
pub(super) type Findings = Boxed<Vec<(Health, Error)>>;

/// What the calls inside an error scope were doing.
#[derive(Clone)]
pub(super) enum Doing {
    Allocating { bytes: u64, array: Option<Health> },
    Compiling,
    Running,
}

/// Which failures a read rejects with.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blame {
    /// Those that spoilt the data.
    Own,
    /// Also any other that no call has reported.
    Any,
}

/// What went into one submission, in order.
#[derive(Default)]
pub(super) struct Events {
    /// What the browser threw, which comes before anything that it reports.
    exceptions: Vec<(Doing, Error)>,
    scopes: Vec<(Doing, Boxed<Option<wgpu::Error>>)>,
    flows: Vec<Flow>,
}

/// What had to be made for some work, and so may turn out to have failed.
pub(super) enum Made {
    Nothing,
    Bindings,
    More,
}

enum Flow {
    Trial {
        proof: Arc<Proof>,
        outcome: oneshot::Receiver<Result<()>>,
    },
    #[cfg(library_js)]
    Findings(Findings),
    Compute {
        reads: Vec<Health>,
        writes: Vec<Health>,
    },
    Verdict {
        on: Option<Health>,
        blame: Blame,
        answer: oneshot::Sender<Result<()>>,
    },
}

impl Events {
    pub(super) fn made(&self) -> Made {
        match self.scopes.iter().all(|(doing, _)| matches!(doing, Doing::Running)) && self.exceptions.is_empty() {
            true if self.scopes.is_empty() => Made::Nothing,
            true => Made::Bindings,
            false => Made::More,
        }
    }

    pub(super) fn has_flows(&self) -> bool {
        !self.flows.is_empty()
    }

    pub(super) fn append(&mut self, later: Self) {
        self.exceptions.extend(later.exceptions);
        self.scopes.extend(later.scopes);
        self.flows.extend(later.flows);
    }

    /// `writes` are overwritten whole, unless they are among `reads` too.
    pub(super) fn compute(&mut self, reads: Vec<Health>, writes: Vec<Health>) {
        self.flows.push(Flow::Compute { reads, writes });
    }

    /// Later events wait for the outcome.
    pub(super) fn trial(&mut self, proof: Arc<Proof>, outcome: oneshot::Receiver<Result<()>>) {
        self.flows.push(Flow::Trial { proof, outcome });
    }

    /// Later events wait for these too.
    #[cfg(library_js)]
    pub(super) fn findings(&mut self, findings: Findings) {
        self.flows.push(Flow::Findings(findings));
    }

    pub(super) fn verdict(&mut self, on: Option<Health>, blame: Blame) -> oneshot::Receiver<Result<()>> {
        let (answer, verdict) = oneshot::channel();
        self.flows.push(Flow::Verdict { on, blame, answer });
        verdict
    }
}

#[derive(Default)]
pub(super) struct Faults(Arc<Mutex<Ledger>>);

#[derive(Default)]
struct Ledger {
    waiting: VecDeque<Events>,
    is_settling: bool,
    unreported: Vec<Arc<Failure>>,
    has_new_failure: bool,
    /// A failed buffer or pipeline makes every use of it invalid. Those uses get its error, not a validation error.
    root_cause: Option<Error>,
}

/// More than this, and later failures are reported only by reading what they spoilt.
const MAX_UNREPORTED: usize = 64;

impl Faults {
    pub(super) fn take_new_failure(&self) -> bool {
        std::mem::take(&mut lock(&self.0).has_new_failure)
    }

    pub(super) fn settle(&self, events: Events) {
        if events.exceptions.is_empty() && events.scopes.is_empty() && events.flows.is_empty() {
            return;
        }
        let mut ledger = lock(&self.0);
        ledger.waiting.push_back(events);
        if !std::mem::replace(&mut ledger.is_settling, true) {
            drop(ledger);
            platform::settle(settle_in_order(Arc::clone(&self.0)));
        }
    }
}

async fn settle_in_order(ledger: Arc<Mutex<Ledger>>) {
    loop {
        let Some(events) = lock(&ledger).next() else { return };
        let mut failure = None;
        let mut fail = |doing: Doing, error: &dyn Fn(&Ledger) -> Error| {
            let ledger = &mut *lock(&ledger);
            let failure = failure.get_or_insert_with(|| ledger.record(error(ledger)));
            if let Doing::Allocating { array: Some(array), .. } = doing {
                lock(&array.0).for_good = Some(Arc::clone(failure));
            }
        };
        for (doing, error) in events.exceptions {
            fail(doing, &|_| error.clone());
        }
        for (doing, scope) in events.scopes {
            let Some(error) = scope.await else { continue };
            fail(doing.clone(), &|ledger| ledger.explain(&doing, &error));
        }
        for flow in events.flows {
            match flow {
                Flow::Trial { proof, outcome } => {
                    if failure.is_none() {
                        let outcome = outcome.await.unwrap_or_else(|_| Err(super::download::unreadable()));
                        failure = outcome.err().map(|error| lock(&ledger).record(error));
                    }
                    if let Some(failure) = &failure {
                        failure.is_reported.store(true, Relaxed);
                        failure.is_trial.store(true, Relaxed);
                    }
                    proof.conclude(failure.as_ref().map(|failure| lock(&failure.error).clone()));
                    lock(&proof.health.0).for_good.clone_from(&failure);
                }
                #[cfg(library_js)]
                Flow::Findings(findings) => {
                    for (call, error) in findings.await {
                        lock(&call.0).for_good = Some(lock(&ledger).await_report(error));
                    }
                }
                Flow::Compute { reads, writes } => {
                    let unallocated = || writes.iter().find_map(|array| lock(&array.0).for_good.clone());
                    let mut failure =
                        cause(reads.iter().find_map(Health::failure).or_else(unallocated), failure.as_ref());
                    if let Some(trial) = failure.take_if(|failure| failure.is_trial.load(Relaxed)) {
                        failure = Some(lock(&ledger).await_report(lock(&trial.error).clone()));
                    }
                    writes.iter().for_each(|array| lock(&array.0).contents.clone_from(&failure));
                    #[cfg(library_js)]
                    {
                        let suspect = reads.iter().find_map(Health::open_suspect);
                        writes.iter().for_each(|array| lock(&array.0).suspect.clone_from(&suspect));
                    }
                }
                Flow::Verdict { on, blame, answer } => {
                    let failure = cause(on.as_ref().and_then(Health::failure), failure.as_ref());
                    let verdict = lock(&ledger).report(failure, blame);
                    _ = answer.send(verdict);
                }
            }
        }
    }
}

impl Ledger {
    fn next(&mut self) -> Option<Events> {
        let events = self.waiting.pop_front();
        self.is_settling = events.is_some();
        if events.is_none() {
            self.root_cause = None;
        }
        events
    }

    fn explain(&self, doing: &Doing, error: &wgpu::Error) -> Error {
        let message = error.to_string();
        match (doing, error) {
            (Doing::Allocating { bytes, .. }, wgpu::Error::OutOfMemory { .. }) => Error::OutOfMemory { bytes: *bytes },
            (Doing::Compiling, _) => Error::Compile { message },
            _ => self.root_cause.clone().unwrap_or(Error::Internal { message }),
        }
    }

    fn record(&mut self, error: Error) -> Arc<Failure> {
        if matches!(error, Error::OutOfMemory { .. } | Error::Compile { .. }) {
            self.root_cause = Some(error.clone());
        }
        self.has_new_failure = true;
        self.await_report(error)
    }

    fn await_report(&mut self, error: Error) -> Arc<Failure> {
        let (is_reported, is_trial) = Default::default();
        let failure = Arc::new(Failure { error: Mutex::new(error), is_reported, is_trial });
        self.unreported.retain(|failure| !failure.is_reported.load(Relaxed));
        if self.unreported.len() < MAX_UNREPORTED {
            self.unreported.push(Arc::clone(&failure));
        }
        failure
    }

    fn report(&mut self, mut failure: Option<Arc<Failure>>, blame: Blame) -> Result<()> {
        if blame == Blame::Any {
            let unreported = self.unreported.drain(..).find(|failure| !failure.is_reported.load(Relaxed));
            failure = failure.or(unreported);
        }
        failure.map_or(Ok(()), |failure| {
            failure.is_reported.store(true, Relaxed);
            Err(lock(&failure.error).clone())
        })
    }
}

/// Work on a spoilt array may fail in turn. That failure then takes the first one's error.
fn cause(inherited: Option<Arc<Failure>>, own: Option<&Arc<Failure>>) -> Option<Arc<Failure>> {
    if let (Some(inherited), Some(own)) = (&inherited, own) {
        let error = lock(&inherited.error).clone();
        *lock(&own.error) = error;
        inherited.is_reported.store(true, Relaxed);
        own.is_reported.store(false, Relaxed);
    }
    own.cloned().or(inherited)
}

impl Work<'_> {
    /// Runs `calls` in the error scopes that suit them. Their failure fails the submission that they are part of.
    pub(super) fn guarded<R>(&mut self, doing: Doing, calls: impl FnOnce(&wgpu::Device) -> R) -> R {
        self.collect_exception(&Doing::Running);
        let device = &self.engine.device;
        let validation = device.push_error_scope(ErrorFilter::Validation);
        let other = match doing {
            Doing::Allocating { .. } => Some(device.push_error_scope(ErrorFilter::OutOfMemory)),
            Doing::Compiling => Some(device.push_error_scope(ErrorFilter::Internal)),
            Doing::Running => None,
        };
        let result = calls(device);
        for scope in other.into_iter().chain([validation]) {
            self.state.unsent.events.scopes.push((doing.clone(), Box::pin(scope.pop())));
        }
        self.collect_exception(&doing);
        result
    }

    /// An exception fails its submission, just as an error that is reported late does.
    pub(super) fn collect_exception(&mut self, doing: &Doing) {
        self.state.unsent.events.exceptions.extend(platform::take_exception().map(|error| (doing.clone(), error)));
    }
}
