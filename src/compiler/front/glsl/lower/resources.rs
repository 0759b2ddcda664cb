//! Buffers: blocks, push constants, atomic counters, and uniforms outside any block.

use super::declarations::check_layout;
use super::{Location, Lowerer, Symbol};
use crate::compiler::front::glsl::interface::{Loose, Resource};
use crate::compiler::front::glsl::layout::Rules;
use crate::compiler::front::glsl::mistake::{Offset, Outcome, lacking, wrong};
use crate::compiler::front::glsl::syntax::{Declaration, Declarator, Qualifiers};
use crate::compiler::front::glsl::types::{Field, Scalar, Type};
use crate::compiler::front::glsl::value::Value;
use crate::recording::{BufferKind, BufferSlot};

/// The one buffer of all uniforms that have no binding, since a shader may have only a dozen.
const LOOSE: &str = "_loose";

fn kind_of(qualifiers: &Qualifiers) -> BufferKind {
    match (qualifiers.has("uniform"), qualifiers.has("readonly")) {
        (true, _) => BufferKind::Uniform,
        (_, true) => BufferKind::ReadOnly,
        _ => BufferKind::Writable,
    }
}

impl Lowerer {
    pub(super) fn interface_block(&mut self, Declaration { qualifiers, ty, names }: &Declaration) -> Outcome<()> {
        self.at = ty.at;
        check_layout(qualifiers)?;
        if !qualifiers.has("uniform") && !qualifiers.has("buffer") || names.len() > 1 {
            return Err(lacking(format_args!("{}, a block that is not one uniform or one buffer,", ty.name)));
        }
        let block = self.structure(&ty.name, ty.fields.as_deref().unwrap_or_default())?;
        let Type::Struct(definition) = block.clone() else { return Ok(()) };
        let (instance, fields) = (names.first(), &definition.fields);
        if instance.is_some_and(|it| !it.sizes.is_empty() && (block.is_unsized() || it.sizes[0].is_none())) {
            return Err(lacking(format_args!("{}, an array of blocks,", ty.name)));
        }
        let only_field = fields.first().filter(|_| fields.len() == 1 && instance.is_none()).map(|field| &field.name);
        let aliases = instance.map(|it| &it.name).into_iter().chain([&ty.name]).chain(only_field).cloned().collect();
        let whole = if let Some(instance) = instance { self.sized(block, &instance.sizes)? } else { block };
        let is_array = matches!(whole, Type::Array(..));
        let mut all_qualifiers = ty.fields.iter().flatten().map(|field| &field.qualifiers).chain([qualifiers]);
        // Workgroups can only pass data to each other with the help of an atomic function.
        let is_coherent = all_qualifiers.any(|it| it.has("coherent") || it.has("volatile"));
        let rules = if is_coherent && !self.layouts.atomic_names.is_empty() { Rules::Coherent } else { Rules::Atomic };
        let at = instance.map_or(ty.at, |instance| instance.at);
        let location = self.resource(qualifiers, rules, at, aliases, whole)?;
        for (index, field) in (0..).zip(fields).filter(|_| !is_array) {
            // A field of a named block may also be written bare, where nothing else has its name.
            if instance.is_none() || self.lookup(&field.name).is_none() {
                self.define(&field.name, Symbol::Variable(location.part(index)))?;
            }
        }
        instance.map_or(Ok(()), |instance| self.define(&instance.name, Symbol::Variable(location)))
    }

    /// Uniforms and buffers that are no blocks.
    pub(super) fn bare_resources(&mut self, declaration: &Declaration) -> Outcome<()> {
        let qualifiers = &declaration.qualifiers;
        let is_counter = declaration.ty.name == "atomic_uint";
        if is_counter {
            self.define("atomic_uint", Symbol::Type(Scalar::Uint.into()))?;
            self.layouts.atomic_names.extend(declaration.names.iter().map(|it| it.name.clone()));
        }
        let none = Qualifiers::NONE;
        self.each_name(declaration, |it, declarator, ty, initial| {
            // Counters share bindings, but each is a buffer of its own here.
            let qualifiers = if is_counter { &none } else { qualifiers };
            if qualifiers.has("uniform") && (qualifiers.setting("binding").is_none() || initial.is_some()) {
                return it.loose_uniform(declarator, ty, initial);
            }
            let type_name = if let Type::Struct(definition) = &ty { Some(definition.name.clone()) } else { None };
            let names = [declarator.name.clone()].into_iter().chain(type_name).collect();
            it.resource(qualifiers, it.layouts.writable_rules(&declarator.name), declarator.at, names, ty)
        })
    }

    fn loose_uniform(&mut self, declarator: &Declarator, ty: Type, initial: Option<Value>) -> Outcome<Location> {
        let Declarator { at, name, .. } = declarator;
        let not_constant = || wrong(format_args!("the first value of the uniform {name} must be constant"));
        let initial = initial.map(|value| value.constant.ok_or_else(not_constant)).transpose()?;
        let (wgsl, layout) = (self.unique(name), self.layouts.of(&ty, Rules::Std140));
        let location = Location::from(Value::new(ty.clone(), format!("{LOOSE}.{wgsl}"))).laid_out(layout);
        let field = Field { at: *at, name: name.clone(), wgsl, ty, offset: None };
        self.bindings.loose.push(Loose { field, initial });
        Ok(location)
    }

