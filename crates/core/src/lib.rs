//! The library's wasm file. Its exports are in the main crate's `src/web/`.

#[cfg(target_arch = "wasm32")]
use gpu_crossover as _;
