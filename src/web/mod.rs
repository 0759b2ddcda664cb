//! The wasm-bindgen exports behind `crossover.js`. They convert and check arguments, and decide nothing else.
//!
//! No export is an `async fn`, which would start a microtask late: arguments must be read before the call returns.

#[cfg(feature = "bindings")]
mod array;
#[cfg(feature = "compare-bindings")]
mod compare;
#[cfg(feature = "bindings")]
mod data;
#[cfg(feature = "bindings")]
mod device;
mod hooks;
mod info;
#[cfg(feature = "bindings")]
mod matmul;
#[cfg(feature = "bindings")]
mod run;
#[cfg(feature = "bindings")]
mod share;
#[cfg(feature = "bindings")]
mod sort;
mod value;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
