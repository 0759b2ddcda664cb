//! Keeps the GPU's clock up.
//!
//! A GPU with little to do slows down, an H100 to a sixth within seconds, and stays slow through some tenths of a second
//! of hard work. A steady time therefore proves nothing. This times one fixed load instead, and repeats it until it is as
//! fast as it has been.

use web_time::Instant;

use super::clock::{Clock, milliseconds_since};
use super::host::{Load, Pending};
use super::problem::Problem;
use super::{Workload, gpu};
use crate::base::{Matrix, Result};
use crate::device::{Device, DeviceArray};
use crate::ops::matmul::MatmulOptions;

/// The load is a batch of products that lasts at least this long, and of the larger side only on a GPU that needs it.
const LOAD_MS: f64 = 10.0;
const SIDES: [usize; 2] = [256, 1024];
const MAX_SMALL_CALLS: u32 = 32;
const MAX_CALLS: u32 = 1024;

/// The first warm-up ends when the load has not got faster for this long.
const PLATEAU_MS: f64 = 600.0;
/// A later one ends within this factor of the best time. If it cannot get there, as on a phone that has got hot, it
/// gives up, and takes what it reached for the best.
const FULL_SPEED: f64 = 1.25;
const PATIENCE_MS: f64 = 2500.0;
/// A finding holds for this long.
const TRUSTED_MS: f64 = 250.0;

pub(super) struct Warmer<L> {
    load: L,
    calls: u32,
    best_ms: Option<f64>,
    last_warm: Option<Instant>,
}

impl Warmer<Products> {
    pub async fn new(device: &Device, clock: &Clock<'_>) -> Result<Self> {
        let (mut load, mut calls) = (Products::new(device, SIDES[0])?, 1);
        // The first of two may compile, or wait for other work.
        while calls < MAX_CALLS
            && (clock.time(&mut load, calls).await? < LOAD_MS || clock.time(&mut load, calls).await? < LOAD_MS)
        {
            calls += calls.div_ceil(2);
            if load.side == SIDES[0] && calls > MAX_SMALL_CALLS {
                (load, calls) = (Products::new(device, SIDES[1])?, 1);
            }
        }
        Ok(Self { load, calls, best_ms: None, last_warm: None })
    }
}

impl<L: Load> Warmer<L> {
    pub async fn warm(&mut self, clock: &Clock<'_>) -> Result<()> {
        clock.pause().await?;
        if self.last_warm.is_some_and(|then| milliseconds_since(then) < TRUSTED_MS) {
            return Ok(());
        }
        let start_ms = clock.active_ms();
        let (mut least_ms, mut gained_at_ms) = (f64::INFINITY, 0.0);
        loop {
            let ms = clock.time(&mut self.load, self.calls).await?;
            let spent_ms = clock.active_ms() - start_ms;
            if ms * FULL_SPEED < least_ms {
                gained_at_ms = spent_ms;
            }
            least_ms = least_ms.min(ms);
            match self.best_ms {
                Some(best_ms) if ms <= FULL_SPEED * best_ms => self.best_ms = Some(best_ms.min(ms)),
                None if spent_ms - gained_at_ms >= PLATEAU_MS => self.best_ms = Some(least_ms),
                _ if spent_ms >= PATIENCE_MS => self.best_ms = Some(least_ms),
                _ => continue,
            }
            self.last_warm = Some(Instant::now());
            return Ok(());
        }
    }
}

pub(super) struct Products {
    device: Device,
    side: usize,
    input: DeviceArray<f32>,
    out: DeviceArray<f32>,
}

impl Products {
    fn new(device: &Device, side: usize) -> Result<Self> {
        // Zeros would draw less power than real work.
        let numbers = Problem::generate(Workload::sort(side * side))?;
        Ok(Self {
            device: device.clone(),
            side,
            input: device.upload(bytemuck::cast_slice(&numbers.inputs[0]))?,
            out: device.zeros(side * side)?,
        })
    }
}

impl Load for Products {
    fn run(&mut self, times: u32) -> Pending<'_, ()> {
        let (device, [input, out]) =
            (&self.device, [&self.input, &self.out].map(|data| Matrix::new(self.side, self.side, data)));
        gpu::watched(async move {
            gpu::in_batches(device, times, &|| device.matmul_into(input, input, out, MatmulOptions::default()))?;
            device.finish().await
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use pollster::block_on;

    use super::*;
    use crate::compare::host::ready;
    use crate::compare::native::Process;

    /// Slow, at a steady time, for a number of runs.
    struct Sleepy {
        slow_runs: u32,
    }

    impl Load for Sleepy {
        fn run(&mut self, _: u32) -> Pending<'_, ()> {
            std::thread::sleep(Duration::from_millis(if self.slow_runs > 0 { 100 } else { 0 }));
            self.slow_runs = self.slow_runs.saturating_sub(1);
            ready(Ok(()))
        }
    }

    fn warmed(best_ms: Option<f64>, slow_runs: u32) -> Warmer<Sleepy> {
        let mut warmer = Warmer { load: Sleepy { slow_runs }, calls: 1, best_ms, last_warm: None };
        block_on(warmer.warm(&Clock::new(&Process))).unwrap();
        warmer
    }

    #[test]
    fn a_steady_but_slow_time_does_not_end_the_warm_up() {
        assert_eq!(warmed(None, 3).load.slow_runs, 0);
        assert_eq!(warmed(Some(50.0), 8).load.slow_runs, 0);
    }

    #[test]
    fn a_gpu_at_full_speed_is_tried_once() {
        assert_eq!(warmed(Some(1e6), 8).load.slow_runs, 7);
    }

    #[test]
    fn a_gpu_that_stays_slow_is_taken_as_it_is() {
        assert!(warmed(Some(1.0), u32::MAX).best_ms >= Some(100.0));
    }
}
