//! JavaScript's values as arguments, for the operations and the exports to read.

#[cfg(library_js)]
mod arguments;
#[cfg(library_js)]
mod data;
mod hooks;
#[cfg(library_js)]
mod matrix;
mod value;

pub(crate) use hooks::{Hooks, promise, set_hooks};
pub(crate) use value::{Argument, get, object};
#[cfg(library_js)]
pub(crate) use {
    arguments::{Arguments, Call, Signature},
    data::{CoreArray, Data},
    hooks::wrap_array,
};
