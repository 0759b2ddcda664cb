//! Races the CPU against the GPU, checks every result, and finds the size from which the GPU wins.
//!
//! ```
//! use gpu_crossover::DeviceOptions;
//! use gpu_crossover::compare::{Workload, compare};
//!
//! let report = pollster::block_on(compare(Workload::sort(1000), DeviceOptions::default()))?;
//! for timing in &report.results {
//!     println!("{}: {:.3} ms", timing.contender.id(), timing.median_ms);
//!     assert!(timing.correct);
//! }
//! # Ok::<(), gpu_crossover::Error>(())
//! ```

pub(crate) mod clock;
mod contender;
mod crossover;
mod forecast;
pub(crate) mod gpu;
mod heat;
pub(crate) mod host;
pub(crate) mod jobs;
#[cfg(not(browser))]
mod native;
pub(crate) mod problem;
pub(crate) mod race;
mod reach;
pub(crate) mod report;
mod sampling;
pub(crate) mod share;
mod sweeping;
#[cfg(test)]
mod tests;
mod track;
mod trend;
#[cfg(any(test, browser))]
pub(crate) mod verdict;
mod warmer;
pub(crate) mod workload;

pub use contender::{Contender, Mode};
pub use crossover::{Crossover, Outcome};
#[cfg(not(browser))]
pub use native::{compare, sweep};
pub use report::{Breakdown, Report, Skip, Sweep, Timing};
pub use workload::{Distribution, Job, KeyType, Workload};
