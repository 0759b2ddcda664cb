use std::sync::{Arc, Mutex, MutexGuard};

use crate::base::{Error, Result, lock};
use crate::device::RawArray;
use crate::engine::SUBMISSION_MICROSECONDS;

/// What a kernel shares with those that read it, and with its own runs that are under way.
#[derive(Clone, Default)]
pub(crate) struct Output(Arc<Mutex<Shared>>);

#[derive(Default)]
pub(super) struct Shared {
    pub array: Option<RawArray>,
    pub is_destroyed: bool,
    pub has_failed: bool,
    /// Counts the changes that may have changed the kernel's speed.
    edition: u64,
    microseconds: Option<u64>,
}

/// A shader's speed may change with its data, so even the quickest launches are only so many to a submission.
const MAX_LAUNCHES_A_SUBMISSION: u64 = 64;

impl Output {
    pub(super) fn lock(&self) -> MutexGuard<'_, Shared> {
        lock(&self.0)
    }

    pub(crate) fn latest(&self, name: &str) -> Result<RawArray> {
        self.check_alive(name)?;
        self.lock().array.clone().ok_or_else(|| Error::invalid(name, "without an output", "a kernel that has executed"))
    }

    pub(super) fn check_alive(&self, name: &str) -> Result<()> {
        if self.lock().is_destroyed { Err(Error::destroyed(name)) } else { Ok(()) }
    }

    /// How long one launch may take. Until that is measured, it has a submission to itself.
    pub(super) fn microseconds(&self) -> u64 {
        self.lock()
            .microseconds
            .unwrap_or(SUBMISSION_MICROSECONDS)
            .max(SUBMISSION_MICROSECONDS / MAX_LAUNCHES_A_SUBMISSION)
    }

    /// Gives a function that notes a launch's milliseconds, unless the kernel has changed by then.
    pub(crate) fn timekeeper(&self) -> impl FnOnce(f64) + use<> {
        let (output, edition) = (self.clone(), self.lock().edition);
        move |milliseconds| {
            let mut shared = output.lock();
            if shared.edition == edition {
                shared.microseconds = Some((1e3 * milliseconds) as u64);
            }
        }
    }

    pub(super) fn forget_speed(&self) {
        let mut shared = self.lock();
        (shared.edition, shared.microseconds) = (shared.edition + 1, None);
    }
}
