//! What a shader takes, by the names that its author gave.

use std::fmt;
use std::ops::Range;

use crate::base::{ElementType, Error, Result};
use crate::recording::{BufferKind, BufferSlot, Usage};

/// A position in the user's source, counted from 1.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Place {
    line: usize,
    column: usize,
}

#[cfg(any(feature = "kernels", library_js))]
impl Place {
    pub(crate) fn at(source: &str, offset: usize) -> Self {
        let before = source.get(..offset).unwrap_or(source);
        let line = before.rsplit('\n').next().unwrap_or_default();
        Self { line: before.matches('\n').count() + 1, column: line.chars().count() + 1 }
    }

    /// Where the identifier `name` first stands, from `offset` on.
    pub(crate) fn of(source: &str, offset: usize, name: &str) -> Self {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let stands_alone = |at: &usize| {
            *at >= offset && !source[..*at].ends_with(is_word) && !source[at + name.len()..].starts_with(is_word)
        };
        Self::at(source, source.match_indices(name).map(|(at, _)| at).find(stands_alone).unwrap_or(offset))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}

/// A name with its place, as errors quote it.
#[derive(Clone, Debug)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Named {
    pub name: String,
    pub place: Place,
}

impl fmt::Display for Named {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, self.place)
    }
}

#[cfg(feature = "kernels")]
impl Named {
    pub(super) fn unbindable(&self) -> Error {
        Error::unsupported(format_args!("{self} is neither a uniform nor a storage buffer"))
    }

    pub(super) fn has_other_numbers(&self) -> Error {
        Error::unsupported(format_args!("{self} is a uniform of other numbers than f32, u32 and i32"))
    }
}

/// A uniform or a storage array.
#[derive(Clone, Debug)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Buffer {
    pub named: Named,
    /// GLSL's other names for it: the block's, and the only member's.
    pub aliases: Vec<String>,
    pub slot: BufferSlot,
    pub usage: Usage,
    /// None where the types are mixed.
    pub element: Option<ElementType>,
    pub least_words: usize,
    pub is_fixed_size: bool,
    /// Where each of a uniform's numbers lies, in the order they are declared.
    pub cells: Vec<(usize, ElementType)>,
    /// The cells that need not be bound, with the word that each then holds.
    pub defaults: Vec<(usize, u32)>,
}

/// A uniform, or a member of one at any depth, whose name is its path.
#[derive(Clone, Debug)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Member {
    pub named: Named,
    pub buffer: usize,
    pub cells: Range<usize>,
}

#[derive(Clone, Debug)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Override {
    pub named: Named,
    /// What the compiler and the driver call it: its `@id`, or else its name.
    pub key: String,
    /// A `bool` is a `u32`.
    pub element: ElementType,
    pub is_required: bool,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Interface {
    pub buffers: Vec<Buffer>,
    /// A struct comes before its members.
    pub members: Vec<Member>,
    pub overrides: Vec<Override>,
    /// Declared, but no part of the pipeline.
    pub ignored: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Storage(usize),
    Member(usize),
    Override(usize),
    Ignored,
}

impl Interface {
    /// Adds numbers of one type that lie side by side: all that WebGL's uniforms and textures can be.
    #[cfg(library_js)]
    pub(crate) fn push_plain(
        &mut self,
        name: String,
        place: Place,
        kind: BufferKind,
        element: ElementType,
        count: usize,
    ) {
        let (named, buffer, is_uniform) = (Named { name, place }, self.buffers.len(), kind == BufferKind::Uniform);
        if is_uniform {
            self.members.push(Member { named: named.clone(), buffer, cells: 0..count });
        }
        self.buffers.push(Buffer {
            named,
            aliases: Vec::new(),
            slot: BufferSlot { group: 0, binding: buffer as u32, kind },
            usage: Usage { reads: kind != BufferKind::Writable, writes: kind == BufferKind::Writable },
            element: Some(element),
            least_words: count,
            is_fixed_size: is_uniform,
            cells: if is_uniform { (0..count).map(|word| (word, element)).collect() } else { Vec::new() },
            defaults: Vec::new(),
        });
    }

    fn storage(&self) -> impl Iterator<Item = (usize, &Buffer)> {
        self.buffers.iter().enumerate().filter(|(_, buffer)| buffer.slot.kind != BufferKind::Uniform)
    }

    /// None if the shader has no such name. A member may be named by the end of its path, where that is unique.
    pub(crate) fn find(&self, name: &str) -> Result<Option<Target>> {
        let exact = (self.storage().find(|(_, buffer)| buffer.named.name == name).map(|(at, _)| Target::Storage(at)))
            .or_else(|| self.members.iter().position(|member| member.named.name == name).map(Target::Member))
            .or_else(|| self.overrides.iter().position(|known| known.named.name == name).map(Target::Override))
            .or_else(|| self.ignored.iter().any(|known| known == name).then_some(Target::Ignored));
        if exact.is_some() {
            return Ok(exact);
        }
        let aliased = self.storage().filter(|(_, buffer)| buffer.aliases.iter().any(|alias| alias == name));
        let ending = format!(".{name}");
        let members = self.members.iter().enumerate().filter(|(_, member)| member.named.name.ends_with(&ending));
        let (targets, names): (Vec<_>, Vec<_>) = (aliased.map(|(at, buffer)| (Target::Storage(at), &buffer.named)))
            .chain(members.map(|(at, member)| (Target::Member(at), &member.named)))
            .map(|(target, named)| (target, named.name.as_str()))
            .unzip();
        if targets.len() > 1 {
            let found = format_args!("\"{name}\", which is ambiguous");
            return Err(Error::invalid("a binding's name", found, names.join(" or ")));
        }
        Ok(targets.first().copied())
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let storage = self.storage().map(|(_, buffer)| &buffer.named);
        let others = self.members.iter().map(|member| &member.named).chain(self.overrides.iter().map(|it| &it.named));
        storage.chain(others).map(|named| named.name.as_str())
    }

    /// The storage array that the bundle's `field` names.
    pub(crate) fn role(&self, field: &str, name: &str, must_be_writable: bool) -> Result<usize> {
        let fits = |buffer: &Buffer| !must_be_writable || buffer.slot.kind == BufferKind::Writable;
        if let Some(Target::Storage(index)) = self.find(name)?
            && fits(&self.buffers[index])
        {
            return Ok(index);
        }
        let known: Vec<_> = self.storage().filter(|(_, it)| fits(it)).map(|(_, it)| it.named.name.as_str()).collect();
        let kind = if must_be_writable { "writable storage arrays" } else { "storage arrays" };
        let expected = format_args!("one of the shader's {kind}: {}", list(&known));
        Err(Error::invalid(field, format_args!("\"{name}\""), expected))
    }
}

pub(crate) fn list(names: &[&str]) -> String {
    if names.is_empty() { "it has none".into() } else { names.join(", ") }
}
