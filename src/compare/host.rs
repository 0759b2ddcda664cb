//! What a comparison needs from its surroundings: a browser, or a native process.

use std::pin::Pin;

use super::Contender;
use super::problem::Problem;
use crate::Result;
use crate::engine::Observation;
use crate::host::{HostSink, HostSource};

pub(crate) type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

/// A NaN that no arithmetic gives. It fills an output before a checked run.
pub(crate) const POISON: u32 = 0x7fc0_dead;

pub(crate) trait Host {
    fn cores(&self) -> usize;

    fn has_javascript(&self) -> bool;

    /// Resolves between samples, to whether the last one was disturbed. Fails to stop the comparison.
    fn pause(&self) -> Pending<'_, bool>;

    /// A copy of `words` in the kind of memory that the library's callers use here.
    fn array(&self, words: &[u32]) -> Result<Box<dyn HostArray>>;

    /// Readies [`Contender::JavaScript`] or [`Contender::CpuAllCores`]. `Unsupported` means that workers did not start.
    fn enter<'a>(&'a self, contender: Contender, problem: &'a Problem) -> Pending<'a, Box<dyn Runner + 'a>>;
}

pub(crate) trait HostArray {
    fn source(&self) -> HostSource<'_>;
    fn sink(&mut self) -> HostSink<'_>;
    fn poison(&mut self);
}

/// A contender that is ready to work on one problem.
pub(crate) trait Runner {
    /// Does the job `times` times over, and resolves when all are done.
    fn run(&mut self, times: u32) -> Pending<'_, ()>;

    /// The same, noting which shaders ran and for how long.
    fn observe(&mut self, times: u32) -> Pending<'_, Observation> {
        let running = self.run(times);
        Box::pin(async { running.await.map(|()| Observation::default()) })
    }

    fn poison(&mut self) -> Pending<'_, ()>;

    /// What the last run left. It ends the runner's use.
    fn output(&mut self) -> Pending<'_, Vec<u32>>;
}

pub(crate) fn ready<'a, T: 'a>(result: Result<T>) -> Pending<'a, T> {
    Box::pin(std::future::ready(result))
}
