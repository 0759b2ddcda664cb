//! A fast sort and matrix product on WebGPU, in a browser or natively, with the CPU as a fallback.
//!
//! ```
//! use gpu_crossover::{Device, DeviceOptions, MatmulOptions, Matrix, SortOptions};
//!
//! # pollster::block_on(async {
//! let device = Device::open(DeviceOptions::default()).await?;
//! assert_eq!(device.sort(&[3.0_f32, -1.0, 2.0], SortOptions::default()).await?, [-1.0, 2.0, 3.0]);
//!
//! let a = Matrix::new(2, 2, &[1.0, 2.0, 3.0, 4.0][..]);
//! let b = Matrix::new(2, 2, &[5.0, 6.0, 7.0, 8.0][..]);
//! assert_eq!(device.matmul(a, b, MatmulOptions::default()).await?.data, [19.0, 22.0, 43.0, 50.0]);
//! # Ok::<(), gpu_crossover::Error>(()) }).unwrap();
//! ```

#![warn(missing_docs)]
// wgpu's types are Send and Sync natively, but not in a browser.
#![cfg_attr(browser, allow(clippy::arc_with_non_send_sync))]

// docs/architecture.md has the layers, and tests/layers.rs holds them.
mod base;
#[cfg(comparison)]
pub mod compare;
mod compiler;
mod device;
mod engine;
mod graph;
#[cfg(js)]
mod js;
mod kernel;
#[cfg(library_js)]
mod loops;
mod ops;
mod recording;
#[cfg(test)]
mod tests;
mod tuner;
mod tuning;
#[cfg(js)]
mod web;

pub use base::{Batch, Element, Error, Matrix, Number, Result, recommended_stride};
pub use compiler::Translation;
#[cfg(compiler_js)]
#[doc(hidden)]
pub use compiler::wire::serve;
pub use device::{Backend, Device, DeviceArray, DeviceInfo, DeviceOptions, HostArray};
pub use graph::{KernelTask, Plan, Profile, Snapshot, Task, TaskGraph, TaskProfile, ToDevice, ToHost};
pub use kernel::{Binding, Bundle, Kernel};
pub use ops::matmul::MatmulOptions;
pub use ops::scan::ScanOptions;
pub use ops::sort::{SortAlgorithm, SortOptions};
pub use ops::top_k::TopKOptions;
pub use tuning::Tuning;
/// The version of wgpu whose devices and buffers this crate shares.
pub use wgpu;

#[cfg(doctest)]
#[doc = include_str!("../docs/packages.md")]
struct PackagesPage;
