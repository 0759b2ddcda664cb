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
#![cfg_attr(target_arch = "wasm32", allow(clippy::arc_with_non_send_sync))]
// Each wasm file uses a part of the internals. Code that none uses still shows with --all-features.
#![cfg_attr(
    all(target_arch = "wasm32", not(all(feature = "bindings", feature = "compare-bindings"))),
    allow(dead_code, unused_imports)
)]
// The engine's side of kernels and graphs is always built, as the wasm file that has the device needs it too.
#![cfg_attr(not(feature = "kernels"), allow(dead_code))]

mod array;
#[cfg(any(not(target_arch = "wasm32"), feature = "compare-bindings"))]
pub mod compare;
mod cpu;
mod device;
mod element;
mod engine;
mod error;
mod gemm;
#[cfg(feature = "kernels")]
mod graph;
mod host;
#[cfg(feature = "kernels")]
mod host_array;
#[cfg(feature = "kernels")]
mod kernel;
mod limits;
mod matrix;
mod raw_array;
mod recording;
mod runtime;
mod shader;
mod sort;
#[cfg(test)]
mod tests;
mod tuning;
#[cfg(all(target_arch = "wasm32", any(feature = "bindings", feature = "compare-bindings")))]
mod web;

pub use array::DeviceArray;
pub use device::{Backend, Device, DeviceInfo, DeviceOptions};
pub use element::Element;
pub use error::{Error, Result};
pub use gemm::MatmulOptions;
pub use matrix::{Matrix, recommended_stride};
pub use sort::{SortAlgorithm, SortOptions};
pub use tuning::Tuning;
/// The version of wgpu whose devices and buffers this crate shares.
pub use wgpu;
#[cfg(feature = "kernels")]
pub use {
    device::{Binding, Kernel, KernelTask, Plan, Snapshot, Task, TaskGraph},
    graph::{Profile, TaskProfile, ToDevice, ToHost},
    host_array::HostArray,
    kernel::{Bundle, Translation},
};

#[cfg(doctest)]
#[doc = include_str!("../docs/packages.md")]
struct PackagesPage;
