use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

/// What a kernel shares with those that read it, and with its own runs that are under way.
#[derive(Clone)]
pub(crate) struct Output<A>(Arc<Mutex<Shared<A>>>);

pub(super) struct Shared<A> {
    pub array: Option<A>,
    pub is_destroyed: bool,
    pub has_failed: bool,
    /// Counts the changes that may have changed the kernel's speed.
    pub edition: u64,
    pub iterations_a_submission: u32,
}

impl<A: Clone> Output<A> {
    pub(super) fn new() -> Self {
        let shared =
            Shared { array: None, is_destroyed: false, has_failed: false, edition: 0, iterations_a_submission: 1 };
        Self(Arc::new(Mutex::new(shared)))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Shared<A>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn latest(&self, name: &str) -> Result<A> {
        self.check_alive(name)?;
        self.lock().array.clone().ok_or_else(|| Error::invalid(name, "without an output", "a kernel that has executed"))
    }

    pub(super) fn check_alive(&self, name: &str) -> Result<()> {
        if self.lock().is_destroyed { Err(Error::destroyed(name)) } else { Ok(()) }
    }

    pub(super) fn forget_speed(&self) {
        let mut shared = self.lock();
        (shared.edition, shared.iterations_a_submission) = (shared.edition + 1, 1);
    }
}
