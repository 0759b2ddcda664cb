//! How much work one submission may hold. A submission of about two seconds trips the system's watchdog.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use web_time::Instant;

use super::Engine;
use crate::base::lock;

/// Leaves room for a cost that is several times off, and for a GPU that slows as it heats.
pub(crate) const SUBMISSION_MICROSECONDS: u64 = 200_000;
/// Multiply-adds a microsecond, until measured: a weak phone, and a software adapter.
const ASSUMED_SPEED: u64 = 10_000;
const ASSUMED_SOFTWARE_SPEED: u64 = 250;

#[derive(Clone)]
pub(super) struct Pace(Arc<Meter>);

struct Meter {
    budget: AtomicU64,
    stretch: Mutex<Stretch>,
}

/// The timed submissions since the last moment at which none was running.
#[derive(Default)]
struct Stretch {
    start: Option<Instant>,
    running: u32,
    finished_cost: u64,
}

impl Pace {
    pub(super) fn new(software: bool) -> Self {
        let speed = if software { ASSUMED_SOFTWARE_SPEED } else { ASSUMED_SPEED };
        Self::starting_at(speed * SUBMISSION_MICROSECONDS)
    }

    fn starting_at(budget: u64) -> Self {
        Self(Arc::new(Meter { budget: AtomicU64::new(budget), stretch: Mutex::default() }))
    }

    /// One that starts as this is, and is measured apart.
    #[cfg(library_js)]
    pub(super) fn branch(&self) -> Self {
        Self::starting_at(self.budget())
    }

    #[cfg(library_js)]
    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn budget(&self) -> u64 {
        self.0.budget.load(Relaxed)
    }

    /// Times a submission that came near the budget. The time also holds compilation and whatever was queued before,
    /// so the speed is never overstated, and the best seen is kept.
    pub(super) fn observe(&self, cost: u64, engine: &Engine) {
        if cost < self.budget() / 4 {
            return;
        }
        let meter = Arc::clone(&self.0);
        {
            let mut stretch = lock(&meter.stretch);
            stretch.start.get_or_insert_with(Instant::now);
            stretch.running += 1;
        }
        engine.queue.on_submitted_work_done(move || meter.finished(cost));
        engine.waiter.watch();
    }
}

impl Meter {
    fn finished(&self, cost: u64) {
        let mut stretch = lock(&self.stretch);
        stretch.finished_cost += cost;
        stretch.running -= 1;
        // Browsers' clocks can be a millisecond coarse.
        let microseconds = stretch.start.map_or(0, |start| start.elapsed().as_micros() as u64) + 1000;
        self.budget.fetch_max((stretch.finished_cost / microseconds).saturating_mul(SUBMISSION_MICROSECONDS), Relaxed);
        if stretch.running == 0 {
            *stretch = Stretch::default();
        }
    }
}
