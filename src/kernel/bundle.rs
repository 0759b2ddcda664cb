use crate::base::{Error, Result};
use crate::compiler::Language;

/// A kernel's shader, and the part that its arrays play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bundle {
    pub(crate) wgsl: Option<String>,
    pub(crate) glsl: Option<String>,
    pub(crate) webgl: Option<String>,
    pub(crate) output: String,
    pub(crate) output_length: Option<usize>,
    pub(crate) feedback: Option<String>,
}

impl Bundle {
    /// A WGSL compute shader, whose result is the storage array named `output`.
    pub fn wgsl(source: impl Into<String>, output: impl Into<String>) -> Self {
        Self { wgsl: Some(source.into()), output: output.into(), ..Self::default() }
    }

    /// A GLSL compute shader, as written for Vulkan or OpenGL, whose result is the buffer block named `output`.
    pub fn glsl(source: impl Into<String>, output: impl Into<String>) -> Self {
        Self { glsl: Some(source.into()), output: output.into(), ..Self::default() }
    }

    /// How many zeroed numbers the output gets if it is left unbound.
    #[must_use]
    pub fn output_length(self, length: usize) -> Self {
        Self { output_length: Some(length), ..self }
    }

    /// Names the input that takes the last output before each further iteration.
    #[must_use]
    pub fn feedback(self, input: impl Into<String>) -> Self {
        Self { feedback: Some(input.into()), ..self }
    }

    /// The shader for a device with, or without, WebGPU.
    pub(crate) fn target(&self, is_gpu: bool) -> Result<(Language, &str)> {
        if !is_gpu {
            let reason = "this device has no WebGPU, and the bundle has no webgl shader to run in its place";
            return Ok((Language::WebGl, self.webgl.as_deref().ok_or_else(|| Error::unsupported(reason))?));
        }
        let wgsl = self.wgsl.as_deref().map(|source| (Language::Wgsl, source));
        let compute = wgsl.or(self.glsl.as_deref().map(|source| (Language::Glsl, source)));
        compute.ok_or_else(|| Error::unsupported("the bundle has neither a wgsl nor a glsl shader to run on WebGPU"))
    }
}
