//! The wasm-bindgen exports behind `crossover.js`. They convert and check arguments, and decide nothing else.
//!
//! No export is an `async fn`, which would start a microtask late: arguments must be read before the call returns.

#[cfg(compare_js)]
mod compare;
mod info;
#[cfg(library_js)]
mod library;

use wasm_bindgen::prelude::*;

use crate::js::{Hooks, set_hooks};
use crate::ops::matmul::cpu::wasm::USES_RELAXED_SIMD;

/// `relaxed_simd` says that this copy of the wasm file still has those instructions.
#[wasm_bindgen]
pub fn connect(hooks: Hooks, relaxed_simd: bool) {
    console_error_panic_hook::set_once();
    USES_RELAXED_SIMD.store(relaxed_simd, std::sync::atomic::Ordering::Relaxed);
    set_hooks(hooks);
}

/// For the glue, as `scripts/wasm/shield.js` rewrites it.
#[wasm_bindgen(js_name = noteException)]
pub fn note_exception(message: String) {
    crate::engine::note_exception(message);
}
