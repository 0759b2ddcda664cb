//! What a GLSL shader takes, by its own names and types.

use std::rc::Rc;

use super::super::reflect::{MAX_GROUP, MAX_UNIFORM_BYTES};
use super::layout::Layout;
use super::mistake::Offset;
use super::types::{Field, Scalar, Type};
use crate::base::{ElementType, Error, Result};
use crate::compiler::interface::{Buffer, Interface, Member, Named, Override, Place};
use crate::recording::{BufferKind, BufferSlot, Usage};

#[derive(Default)]
pub(super) struct Bindings {
    pub resources: Vec<Resource>,
    /// The fields of the resource that has no name.
    pub loose: Vec<Loose>,
    pub constants: Vec<Constant>,
    pub ignored: Vec<String>,
}

pub(super) struct Resource {
    pub at: Offset,
    /// The chief one first.
    pub names: Vec<String>,
    /// Its name in WGSL.
    pub variable: String,
    pub slot: BufferSlot,
    pub has_binding: bool,
    pub ty: Type,
    pub layout: Rc<Layout>,
}

/// A uniform outside any block.
pub(super) struct Loose {
    pub field: Field,
    /// What it holds if it is not bound. Zeros follow these numbers.
    pub initial: Option<Rc<[f64]>>,
}

/// A specialisation constant.
pub(super) struct Constant {
    pub at: Offset,
    pub name: String,
    pub scalar: Scalar,
}

impl Bindings {
    /// It says that no buffer is used.
    pub(super) fn interface(&self, source: &str) -> Result<Interface> {
        let mut builder = Builder { source, interface: Interface::default(), cells: Vec::new() };
        for resource in &self.resources {
            builder.add(resource, &self.loose)?;
        }
        let overrides = self.constants.iter().map(|constant| Override {
            named: builder.named(constant.name.clone(), constant.at),
            key: constant.name.clone(),
            element: element_of(constant.scalar).unwrap_or(ElementType::F32),
            is_required: false,
        });
        Ok(Interface { overrides: overrides.collect(), ignored: self.ignored.clone(), ..builder.interface })
    }
}

struct Builder<'a> {
    source: &'a str,
    interface: Interface,
    /// Of the uniform being added.
    cells: Vec<(usize, ElementType)>,
}

impl Builder<'_> {
    fn named(&self, name: String, at: Offset) -> Named {
        Named { name, place: Place::at(self.source, at as usize) }
    }

    fn add(&mut self, Resource { at, names, slot, ty, layout, .. }: &Resource, loose: &[Loose]) -> Result<()> {
        let named = self.named(names.first().map_or("the uniforms outside blocks", String::as_str).into(), *at);
        Error::check_limit(format_args!("the group of {named}"), slot.group.into(), MAX_GROUP)?;
        let mut defaults = Vec::new();
        if slot.kind == BufferKind::Uniform {
            Error::check_limit(format_args!("the size of {named} in bytes"), layout.bytes, MAX_UNIFORM_BYTES)?;
            if names.is_empty() {
                defaults = self.add_loose(loose, layout)?;
            } else {
                self.add_member(named.clone(), ty, (0, Rc::clone(layout)))?;
            }
        }
        self.interface.buffers.push(Buffer {
            named,
            aliases: names.clone(),
            slot: *slot,
            usage: Usage::default(),
            element: ty.sole_scalar().and_then(element_of),
            least_words: usize::try_from(layout.bytes.div_ceil(4)).unwrap_or(usize::MAX),
            is_fixed_size: !ty.is_unsized(),
            cells: std::mem::take(&mut self.cells),
            defaults,
        });
        Ok(())
    }

    fn add_loose(&mut self, loose: &[Loose], layout: &Rc<Layout>) -> Result<Vec<(usize, u32)>> {
        let mut defaults = Vec::new();
        for (index, Loose { field, initial }) in (0..).zip(loose) {
            let first = self.cells.len();
            self.add_member(self.named(field.name.clone(), field.at), &field.ty, layout.part(index))?;
            let Some(initial) = initial else { continue };
            for (cell, number) in (first..self.cells.len()).zip(initial.iter().chain(std::iter::repeat(&0.0))) {
                let is_float = self.cells[cell].1 == ElementType::F32;
                defaults.push((cell, if is_float { (*number as f32).to_bits() } else { *number as i64 as u32 }));
            }
        }
        Ok(defaults)
    }

    fn add_member(&mut self, named: Named, ty: &Type, (offset, layout): (u64, Rc<Layout>)) -> Result<()> {
        let (index, start, buffer) = (self.interface.members.len(), self.cells.len(), self.interface.buffers.len());
        self.interface.members.push(Member { named: named.clone(), buffer, cells: start..start });
        if let Type::Struct(definition) = ty {
            for (index, field) in (0..).zip(&definition.fields) {
                let (inner, layout) = layout.part(index);
                let path = self.named(format!("{}.{}", named.name, field.name), field.at);
                self.add_member(path, &field.ty, (offset + inner, layout))?;
            }
        } else if self.add_cells(ty, offset, &layout).is_none() {
            return Err(named.has_other_numbers());
        }
        self.interface.members[index].cells.end = self.cells.len();
        Ok(())
    }

    fn add_cells(&mut self, ty: &Type, offset: u64, layout: &Rc<Layout>) -> Option<()> {
        if ty.is_scalar() {
            self.cells.push((offset as usize / 4, element_of(ty.scalar()?)?));
        }
        (0..ty.parts()).try_for_each(|index| {
            let (inner, layout) = layout.part(index);
            self.add_cells(&ty.part(index), offset + inner, &layout)
        })
    }
}

fn element_of(scalar: Scalar) -> Option<ElementType> {
    match scalar {
        Scalar::Bool | Scalar::Uint => Some(ElementType::U32),
        Scalar::Int => Some(ElementType::I32),
        Scalar::Float => Some(ElementType::F32),
        Scalar::Half | Scalar::Double => None,
    }
}
