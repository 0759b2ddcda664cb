//! A user's source in, plain data out. It executes nothing and keeps nothing, so in a browser it is a wasm file of its
//! own, which is thrown away after a trap.

#[cfg(feature = "kernels")]
mod front;
mod interface;
#[cfg(wire)]
pub(crate) mod wire;

#[cfg(library_js)]
pub(crate) use interface::Place;
pub(crate) use interface::{Buffer, Interface, Named, Target, list};

#[cfg(any(library_js, not(feature = "kernels"), not(browser)))]
use crate::base::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Language {
    Wgsl,
    Glsl,
    WebGl,
}

#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(not(any(feature = "kernels", wire)), expect(dead_code, reason = "there is no compiler to read it"))]
pub(crate) struct Request {
    pub language: Language,
    /// With its `#define`s set.
    pub source: String,
    /// The values of its overrides, by their keys. Other keys are allowed, unless SPIR-V is wanted.
    pub constants: Vec<(String, f64)>,
    pub wants_spirv: bool,
}

#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Answer {
    pub interface: Interface,
    pub entry_point: String,
    /// None where the driver takes the source as it was written, so that its own errors have the user's lines.
    pub wgsl: Option<String>,
    pub spirv: Vec<u32>,
    pub workgroup: Workgroup,
}

/// The least that a workgroup needs. What an override sizes is left to the driver.
#[derive(Default)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Workgroup {
    pub size: [u32; 3],
    pub shared_bytes: u64,
}

/// A kernel's shader in the languages that drivers take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Translation {
    /// What WebGPU compiles.
    pub wgsl: String,
    /// The same shader as Vulkan takes it, with its overrides set.
    pub spirv: Vec<u32>,
}

/// Far above any real shader.
pub(crate) const MAX_SOURCE_BYTES: u64 = 1 << 22;

#[cfg(feature = "kernels")]
pub(crate) use front::compile;

#[cfg(not(feature = "kernels"))]
pub(crate) fn compile(_: &Request) -> crate::base::Result<Answer> {
    Err(Error::unsupported("custom kernels need the feature `kernels`"))
}

/// For a panic or a trap.
#[cfg(any(library_js, all(feature = "kernels", not(browser))))]
pub(crate) fn gave_up() -> Error {
    Error::Compile { message: "the translator gave up on it".into() }
}
