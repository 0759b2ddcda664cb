//! A fast sort and matrix product on WebGPU.

#[cfg(all(target_arch = "wasm32", feature = "bindings"))]
mod web;
