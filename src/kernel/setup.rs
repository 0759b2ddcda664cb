//! A kernel's bundle and bindings, and the program that they make.

use std::sync::Arc;

use super::arrays::check_resident;
use super::bindings::{Binding, Value};
use super::{Bundle, KernelBackend, defines};
use crate::base::{Error, Result};
use crate::compiler::{Answer, Interface, Language, MAX_SOURCE_BYTES, Request, Target, list};

pub(super) type Constants = Vec<(String, f64)>;

/// A shader with its `#define`s set, and what the compiler made of it.
pub(super) struct Program {
    pub source: String,
    /// Those that a translation was made with. They may size its arrays.
    constants: Option<Constants>,
    pub answer: Answer,
}

pub(super) struct Setup {
    backend: Arc<dyn KernelBackend>,
    pub bundle: Bundle,
    /// In the order they were set.
    pub bindings: Vec<Binding>,
    stamps: u64,
    pub program: Option<Arc<Program>>,
}

impl Setup {
    pub(super) fn new(backend: Arc<dyn KernelBackend>, bundle: Bundle) -> Self {
        Self { backend, bundle, bindings: Vec::new(), stamps: 0, program: None }
    }

    /// The shader for this device.
    pub(super) fn target(&self) -> Result<(Language, &str)> {
        self.bundle.target(self.backend.device().engine().is_some())
    }

    pub(super) fn compile(&self, source: &str, constants: Constants, wants_spirv: bool) -> Result<Answer> {
        Error::check_limit("the shader's size in bytes", source.len() as u64, MAX_SOURCE_BYTES)?;
        let request = Request { language: self.target()?.0, source: source.into(), constants, wants_spirv };
        self.backend.compile(&request, &self.bundle.output)
    }

    /// Sets all the values, or none. While the shader does not parse they go unchecked, until it is next executed.
    pub(super) fn bind(&mut self, values: Vec<(String, Value)>) -> Result<()> {
        let (before, first_stamp) = (self.bindings.clone(), self.stamps + 1);
        for (name, value) in values {
            self.stamps += 1;
            self.bindings.retain(|binding| binding.name != name);
            self.bindings.push(Binding { name, value, stamp: self.stamps, was_known: false });
        }
        let checked = self.source().and_then(|source| {
            let Ok(program) = self.parse(source) else { return Ok(()) };
            self.check_bindings(&program, first_stamp)
        });
        checked.inspect_err(|_| self.bindings = before)
    }

    fn defines(&self) -> Vec<&str> {
        match self.target() {
            Ok((Language::Glsl | Language::WebGl, source)) => defines::find(source).map(|it| it.name).collect(),
            _ => Vec::new(),
        }
    }

    fn source(&self) -> Result<String> {
        let (defines, mut values) = (self.defines(), Vec::new());
        for Binding { name, value, .. } in self.bindings.iter().filter(|binding| defines.contains(&&*binding.name)) {
            values.push((name, value.number(name)?));
        }
        let value_of = |define: &str| values.iter().find(|(name, _)| *name == define).map(|(_, value)| *value);
        defines::substitute(self.target()?.1, value_of)
    }

    fn parse(&mut self, source: String) -> Result<Arc<Program>> {
        // A value that does not fit is reported with the bindings.
        let built_in = |answer: &Answer| answer.wgsl.as_ref().and_then(|_| self.constants(&answer.interface).ok());
        if let Some(program) = &self.program
            && program.source == source
            && program.constants == built_in(&program.answer)
        {
            return Ok(Arc::clone(program));
        }
        // Only the compiler knows which names are constants.
        let numbers = self.bindings.iter().filter_map(|it| Some((it.name.clone(), it.value.number("").ok()?)));
        let answer = self.compile(&source, numbers.collect(), false)?;
        let program = Program { source, constants: built_in(&answer), answer };
        Ok(Arc::clone(self.program.insert(Arc::new(program))))
    }

    /// Checks the bindings from `first_stamp` on. A name that no shader has known is reported once, and dropped.
    fn check_bindings(&mut self, program: &Program, first_stamp: u64) -> Result<()> {
        let (interface, defines) = (&program.answer.interface, self.defines());
        let is_new = |binding: &Binding| binding.stamp >= first_stamp;
        for (index, binding) in self.bindings.iter().enumerate() {
            if !is_new(binding) || defines.contains(&&*binding.name) {
                continue;
            }
            match interface.find(&binding.name)? {
                Some(target) => binding.value.check(interface, target)?,
                None if binding.was_known => {}
                None => {
                    let known = list(&interface.names().chain(defines).collect::<Vec<_>>());
                    let (found, expected) = (format!("\"{}\"", binding.name), format!("one of the shader's: {known}"));
                    self.bindings.remove(index);
                    return Err(Error::invalid("a binding's name", found, expected));
                }
            }
            match &binding.value {
                Value::Array(array) if first_stamp > 0 => check_resident(&*self.backend, &binding.name, array)?,
                Value::Host(array) => self.backend.check_length(&binding.name, array.shape.length)?,
                _ => {}
            }
        }
        self.bindings.iter_mut().for_each(|binding| binding.was_known |= is_new(binding));
        Ok(())
    }

    pub(super) fn checked_program(&mut self) -> Result<Arc<Program>> {
        let program = self.parse(self.source()?)?;
        self.check_bindings(&program, 0).map(|()| program)
    }

    pub(super) fn found(&self, interface: &Interface) -> Vec<(Target, &Binding)> {
        self.bindings.iter().filter_map(|binding| Some((interface.find(&binding.name).ok()??, binding))).collect()
    }

    pub(super) fn constants(&self, interface: &Interface) -> Result<Constants> {
        let (found, mut constants) = (self.found(interface), Vec::new());
        for (index, constant) in interface.overrides.iter().enumerate() {
            match found.iter().find(|(target, _)| *target == Target::Override(index)) {
                Some((_, binding)) => constants.push((constant.key.clone(), binding.value.number(&constant.named)?)),
                None if constant.is_required => return Err(Error::invalid(&constant.named, "not bound", "a number")),
                None => {}
            }
        }
        Ok(constants)
    }
}
