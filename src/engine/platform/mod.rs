//! What differs between a browser and a native program.

#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
mod current;
#[cfg(target_arch = "wasm32")]
mod deadline;
#[cfg(target_arch = "wasm32")]
mod nudge;
#[cfg(target_arch = "wasm32")]
mod request;

pub(crate) use current::*;
