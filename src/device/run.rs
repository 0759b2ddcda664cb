//! A run: calls and short read-backs that share one submission and one wait. Custom kernels and task graphs are made of these.

use std::iter::zip;

use web_time::Instant;

use super::{Device, RawArray, RawHost};
use crate::base::{Batch, HostSink, Result};
use crate::engine::{Blame, Boxed, CHUNK_BYTES, PendingObservation};

/// An array to bring to its host: whole, or else only the matrices given.
pub(crate) type Wanted = (RawArray, RawHost, Vec<Batch<()>>);

pub(crate) struct RunTimes {
    /// From the run's end until the driver had accepted its work, and so compiled its shaders.
    pub accepted_ms: f64,
    /// How long the results took to store, once the run was known to be done.
    pub stored_ms: f64,
    /// The GPU's time for each call of a timed run, where it has timestamps.
    pub call_ms: Option<Vec<f64>>,
}

impl Device {
    /// It must be ended, even after a failure.
    pub(crate) fn begin_run(&self, is_timed: bool) -> Result<()> {
        self.check_open()?;
        if let Some(mut work) = self.engine().map(|engine| engine.work()) {
            work.begin_batch();
            if is_timed {
                work.begin_observing();
            }
        }
        Ok(())
    }

    /// Submits the rest of the run, and brings `wanted` to the host. Fails if anything spoilt those or `written`.
    pub(crate) fn end_run(&self, is_timed: bool, written: &[RawArray], wanted: Vec<Wanted>) -> Boxed<Result<RunTimes>> {
        let (device, ended) = (self.clone(), Instant::now());
        let (mut verdicts, mut observation, mut fence) = (Vec::new(), PendingObservation::default(), None);
        let engine = self.engine().filter(|_| self.check_open().is_ok());
        engine.inspect(|engine| engine.work().begin_gathering());
        let is_short = |array: &RawArray| array.shape().bytes() <= CHUNK_BYTES;
        let long = wanted.iter().filter(|(array, ..)| !is_short(array));
        let gathered: Vec<_> =
            wanted.iter().map(|(array, ..)| is_short(array).then(|| array.read(Blame::Own))).collect();
        if let Some(engine) = engine {
            let written: Vec<_> = written.iter().filter_map(|array| array.on_gpu(self, "").ok()).collect();
            let mut work = engine.work();
            work.prepare_downloads(long.map(|(array, ..)| array.shape().bytes()));
            verdicts = work.verdicts(&written);
            if is_timed {
                observation = work.end_observing();
            }
            // Something to wait for, where nothing else is read back. What the caller has yet to submit is not waited for.
            fence = (wanted.is_empty() && !work.is_lending()).then(|| work.fence());
            work.end_gathering();
            work.end_batch();
        }
        // Chunks in one submission would arrive all at once, and storing them could not overlap fetching them.
        let readings: Vec<_> = zip(wanted, gathered)
            .map(|((array, host, rows), reading)| (reading.unwrap_or_else(|| array.read(Blame::Own)), host, rows))
            .collect();
        Box::pin(async move {
            let milliseconds = || ended.elapsed().as_secs_f64() * 1e3;
            let mut failure = None;
            for verdict in verdicts {
                // A verdict is dropped only when the device ends, which the reads below report.
                failure = failure.or(verdict.await.ok().and_then(Result::err));
            }
            let accepted_ms = milliseconds();
            // Even after a failure, as only a read can tell that its cause was a lost device.
            let call_ms = observation.resolve().await?.call_ms;
            if let Some(fence) = fence {
                fence.store_in(&mut HostSink::Slice(&mut []), None).await?;
            }
            let arrived_ms = milliseconds();
            for (reading, host, rows) in readings {
                match failure {
                    None => host.receive(reading?, &rows).await?,
                    // The host's arrays stay as they were.
                    Some(_) => reading?.visit(|_, _| Ok(())).await?,
                }
            }
            device.check_open().and(failure.map_or(Ok(()), Err))?;
            Ok(RunTimes { accepted_ms, stored_ms: milliseconds() - arrived_ms, call_ms })
        })
    }

    /// How many pipelines were ever compiled, and how many calls the timed run has made.
    pub(crate) fn counts(&self) -> [u32; 2] {
        self.engine().map_or([0; 2], |engine| engine.work().counts())
    }
}
