//! Parses, checks and translates a user's shader.

mod depth;
mod glsl;
mod reflect;

use std::fmt::Display;

use naga::back::{pipeline_constants, spv, wgsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage, Span};
use reflect::Reflection;

use super::interface::{Interface, Place};
use super::{Answer, Language, Request};
use crate::base::{Error, Result};

struct Compute {
    module: Module,
    info: ModuleInfo,
    entry_point: String,
}

type Constants = [(String, f64)];

#[cfg(browser)]
pub(crate) fn compile(request: &Request) -> Result<Answer> {
    answer(request)
}

/// naga recurses, and panics on some mistakes, so it gets a thread with a deep stack.
#[cfg(not(browser))]
pub(crate) fn compile(request: &Request) -> Result<Answer> {
    const STACK_BYTES: usize = 1 << 28;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || answer(request));
        thread.map_err(|_| Error::OutOfMemory { bytes: STACK_BYTES as u64 })?.join().map_err(|_| super::gave_up())?
    })
}

fn answer(Request { language, source, constants }: &Request) -> Result<Answer> {
    depth::check(*language, source)?;
    let (compute, interface) = Compute::new(*language, source)?;
    let values = constants.as_deref().unwrap_or_default();
    let wgsl = (*language == Language::Glsl).then(|| compute.specialised(values, write_wgsl)).transpose()?;
    let entry = spv::PipelineOptions { shader_stage: ShaderStage::Compute, entry_point: compute.entry_point.clone() };
    let write_spirv =
        |module: &_, info: &_| spv::write_vec(module, info, &spv::Options::default(), Some(&entry)).map_err(failure);
    let spirv = constants.as_ref().map_or(Ok(Vec::new()), |values| compute.specialised(values, write_spirv))?;
    Ok(Answer { interface, entry_point: compute.entry_point, wgsl, spirv })
}

impl Compute {
    fn new(language: Language, source: &str) -> Result<(Self, Interface)> {
        let module = if language == Language::Wgsl { parse_wgsl(source)? } else { parse_glsl(source)? };
        let info = validate(&module, source)?;
        let kernels = || module.entry_points.iter().enumerate().filter(|(_, it)| it.stage == ShaderStage::Compute);
        let chosen = kernels().find(|(_, entry)| entry.name == "main" || kernels().count() == 1);
        let (index, entry) = chosen.ok_or_else(|| failure("it needs one compute entry point, or one named main"))?;
        let compute = Self { entry_point: entry.name.clone(), module, info };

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
