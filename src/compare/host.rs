//! What a comparison needs from its surroundings: a browser, or a native process.

use std::pin::Pin;

use super::gpu::Step;
use super::problem::Problem;
use super::{Contender, Workload};
use crate::base::{HostSink, HostSource, Result};
use crate::engine::{Observation, within_deadline};

pub(crate) type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

/// A NaN that no arithmetic gives. It fills an output before a checked run.
pub(crate) const POISON: u32 = 0x7fc0_dead;

pub(crate) trait Host {
    fn cores(&self) -> usize;

    fn has_javascript(&self) -> bool;

    /// The most bytes that a sweep may take.
    fn memory_budget(&self) -> f64 {
        f64::INFINITY
    }

    /// Resolves between samples, to whether the last one was disturbed. Fails to stop the comparison.
    fn pause(&self) -> Pending<'_, bool>;

    /// Says who is about to run, or with no contender that the GPU is about to be opened. Whoever watches this thread
    /// can then start over without a step that hangs it, and that step fails here, as `Unsupported`.
    fn announce(&self, _: Option<Contender>, _size: usize) -> Result<()> {
        Ok(())
    }

    /// A copy of `words` in the kind of memory that the library's callers use here.
    fn array(&self, words: &[u32]) -> Result<Box<dyn HostArray>>;

    /// Readies [`Contender::JavaScript`] or [`Contender::CpuAllCores`]. `Unsupported` means that a worker failed. There is
    /// one team, so entering it ends the use of its last runner.
    fn enter<'a>(&'a self, contender: Contender, problem: &'a Problem) -> Pending<'a, Box<dyn Runner + 'a>>;

    /// Ends the workers of a team that has failed, one of which may still be taking a core.
    fn dismiss_team(&self) {}

    /// The problem that is raced next.
    fn pose(&self, workload: Workload) -> Result<Problem> {
        Problem::generate(workload)
    }

    /// A custom job's workload, with its elements counted. It fails at a size that the job does not take.
    fn sketch(&self, workload: Workload) -> Result<Workload> {
        Ok(workload)
    }

    /// Readies any step of a job that only the host can run.
    fn outsider<'a>(&'a self, _: Step, _: &'a Problem) -> Option<Pending<'a, Box<dyn Runner + 'a>>> {
        None
    }
}

pub(crate) trait HostArray {
    fn source(&self) -> HostSource<'_>;
    fn sink(&mut self) -> HostSink<'_>;
    fn poison(&mut self);
}

/// Something that can be timed.
pub(crate) trait Load {
    /// Does the job `times` times over, and resolves when all are done.
    fn run(&mut self, times: u32) -> Pending<'_, ()>;

    /// How much of the last call went on other things than the job.
    fn untimed_ms(&self) -> f64 {
        0.0
    }
}

/// A contender that is ready to work on one problem. Its output starts poisoned.
pub(crate) trait Runner: Load {
    /// Runs, noting which shaders ran and for how long.
    fn observe(&mut self, times: u32) -> Pending<'_, Observation> {
        let running = self.run(times);
        Box::pin(async { running.await.map(|()| Observation::default()) })
    }

    fn poison(&mut self) -> Pending<'_, ()>;

    /// A copy of what the last run left.
    fn output(&mut self) -> Pending<'_, Vec<u32>>;
}

/// Fails, as `Unsupported`, if `who` keeps the work waiting too long.
pub(crate) fn watched<'a, T: 'a>(who: &'static str, work: Pending<'a, T>) -> Pending<'a, T> {
    Box::pin(within_deadline(who, work))
}

pub(crate) fn ready<'a, T: 'a>(result: Result<T>) -> Pending<'a, T> {
    Box::pin(std::future::ready(result))
}
