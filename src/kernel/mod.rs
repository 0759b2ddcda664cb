//! Custom kernels: a user's shader, its bindings, and its iterations as recordings.

mod api;
mod arrays;
mod backend;
mod bindings;
mod bundle;
mod defines;
mod number;
mod output;
mod runner;
mod setup;

pub use api::{Binding, Kernel};
pub(crate) use backend::{Compute, KernelBackend};
pub(crate) use bindings::Value;
pub use bundle::Bundle;
pub(crate) use runner::Runner;
#[cfg(library_js)]
pub(crate) use {output::Output, runner::MAX_ITERATIONS};
