//! The comparison in a native process, with threads for the workers.

use std::num::NonZero;
use std::thread;

use super::host::{Host, HostArray, POISON, Pending, Runner, ready};
use super::problem::{InMemory, Problem};
use super::race::{Effort, Race};
use super::share::{Share, cut, team_size};
use super::{Contender, Report, Sweep, Workload};
use crate::base::{HostSink, HostSource, Result, memory};
use crate::device::DeviceOptions;

/// Times and checks every contender, on a device of its own. The CPU's work blocks the calling thread.
///
/// # Errors
/// If the workload is past a limit, or the device fails. A wrong result is not an error: see [`Timing::correct`](super::Timing::correct).
pub async fn compare(workload: Workload, options: DeviceOptions) -> Result<Report> {
    workload.check()?;
    let mut race = Race::start(&Process, options, Effort::ONE_SIZE).await?;
    Ok(race.compare(&Problem::generate(workload)?, &|_, _, _| {}).await?.0)
}

/// Compares briefly at each power of two up to the size of `largest`, and then closely around the crossovers.
///
/// # Errors
/// As for [`compare`].
pub async fn sweep(largest: Workload, options: DeviceOptions) -> Result<Sweep> {
    Workload { sides: None, ..largest }.check()?;
    Race::start(&Process, options, Effort::SWEEP).await?.sweep(largest, &|_, _, _, _| {}).await
}

pub(super) struct Process;

impl Host for Process {
    fn cores(&self) -> usize {
        thread::available_parallelism().map_or(1, NonZero::get)
    }

    fn has_javascript(&self) -> bool {
        false
    }

    fn pause(&self) -> Pending<'_, bool> {
        ready(Ok(false))
    }

    fn array(&self, words: &[u32]) -> Result<Box<dyn HostArray>> {
        Ok(Box::new(memory::copy(words)?))
    }

    fn enter<'a>(&'a self, _: Contender, problem: &'a Problem) -> Pending<'a, Box<dyn Runner + 'a>> {
        ready(team(problem, team_size(&problem.workload, self.cores())))
    }
}

pub(super) fn team(problem: &Problem, count: usize) -> Result<Box<dyn Runner + '_>> {
    let share = |index| Ok(Share::new(cut(problem, index, count)?, index, count));
    let mut shares: Vec<Share<'_>> = (0..count).map(share).collect::<Result<_>>()?;
    let solve = move |out: &mut [u32]| {
        thread::scope(|scope| {
            let threads: Vec<_> = shares.iter_mut().map(|share| scope.spawn(|| share.run())).collect();
            let mut end = 0;
            for thread in threads {
                let piece = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
                out[end..][..piece.len()].copy_from_slice(piece);
                end += piece.len();
            }
            Ok(())
        })
    };
    Ok(Box::new(InMemory { solve, out: problem.poisoned_output()? }))
}

impl HostArray for Vec<u32> {
    fn source(&self) -> HostSource<'_> {
        HostSource::Slice(self)
    }

    fn sink(&mut self) -> HostSink<'_> {
        HostSink::Slice(self)
    }

    fn poison(&mut self) {
        self.fill(POISON);
    }
}
