//! Custom kernels for the JavaScript library. It converts and checks arguments; the logic is `src/kernel`.
//!
//! That folder is built in by path. Depending on the root crate would bring in wgpu, which this file must not use, and
//! would rebuild this file on every change to the engine.

#![cfg(target_arch = "wasm32")]
#![allow(dead_code, unused_imports, reason = "the shared files also serve the Rust API")]

#[path = "../../../src/element.rs"]
mod element;
#[path = "../../../src/error.rs"]
mod error;
mod exports;
#[path = "../../../src/kernel/mod.rs"]
mod kernel;
#[path = "../../remote.rs"]
mod remote;
#[path = "../../../src/runtime.rs"]
mod runtime;
#[path = "../../../src/web/value.rs"]
mod value;

use error::{Error, Result};
