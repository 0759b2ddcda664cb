//! Reads a shader's interface from naga's module.

use naga::valid::{FunctionInfo, GlobalUse};
use naga::{AddressSpace, ArraySize, Handle, Module, ScalarKind, StorageAccess, Type, TypeInner};

use crate::base::{ElementType, Error, Result};
use crate::compiler::interface::{Buffer, Interface, Member, Named, Override, Place};
use crate::recording::{BufferKind, BufferSlot, Usage};

/// WebGPU's defaults.
pub(super) const MAX_GROUP: u64 = 3;
pub(super) const MAX_UNIFORM_BYTES: u64 = 1 << 16;

pub(super) struct Reflection<'a> {
    pub source: &'a str,
    pub module: &'a Module,
    pub entry_point: &'a FunctionInfo,
}

impl Reflection<'_> {
    pub(super) fn interface(&self) -> Result<Interface> {
        let mut interface = Interface::default();
        for (handle, _) in self.module.global_variables.iter() {
            self.add_variable(handle, &mut interface)?;
        }
        for (handle, constant) in self.module.overrides.iter() {
            // Nameless ones are naga's own, for expressions of overrides.
            let Some(name) = constant.name.clone() else { continue };
            let scalar = self.module.types[constant.ty].inner.scalar_kind();
            interface.overrides.push(Override {
                key: constant.id.map_or_else(|| name.clone(), |id| id.to_string()),
                named: self.named(name, self.module.overrides.get_span(handle)),
                element: scalar.map_or(ElementType::F32, element_of),
                is_required: constant.init.is_none(),
            });
        }
        Ok(interface)
    }

    /// For a translation, whose interface comes from its GLSL.
    pub(super) fn note_usage(&self, interface: &mut Interface) {
        let variables = self.module.global_variables.iter();
        let usages = variables.filter_map(|(handle, it)| Some((it.binding?, usage_of(self.entry_point[handle]))));
        let usages: naga::FastHashMap<_, _> = usages.map(|(at, usage)| ((at.group, at.binding), usage)).collect();
        for Buffer { slot, usage, .. } in &mut interface.buffers {
            *usage = usages.get(&(slot.group, slot.binding)).copied().unwrap_or_default();
        }
    }

    fn named(&self, name: String, span: naga::Span) -> Named {
        let last_word = name.rsplit('.').next().unwrap_or_default();
        Named { place: Place::of(self.source, span.to_range().unwrap_or_default().start, last_word), name }
    }

    fn add_variable(&self, handle: Handle<naga::GlobalVariable>, interface: &mut Interface) -> Result<()> {
        let (variable, usage) = (&self.module.global_variables[handle], self.entry_point[handle]);
        let name = variable.name.clone().unwrap_or_default();
        let named = self.named(name, self.module.global_variables.get_span(handle));
        let kind = match variable.space {
            AddressSpace::Uniform => Some(BufferKind::Uniform),
            AddressSpace::Storage { access } if access.contains(StorageAccess::STORE) => Some(BufferKind::Writable),
            AddressSpace::Storage { .. } => Some(BufferKind::ReadOnly),
            AddressSpace::Private | AddressSpace::WorkGroup => return Ok(()),
            _ => None,
        };
        // With one entry point an unused buffer stays: a browser's compiler may count as used what naga does not.
        if usage.is_empty() && (kind.is_none() || self.module.entry_points.len() > 1) {
            interface.ignored.push(named.name);
            return Ok(());
        }
        let (Some(kind), Some(at)) = (kind, &variable.binding) else { return Err(named.unbindable()) };
        Error::check_limit(format_args!("the group of {named}"), at.group.into(), MAX_GROUP)?;

        let inner = &self.module.types[variable.ty].inner;
        let bytes = inner.size(self.module.to_ctx());
        let mut buffer = Buffer {
            named,
            aliases: variable.name.iter().chain(&self.module.types[variable.ty].name).cloned().collect(),
            slot: BufferSlot { group: at.group, binding: at.binding, kind },
            usage: usage_of(usage),
            element: self.sole_element(variable.ty),
            least_words: bytes.div_ceil(4) as usize,
            is_fixed_size: !inner.is_dynamically_sized(&self.module.types),
            cells: Vec::new(),
            defaults: Vec::new(),
        };
        if kind == BufferKind::Uniform {
            Error::check_limit(format_args!("the size of {} in bytes", buffer.named), bytes.into(), MAX_UNIFORM_BYTES)?;
            self.add_member(buffer.named.clone(), variable.ty, 0, &mut buffer, interface)?;
        }
        interface.buffers.push(buffer);
        Ok(())
    }

    fn add_member(
        &self,
        named: Named,
        ty: Handle<Type>,
        offset: u32,
        buffer: &mut Buffer,
        interface: &mut Interface,
    ) -> Result<()> {
        let (index, start) = (interface.members.len(), buffer.cells.len());
        interface.members.push(Member { named: named.clone(), buffer: interface.buffers.len(), cells: start..start });
        if let TypeInner::Struct { members, .. } = &self.module.types[ty].inner {
            for member in members {
                let path = format!("{}.{}", named.name, member.name.as_deref().unwrap_or_default());
                let named = self.named(path, self.module.types.get_span(ty));
                self.add_member(named, member.ty, offset + member.offset, buffer, interface)?;
            }
        } else if self.add_cells(ty, offset, &mut buffer.cells).is_none() {
            return Err(named.has_other_numbers());
        }
        interface.members[index].cells.end = buffer.cells.len();
        Ok(())
    }

    fn add_cells(&self, ty: Handle<Type>, offset: u32, cells: &mut Vec<(usize, ElementType)>) -> Option<()> {
        let (scalar, columns, rows) = match self.module.types[ty].inner {
            TypeInner::Scalar(scalar) => (scalar, 1, 1),
            TypeInner::Vector { size, scalar } => (scalar, 1, size as usize),
            TypeInner::Matrix { columns, rows, scalar } => (scalar, columns as usize, rows as usize),
            TypeInner::Array { base, size: ArraySize::Constant(count), stride } => {
                return (0..count.get()).try_for_each(|index| self.add_cells(base, offset + index * stride, cells));
            }
            TypeInner::Struct { ref members, .. } => {
                return members.iter().try_for_each(|member| self.add_cells(member.ty, offset + member.offset, cells));
            }
            _ => return None,
        };
        // A column of three is as far from the next as a column of four.
        let word = |cell: usize| offset as usize / 4 + cell / rows * rows.next_power_of_two() + cell % rows;
        cells.extend((0..columns * rows).map(|cell| (word(cell), element_of(scalar.kind))));
        (scalar.width == 4).then_some(())
    }

    fn sole_element(&self, ty: Handle<Type>) -> Option<ElementType> {
        match self.module.types[ty].inner {
            TypeInner::Array { base, .. } => self.sole_element(base),
            TypeInner::Struct { ref members, .. } => {
                members.iter().map(|member| self.sole_element(member.ty)).reduce(|a, b| a.filter(|_| a == b))?
            }
            TypeInner::Atomic(scalar)
            | TypeInner::Scalar(scalar)
            | TypeInner::Vector { scalar, .. }
            | TypeInner::Matrix { scalar, .. } => (scalar.width == 4).then(|| element_of(scalar.kind)),
            _ => None,
        }
    }
}

fn usage_of(usage: GlobalUse) -> Usage {
    Usage {
        reads: usage.intersects(GlobalUse::READ | GlobalUse::ATOMIC),
        writes: usage.intersects(GlobalUse::WRITE | GlobalUse::ATOMIC),
    }
}

fn element_of(kind: ScalarKind) -> ElementType {
    match kind {
        ScalarKind::Uint | ScalarKind::Bool => ElementType::U32,
        ScalarKind::Sint | ScalarKind::AbstractInt => ElementType::I32,
        ScalarKind::Float | ScalarKind::AbstractFloat => ElementType::F32,
    }
}
