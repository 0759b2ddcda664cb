//! A run: calls and read-backs that share one submission and one wait. Custom kernels and task graphs are made of these.

use web_time::Instant;

use crate::engine::{Blame, CustomPipeline, Download, PendingObservation, Verdict};
use crate::host::HostSink;
use crate::raw_array::{RawArray, Reading};
use crate::runtime::Outcome;
use crate::{Device, Error, Result};

/// A run that is on the queue.
pub(crate) struct Run {
    ended: Instant,
    verdicts: Vec<Verdict>,
    observation: PendingObservation,
    /// Something to wait for, where nothing else is read back.
    fence: Option<Download>,
}

impl Device {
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

    pub(crate) fn flush(&self) {
        if let Some(engine) = self.engine() {
            engine.work().submit();
        }
    }

    pub(crate) fn end_run(
        &self,
        is_timed: bool,
        written: &[RawArray],
        wanted: &[RawArray],
    ) -> Result<(Run, Vec<Reading>)> {
        let mut run = Run {
            ended: Instant::now(),
            verdicts: Vec::new(),
            observation: PendingObservation::default(),
            fence: None,
        };
        let read = || wanted.iter().map(|array| array.read(Blame::Own)).collect::<Vec<_>>();
        let readings = if let Some(engine) = self.engine().filter(|_| self.check_open().is_ok()) {
            let written: Vec<_> = written.iter().filter_map(|array| array.on_gpu(self, "").ok()).collect();
            engine.work().begin_gathering();
            let readings = read();
            let mut work = engine.work();
            run.verdicts = work.verdicts(&written);
            if is_timed {
                run.observation = work.end_observing();
            }
            run.fence = wanted.is_empty().then(|| work.fence());
            work.end_gathering();
            work.end_batch();
            readings
        } else {
            read()
        };
        self.check_open()?;
        Ok((run, readings.into_iter().collect::<Result<_>>()?))
    }

    pub(crate) fn launch(&self, pipeline: &mut CustomPipeline, arrays: &[RawArray], groups: [u32; 3]) -> Result<()> {
        let engine = self.engine().ok_or_else(|| Error::unsupported("a compute shader needs WebGPU"))?;
        let mut on_gpu = Vec::new();
        for array in arrays {
            on_gpu.push((array.on_gpu(self, "an array")?, array.len()));
        }
        engine.work().launch_custom(pipeline, &on_gpu, groups);
        Ok(())
    }

    pub(crate) fn copy(&self, from: &RawArray, to: &RawArray) -> Result<()> {
        let engine = self.engine().ok_or_else(|| Error::unsupported("a compute shader needs WebGPU"))?;
        let arrays = (from.on_gpu(self, "the last output")?, to.on_gpu(self, "the output")?);
        engine.work().copy_array(&arrays.0, &arrays.1, from.len());
        Ok(())
    }

    /// How many pipelines were ever compiled, and how many calls the timed run has made.
    pub(crate) fn counts(&self) -> [u32; 2] {
        self.engine().map_or([0; 2], |engine| engine.work().counts())
    }
}

impl Run {
    /// `store` puts the readings where they are wanted.
    pub(crate) async fn outcome(self, device: &Device, store: impl Future<Output = Result<()>>) -> Result<Outcome> {
        let milliseconds = || self.ended.elapsed().as_secs_f64() * 1e3;
        let mut failure = None;
        for verdict in self.verdicts {
            // A verdict is dropped only when the device ends, which the reads below report.
            failure = failure.or(verdict.await.ok().and_then(Result::err));
        }
        let accepted_ms = milliseconds();
        // Even after a failure, as only a read can tell that its cause was a lost device.
        let call_ms = self.observation.resolve().await?.call_ms;
        if let Some(fence) = self.fence {
            fence.store_in(&mut HostSink::Slice(&mut [])).await?;
        }
        let arrived_ms = milliseconds();
        store.await?;
        device.check_open().and(failure.map_or(Ok(()), Err))?;
        Ok(Outcome { accepted_ms, stored_ms: milliseconds() - arrived_ms, call_ms })
    }
}
