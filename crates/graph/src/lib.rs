//! Task graphs for the JavaScript library. It converts and checks arguments; the logic is `src/graph`.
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
#[path = "../../../src/graph/mod.rs"]
mod graph;
#[path = "../../remote.rs"]
mod remote;
#[path = "../../../src/runtime.rs"]
mod runtime;
#[path = "../../../src/web/value.rs"]
mod value;

#[path = "../../../src/matrix.rs"]
mod matrix;
#[path = "../../../src/sort/options.rs"]
mod sort_options;
#[path = "../../../src/gemm"]
mod gemm {
    mod options;
    mod product;
    pub use options::MatmulOptions;
    pub(crate) use product::Product;
}

use error::{Error, Result};
use gemm::MatmulOptions;
use matrix::Matrix;
use sort_options::{SortAlgorithm, SortOptions};
