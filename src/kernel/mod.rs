//! Custom kernels. `crates/kernel` builds this folder into a wasm file of its own, so it uses only a `Runtime`.

mod arrays;
mod bindings;
mod bundle;
mod defines;
mod glsl;
mod interface;
mod output;
mod program;
mod reflect;
mod runner;
mod setup;

pub(crate) use bindings::Value;
pub use bundle::Bundle;
pub(crate) use bundle::Language;
pub(crate) use interface::Interface;
pub use program::Translation;
pub(crate) use runner::Runner;
#[allow(unused_imports, reason = "for `crates/kernel`")]
pub(crate) use {interface::Place, output::Output, runner::MAX_ITERATIONS};

use crate::Result;
use crate::runtime::{CustomShader, Runtime};

pub(crate) trait KernelRuntime: Runtime {
    type Pipeline;

    /// Checks that `array` is alive and of this device.
    fn check(&self, name: &str, array: &Self::Array) -> Result<()>;
    /// What a WebGL shader takes, which only its compiler can say.
    fn reflect_fragment(&self, source: &str, output: &str) -> Result<Interface>;
    fn compile(&self, shader: &CustomShader) -> Result<Self::Pipeline>;
    fn launch(&self, pipeline: &mut Self::Pipeline, arrays: &[Self::Array], groups: [u32; 3]) -> Result<()>;
    fn copy(&self, from: &Self::Array, to: &Self::Array) -> Result<()>;
}
