//! Parses, checks and translates a user's shader.

mod depth;
mod glsl;
mod reflect;

use std::fmt::Display;

use naga::back::{pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Module, ShaderStage, Span};
use reflect::Reflection;

use super::interface::Place;
use super::{Answer, Language, Request, Workgroup};
use crate::base::{Error, Result};

struct Compute {
    module: Module,
    info: ModuleInfo,
    /// The entry point's index.
    entry: usize,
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

fn answer(Request { language, source, constants, wants_spirv }: &Request) -> Result<Answer> {
    // Some editors start a file with a byte order mark. The driver reads WGSL as it was written.
    let source = if *language == Language::Glsl { source.trim_start_matches('\u{feff}') } else { source };
    let (compute, interface, wgsl, overrides) = if *language == Language::Glsl {
        let (text, mut interface) = glsl::translate(source, constants)?;
        let compute = Compute::new(&text.wgsl, &|byte| Place::at(source, text.origin(byte)))?;
        compute.reflection(source).note_usage(&mut interface);
        (compute, interface, Some(text.wgsl), &[][..])
    } else {
        depth::check_wgsl(source)?;
        let compute = Compute::new(&without_enable_subgroups(source), &|byte| Place::at(source, byte))?;
        let interface = compute.reflection(source).interface()?;
        (compute, interface, None, &constants[..])
    };
    let spirv = if *wants_spirv { compute.spirv(overrides)? } else { Vec::new() };
    Ok(Answer { interface, entry_point: compute.entry_point().into(), wgsl, spirv, workgroup: compute.workgroup() })
}

/// naga knows the subgroup functions, but refuses the directive that a browser needs for them. It reads one of the same
/// length that it knows, and the driver reads the user's.
fn without_enable_subgroups(source: &str) -> String {
    let mut text = source.to_owned();
    for (start, _) in source.match_indices("enable") {
        let rest = &source[start..];
        let end =
            rest.find(|letter: char| !(letter.is_alphanumeric() || letter.is_whitespace() || ",_".contains(letter)));
        let names = end.filter(|end| rest[*end..].starts_with(';')).map_or("", |end| &rest[..end]);
        let is_first_word = !source[..start].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
        if is_first_word && names.strip_prefix("enable").is_some_and(|names| names.starts_with(char::is_whitespace)) {
            text.replace_range(start..start + names.len(), &names.replace("subgroups", "f16      "));
        }
    }
    text
}

impl Compute {
    /// `place` says where in the user's source a byte of the WGSL is.
    fn new(wgsl: &str, place: &dyn Fn(usize) -> Place) -> Result<Self> {
        let failure_at = |span: Option<Span>, message: &dyn Display| match span.and_then(Span::to_range) {
            Some(range) => failure(format_args!("{}: {message}", place(range.start))),
            None => failure(message),
        };
        let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| {
            let notes = error.notes().map(|note| format!("; {note}")).collect::<String>();
            failure_at(error.labels().next().map(|(span, _)| span), &format_args!("{}{notes}", error.message()))
        })?;
        // What the device lacks, its driver reports.
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).map_err(|error| {
            // The last is the innermost.
            failure_at(error.spans().map(|(span, _)| *span).filter(Span::is_defined).last(), &causes(error.as_inner()))
        })?;
        let kernels = || module.entry_points.iter().enumerate().filter(|(_, it)| it.stage == ShaderStage::Compute);
        let chosen = kernels().find(|(_, entry)| entry.name == "main" || kernels().count() == 1);
        let (entry, _) = chosen.ok_or_else(|| failure("it needs one compute entry point, or one named main"))?;
        Ok(Self { module, info, entry })
    }

    fn entry_point(&self) -> &str {
        &self.module.entry_points[self.entry].name
    }

    fn workgroup(&self) -> Workgroup {
        let usage = self.info.get_entry_point(self.entry);
        let used = self.module.global_variables.iter().filter(|(handle, _)| !usage[*handle].is_empty());
        let shared = used.filter(|(_, variable)| variable.space == AddressSpace::WorkGroup);
        let bytes = shared.map(|(_, variable)| self.module.types[variable.ty].inner.size(self.module.to_ctx()));
        let size = self.module.entry_points[self.entry].workgroup_size;
        Workgroup { size, shared_bytes: bytes.map(u64::from).sum() }
    }

    fn reflection<'a>(&'a self, source: &'a str) -> Reflection<'a> {
        Reflection { source, module: &self.module, entry_point: self.info.get_entry_point(self.entry) }
    }

    fn spirv(&self, overrides: &Constants) -> Result<Vec<u32>> {
        let (entry, overrides) =
            (Some((ShaderStage::Compute, self.entry_point())), overrides.iter().cloned().collect());
        let (module, info) = pipeline_constants::process_overrides(&self.module, &self.info, entry, &overrides)
            .map_err(|error| failure(causes(&error)))?;
        let pipeline =
            spv::PipelineOptions { shader_stage: ShaderStage::Compute, entry_point: self.entry_point().into() };
        spv::write_vec(&module, &info, &spv::Options::default(), Some(&pipeline)).map_err(failure)
    }
}

fn causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| (*error).source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

fn failure(message: impl Display) -> Error {
    Error::Compile { message: message.to_string() }
}
