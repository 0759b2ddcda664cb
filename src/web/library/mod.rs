//! The exports of the library's own wasm file.

mod array;
mod call;
mod device;
mod kernel;
mod loops;
mod plan;
mod share;
mod webgl;