    /// `rules` are for a buffer that may be written.
    fn resource(
        &mut self,
        qualifiers: &Qualifiers,
        rules: Rules,
        at: Offset,
        names: Vec<String>,
        ty: Type,
    ) -> Outcome<Location> {
        let kind = kind_of(qualifiers);
        if kind == BufferKind::Uniform && ty.is_unsized() {
            return Err(wrong(format_args!("the uniform {} has an array with no size", names[0])).at(at));
        }
        let last =
            if let Type::Struct(definition) = &ty { ty.part(definition.fields.len() as u32 - 1) } else { ty.clone() };
        if matches!(&last, Type::Array(element, _) if element.is_unsized()) {
            return Err(
                wrong(format_args!("{} has {last}, of which only the first size may be missing", names[0])).at(at)
            );
        }
        let rules = match kind {
            BufferKind::Uniform if qualifiers.setting("std430").is_some() || ty.is_matrix() => Rules::TightMatrices,
            BufferKind::Uniform => Rules::Std140,
            BufferKind::ReadOnly => Rules::Std430,
            BufferKind::Writable => rules,
        };
        let (group, binding) = (self.setting(qualifiers, "set")?.unwrap_or(0), self.setting(qualifiers, "binding")?);
        let (variable, layout) = (self.unique(&names[0]), self.layouts.of(&ty, rules));
        if kind != BufferKind::Uniform {
            layout.check_size(&names[0]).map_err(|mistake| mistake.at(at))?;
        }
        let location = Location::variable(variable.clone(), ty.clone()).laid_out(layout.clone());
        let slot = BufferSlot { group, binding: binding.unwrap_or(0), kind };
        self.bindings.resources.push(Resource {
            at,
            names,
            variable,
            slot,
            has_binding: binding.is_some(),
            ty,
            layout,
        });
        Ok(if kind == BufferKind::Writable { location } else { location.read_only() })
    }

    pub(super) fn declare_resources(&mut self) -> Outcome<()> {
        self.gather_loose_uniforms()?;
        let mut resources = std::mem::take(&mut self.bindings.resources);
        self.check_aliases(&resources)?;
        give_bindings(&mut resources);
        for Resource { at, variable, slot: BufferSlot { group, binding, kind }, layout, .. } in &resources {
            let space = ["uniform", "storage", "storage, read_write"][*kind as usize];
            let code = format!("@group({group}) @binding({binding}) var<{space}> {variable}: {};", layout.wgsl);
            self.declarations.push((*at, code));
            self.varying.extend((*kind == BufferKind::Writable).then(|| variable.clone()));
        }
        self.bindings.resources = resources;
        Ok(())
    }

    fn gather_loose_uniforms(&mut self) -> Outcome<()> {
        let Some(at) = self.bindings.loose.first().map(|first| first.field.at) else { return Ok(()) };
        let fields = self.bindings.loose.iter().map(|loose| loose.field.clone()).collect();
        let ty = self.declare_struct("Loose", fields).map_err(|mistake| mistake.at(at))?;
        for Loose { field, initial } in &mut self.bindings.loose {
            // One that is never read need not be bound.
            if !self.mentioned.contains(&format!("{LOOSE}.{}", field.wgsl)) {
                initial.get_or_insert_default();
            }
        }
        let (layout, slot) =
            (self.layouts.of(&ty, Rules::Std140), BufferSlot { group: 0, binding: 0, kind: BufferKind::Uniform });
        let resource = Resource { at, names: Vec::new(), variable: LOOSE.into(), slot, has_binding: false, ty, layout };
        self.bindings.resources.push(resource);
        Ok(())
    }

    /// Two storage blocks at one binding are two views of one memory, which WebGPU cannot give.
    fn check_aliases(&self, resources: &[Resource]) -> Outcome<()> {
        let used: naga::FastHashSet<_> = self.mentioned.iter().filter_map(|code| code.split('.').next()).collect();
        let mut owners = naga::FastHashMap::default();
        for Resource { at, names, variable, slot, has_binding, .. } in resources {
            if *has_binding
                && slot.kind != BufferKind::Uniform
                && used.contains(variable.as_str())
                && let Some(other) = owners.insert((slot.group, slot.binding), &names[0])
            {
                return Err(lacking(format_args!("{}, a second buffer at the binding of {other},", names[0])).at(*at));
            }
        }
        Ok(())
    }
}

/// Values are bound by name, so any free number serves where there is none, or where OpenGL would count each kind apart.
fn give_bindings(resources: &mut [Resource]) {
    let mut taken = naga::FastHashSet::default();
    for Resource { slot, has_binding, .. } in &mut *resources {
        *has_binding = *has_binding && taken.insert((slot.group, slot.binding));
    }
    let mut next = 0;
    for Resource { slot, .. } in resources.iter_mut().filter(|resource| !resource.has_binding) {
        while !taken.insert((slot.group, next)) {
            next += 1;
        }
        slot.binding = next;
    }
}
