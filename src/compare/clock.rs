//! Times work by a clock that may be coarse, in a tab that may be hidden.

use std::cell::Cell;

use web_time::Instant;

use super::host::{Host, Load, Pending};

pub(super) struct Clock<'a> {
    host: &'a dyn Host,
    start: Instant,
    paused_ms: Cell<f64>,
}

impl<'a> Clock<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, start: Instant::now(), paused_ms: Cell::new(0.0) }
    }

    /// Since the start, less the time for which the tab was hidden.
    pub fn active_ms(&self) -> f64 {
        milliseconds_since(self.start) - self.paused_ms.get()
    }

    /// As [`Host::pause`]. This and the next are boxed, so that the wasm holds one copy of each.
    pub fn pause(&self) -> Pending<'_, bool> {
        Box::pin(async {
            let start = Instant::now();
            let is_disturbed = self.host.pause().await?;
            if is_disturbed {
                self.paused_ms.update(|ms| ms + milliseconds_since(start));
            }
            Ok(is_disturbed)
        })
    }

    /// The time of `times` runs. It is taken again if the tab was hidden meanwhile.
    pub fn time<'b>(&'b self, load: &'b mut dyn Load, times: u32) -> Pending<'b, f64> {
        Box::pin(async move {
            self.pause().await?;
            loop {
                let start = Instant::now();
                load.run(times).await?;
                let elapsed = milliseconds_since(start) - load.untimed_ms();
                if !self.pause().await? {
                    return Ok(elapsed);
                }
            }
        })
    }
}

/// The least step of this machine's clock.
pub(super) fn tick_ms() -> f64 {
    let next_tick = |_| {
        let start = Instant::now();
        // Bounded, because a test's fake clock may never tick.
        (0..10_000_000).map(|_| milliseconds_since(start)).find(|&elapsed| elapsed > 0.0).unwrap_or(0.0)
    };
    (0..3).map(next_tick).fold(f64::INFINITY, f64::min)
}

pub(crate) fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}
