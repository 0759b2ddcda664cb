//! The exports of the library's own wasm file.

mod array;
mod call;
mod device;
mod kernel;
mod plan;
mod share;
mod webgl;
