//! Parses, checks and translates a user's shader.

use std::fmt::Display;

use naga::back::{pipeline_constants, spv, wgsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage, Span};

use super::interface::{Interface, Place};
use super::reflect::Reflection;
use super::{Language, glsl};
use crate::runtime::CustomShader;
use crate::{Error, Result};

/// A kernel's shader in the languages that drivers take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Translation {
    /// What WebGPU compiles.
    pub wgsl: String,
    /// The same shader as Vulkan takes it, with its overrides set.
    pub spirv: Vec<u32>,
}

/// A shader with its `#define`s set.
pub(super) struct Program {
    pub source: String,
    pub interface: Interface,
    /// None for WebGL.
    compute: Option<Compute>,
}

struct Compute {
    language: Language,
    module: Module,
    info: ModuleInfo,
    entry_point: String,
}

type Constants = [(String, f64)];

impl Program {
    pub(super) fn fragment(source: String, interface: Interface) -> Self {
        Self { source, interface, compute: None }
    }

    pub(super) fn compute(language: Language, source: String) -> Result<Self> {
        // naga panics on some shaders that it has no support for.
        let parsed = std::panic::catch_unwind(|| Compute::new(language, &source));
        let (compute, interface) = parsed.unwrap_or_else(|_| Err(failure("the translator gave up on it")))?;
        Ok(Self { source, interface, compute: Some(compute) })
    }

    pub(super) fn shader(&self, constants: &Constants) -> Result<CustomShader> {
        let slots = self.interface.buffers.iter().map(|buffer| buffer.slot).collect();
        let mut shader =
            CustomShader { source: self.source.clone(), entry_point: "main".into(), constants: Vec::new(), slots };
        match &self.compute {
            // As written, so that the driver's own errors have the user's lines.
            Some(Compute { language: Language::Wgsl, entry_point, .. }) => {
                (shader.entry_point, shader.constants) = (entry_point.clone(), constants.to_vec());
            }
            Some(compute) => shader.source = compute.specialised(constants, write_wgsl)?,
            // A fragment shader has one way in, and is known by its output.
            None => shader.entry_point.clone_from(&self.interface.buffers[0].named.name),
        }
        Ok(shader)
    }

    pub(super) fn translation(&self, constants: &Constants) -> Result<Translation> {
        let compute = self.compute.as_ref().ok_or_else(|| Error::unsupported("a WebGL shader has no translation"))?;
        let entry =
            spv::PipelineOptions { shader_stage: ShaderStage::Compute, entry_point: compute.entry_point.clone() };
        let spirv = compute.specialised(constants, |module, info| {
            spv::write_vec(module, info, &spv::Options::default(), Some(&entry)).map_err(failure)
        })?;
        Ok(Translation { wgsl: self.shader(constants)?.source, spirv })
    }
}

impl Compute {
    fn new(language: Language, source: &str) -> Result<(Self, Interface)> {
        let module = if language == Language::Wgsl { parse_wgsl(source)? } else { parse_glsl(source)? };
        let info = validate(&module, source)?;
        let kernels = || module.entry_points.iter().enumerate().filter(|(_, it)| it.stage == ShaderStage::Compute);
        let chosen = kernels().find(|(_, entry)| entry.name == "main" || kernels().count() == 1);
        let (index, entry) = chosen.ok_or_else(|| failure("it needs one compute entry point, or one named main"))?;
        let compute = Self { language, entry_point: entry.name.clone(), module, info };

        let translated = (language == Language::Glsl).then(|| compute.through_wgsl()).transpose()?;
        let (written, entry_point) = (&compute.module, compute.info.get_entry_point(index));
        let reflection = Reflection { source, written, compiled: translated.as_ref().unwrap_or(written), entry_point };
        let interface = reflection.interface()?;
        Ok((compute, interface))
    }

    /// The module that the driver will see.
    fn through_wgsl(&self) -> Result<Module> {
        let text = self.specialised(&[], write_wgsl)?;
        let invalid = |reason: &dyn Display| failure(format_args!("WGSL cannot express it: {reason}"));
        let module = naga::front::wgsl::parse_str(&text).map_err(|error| invalid(&error.message()))?;
        validator().validate(&module).map_err(|error| invalid(&causes(error.as_inner())))?;
        Ok(module)
    }

    fn specialised<T>(&self, constants: &Constants, write: impl Fn(&Module, &ModuleInfo) -> Result<T>) -> Result<T> {
        let entry_point = Some((ShaderStage::Compute, self.entry_point.as_str()));
        let constants = constants.iter().cloned().collect();
        let (module, info) = pipeline_constants::process_overrides(&self.module, &self.info, entry_point, &constants)
            .map_err(|error| failure(causes(&error)))?;
        write(&module, &info)
    }
}

fn parse_wgsl(source: &str) -> Result<Module> {
    naga::front::wgsl::parse_str(source).map_err(|error| {
        let span = error.labels().next().map(|(span, _)| span);
        let notes = error.notes().map(|note| format!("; {note}")).collect::<String>();
        failure_at(source, span, format_args!("{}{notes}", error.message()))
    })
}

fn parse_glsl(source: &str) -> Result<Module> {
    let parsed = naga::front::glsl::Frontend::default().parse(&ShaderStage::Compute.into(), source);
    let mut module = parsed.map_err(|errors| match errors.errors.first() {
        Some(first) => failure_at(source, Some(first.meta), &first.kind),
        None => failure("it is not GLSL"),
    })?;
    glsl::mend(&mut module);
    Ok(module)
}

/// What the device lacks, its driver reports.
fn validator() -> Validator {
    Validator::new(ValidationFlags::all(), Capabilities::all())
}

fn validate(module: &Module, source: &str) -> Result<ModuleInfo> {
    validator().validate(module).map_err(|error| {
        // The last is the innermost.
        let span = error.spans().map(|(span, _)| *span).filter(Span::is_defined).last();
        failure_at(source, span, causes(error.as_inner()))
    })
}

fn write_wgsl(module: &Module, info: &ModuleInfo) -> Result<String> {
    wgsl::write_string(module, info, wgsl::WriterFlags::empty()).map_err(failure)
}

fn causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| (*error).source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

fn failure(message: impl Display) -> Error {
    Error::Compile { message: message.to_string() }
}

fn failure_at(source: &str, span: Option<Span>, message: impl Display) -> Error {
    match span.and_then(Span::to_range) {
        Some(range) => failure(format_args!("{}: {message}", Place::at(source, range.start))),
        None => failure(message),
    }
}
