//! The comparison's wasm file, apart from the library's so that neither's users download the other.

#[cfg(target_arch = "wasm32")]
use gpu_crossover as _;
