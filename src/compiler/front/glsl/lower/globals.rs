//! What stands outside functions, other than buffers: built-in variables, shared memory and specialisation constants.

use super::declarations::is_opaque;
use super::{Location, Lowerer, Symbol};
use crate::compiler::front::glsl::interface::Constant;
use crate::compiler::front::glsl::mistake::{Outcome, lacking, unbindable, wrong};
use crate::compiler::front::glsl::program::INPUTS;
use crate::compiler::front::glsl::syntax::{Declaration, Declarator};
use crate::compiler::front::glsl::types::{Scalar, Type};
use crate::compiler::front::glsl::value::{Value, cast};

impl Lowerer {
    /// The value bound to a specialisation constant. The kernel reports one that does not fit.
    pub(super) fn given(&self, name: &str, scalar: Scalar) -> Option<f64> {
        let (_, number) = self.values.iter().find(|(key, _)| key == name)?;
        let typed = cast(*number, Scalar::Double, scalar);
        (typed == *number || !scalar.is_integer()).then_some(typed)
    }

    pub(super) fn built_in_variable(&mut self, name: &str) -> Outcome<Value> {
        if name == "gl_WorkGroupSize" {
            return Ok(Value::constant(Type::vector(Scalar::Uint, 3), &self.workgroup_size()?.map(f64::from)));
        }
        let Some(index) = INPUTS.iter().position(|(known, ..)| *known == name) else {
            return Err(if name.starts_with("gl_") {
                lacking(name)
            } else {
                wrong(format_args!("{name} is not declared"))
            });
        };
        self.inputs[index] = true;
        let (_, wgsl, rows) = INPUTS[index];
        Ok(Value::new(
            Type::vector(Scalar::Uint, rows),
            format!("{}{wgsl}", if self.context.is_main { "" } else { "_" }),
        ))
    }

    pub(super) fn globals(&mut self, declaration: &Declaration) -> Outcome<()> {
        let Declaration { qualifiers, ty, names } = declaration;
        self.at = ty.at;
        if ty.fields.is_none() && is_opaque(&ty.name) && self.lookup(&ty.name).is_none() {
            return names.iter().try_for_each(|Declarator { at, name, .. }| {
                self.bindings.ignored.push(name.clone());
                self.define(name, Symbol::Refused(unbindable(name).at(*at)))
            });
        }
        if qualifiers.has("uniform") || qualifiers.has("buffer") {
            self.bare_resources(declaration)
        } else if qualifiers.has("shared") {
            self.each_name(declaration, Self::shared)
        } else if let Some(id) = self.setting(qualifiers, "constant_id")? {
            self.each_name(declaration, |it, declarator, ty, initial| it.specialised(id, declarator, ty, initial))
        } else {
            self.variables(declaration)
        }
    }

    pub(super) fn global(&mut self, space: &str, name: String, ty: &Type, stored: &str) -> Location {
        self.declare(format!("var<{space}> {name}: {stored};"));
        self.varying.push(name.clone());
        Location::variable(name, ty.clone())
    }

    fn shared(&mut self, Declarator { name, .. }: &Declarator, ty: Type, initial: Option<Value>) -> Outcome<Location> {
        if initial.is_some() {
            return Err(wrong(format_args!("{name} is shared, so it takes no first value")));
        }
        let (wgsl, layout) = (self.unique(name), self.layouts.of(&ty, self.layouts.writable_rules(name)));
        layout.check_size(name)?;
        Ok(self.global("workgroup", wgsl, &ty, &layout.wgsl).laid_out(layout))
    }

    /// It is an ordinary constant, as the shader is translated anew for each value.
    fn specialised(&mut self, id: u32, declarator: &Declarator, ty: Type, initial: Option<Value>) -> Outcome<Location> {
        let Declarator { at, name, .. } = declarator;
        let (Some((scalar, 1, 1)), Some(numbers)) = (ty.shape(), initial.and_then(|value| value.constant)) else {
            return Err(wrong(format_args!("{name} must be a bool, an int, a uint or a float, with a constant value")));
        };
        self.bindings.constants.push(Constant { at: *at, name: name.clone(), scalar });
        self.workgroup.constants.insert(id, (name.clone(), numbers[0]));
        Ok(Value::filled(ty, self.given(name, scalar).unwrap_or(numbers[0])).into())
    }
}
