//! What every layer speaks of: errors, element types, shapes, limits and host memory.

mod batch;
mod element;
mod error;
mod host;
pub(crate) mod limits;
mod matrix;
pub(crate) mod memory;
pub(crate) mod quad;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use batch::Batch;
pub use element::{Element, Number};
pub(crate) use element::{ElementType, Shape};
pub(crate) use error::position;
pub use error::{Error, Result};
pub(crate) use host::{HostSink, HostSource};
pub use matrix::{Matrix, recommended_stride};
pub(crate) use memory::Bytes;

/// No lock here guards anything that a panic could leave half-made.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
