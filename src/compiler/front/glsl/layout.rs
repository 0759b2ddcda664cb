//! How a type lies in a buffer or in shared memory, and the WGSL type that lies the same way.
//!
//! That is the type of its values, unless it holds atomics, booleans, or the padding of std140.

use std::rc::Rc;

use naga::{FastHashMap, FastHashSet};

use super::mistake::{Outcome, wrong};
use super::types::{Scalar, Struct, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rules {
    Std430,
    /// As std430, with atomics where the shader's atomic functions lead.
    Atomic,
    /// As std430, with atomics throughout: only those are sure to see what other workgroups write.
    Coherent,
    Std140,
    /// As std140, with the matrices of std430: as near to that as WGSL lets a uniform come.
    TightMatrices,
}

impl Rules {
    /// Whether it, and each element of it, starts at a multiple of 16 bytes.
    fn rounds(self, ty: &Type) -> bool {
        match self {
            Self::Std140 => !matches!(ty.shape(), Some((_, 1, _))),
            Self::TightMatrices => ty.shape().is_none(),
            _ => false,
        }
    }
}

pub(super) struct Layout {
    pub wgsl: String,
    /// Whether that is the type of its values.
    pub is_plain: bool,
    pub bytes: u64,
    align: u64,
    pub form: Form,
}

pub(super) enum Form {
    /// An atomic float is held as its bits.
    Scalar {
        is_atomic: bool,
    },
    /// A padded element is the field `value` of a struct.
    Elements {
        element: Rc<Layout>,
        stride: u64,
        is_padded: bool,
    },
    Fields(Vec<(u64, Rc<Layout>)>),
}

impl Layout {
    /// WGSL's sizes are 31-bit.
    pub(super) fn check_size(&self, name: &str) -> Outcome<()> {
        let (bytes, limit) = (self.bytes, i32::MAX as u64);
        if bytes > limit {
            return Err(wrong(format_args!("{name} takes {bytes} bytes, past the limit of {limit}")));
        }
        Ok(())
    }

    /// With its offset.
    pub(super) fn part(self: &Rc<Self>, index: u32) -> (u64, Rc<Self>) {
        match &self.form {
            Form::Scalar { .. } => (0, Rc::clone(self)),
            Form::Elements { element, stride, .. } => (u64::from(index) * stride, Rc::clone(element)),
            Form::Fields(fields) => fields[index as usize].clone(),
        }
    }
}

#[derive(Default)]
pub(super) struct Layouts {
    pub atomic_names: FastHashSet<String>,
    known: FastHashMap<(String, Rules), Rc<Layout>>,
    /// The structs that they need.
    pub declarations: Vec<String>,
}

impl Layouts {
    pub(super) fn of(&mut self, ty: &Type, rules: Rules) -> Rc<Layout> {
        let key = (ty.wgsl(), rules);
        if let Some(known) = self.known.get(&key) {
            return Rc::clone(known);
        }
        let layout = Rc::new(match ty {
            Type::Numbers { scalar, rows: 1, .. } => scalar_layout(*scalar, rules),
            Type::Struct(definition) => self.fields(definition, rules),
            _ => self.elements(ty, rules),
        });
        self.known.insert(key, Rc::clone(&layout));
        layout
    }

    /// For what may be written, and has this name.
    pub(super) fn writable_rules(&self, name: &str) -> Rules {
        if self.atomic_names.contains(name) { Rules::Atomic } else { Rules::Std430 }
    }

    fn declare(&mut self, fields: &str) -> String {
        let name = format!("_Stored{}", self.declarations.len());
        self.declarations.push(format!("struct {name} {{ {fields} }}"));
        name
    }

    fn elements(&mut self, ty: &Type, rules: Rules) -> Layout {
        let (element, count) = (self.of(&ty.part(0), rules), u64::from(ty.parts()));
        let is_vector = matches!(ty.shape(), Some((_, 1, _)));
        let natural = element.bytes.next_multiple_of(element.align);
        let stride = if rules.rounds(ty) { natural.next_multiple_of(16) } else { natural };
        let is_padded = stride != if element.is_plain { natural } else { element.bytes };
        let is_plain = element.is_plain && !is_padded;
        let inner = match is_padded {
            true => self.declare(&format!("@size({stride}) value: {}", element.wgsl)),
            false => element.wgsl.clone(),
        };
        let wgsl = match ty {
            _ if is_plain => ty.wgsl(),
            Type::Array(_, None) => format!("array<{inner}>"),
            Type::Numbers { scalar: Scalar::Bool, .. } => format!("vec{count}<u32>"),
            _ => format!("array<{inner}, {count}>"),
        };
        let align = element.align * if is_vector { count.next_power_of_two() } else { 1 };
        Layout { wgsl, is_plain, bytes: count * stride, align, form: Form::Elements { element, stride, is_padded } }
    }

    fn fields(&mut self, definition: &Struct, rules: Rules) -> Layout {
        let mut fields = Vec::new();
        let (mut end, mut free, mut align, mut is_plain) = (0_u64, 0_u64, 1, true);
        for field in &definition.fields {
            let layout =
                self.of(&field.ty, if rules == Rules::Atomic { self.writable_rules(&field.name) } else { rules });
            let grid = if rules.rounds(&field.ty) { 16 } else { 1 };
            let offset = free.max(field.offset.unwrap_or(0).into()).next_multiple_of(layout.align.max(grid));
            is_plain &= layout.is_plain && offset == end.next_multiple_of(layout.align);
            (end, align) = (offset + layout.bytes, align.max(layout.align));
            free = end.next_multiple_of(grid);
            fields.push((offset, layout));
        }
        let bytes = end.next_multiple_of(align);
        let wgsl = if is_plain { definition.wgsl.clone() } else { self.declare_fields(definition, &fields, bytes) };
        Layout { wgsl, is_plain, bytes, align, form: Form::Fields(fields) }
    }

    /// Each field is as large as the way to the next.
    fn declare_fields(&mut self, definition: &Struct, fields: &[(u64, Rc<Layout>)], bytes: u64) -> String {
        let lead = fields.first().map(|(offset, _)| *offset).filter(|offset| *offset > 0);
        let mut list = Vec::from_iter(lead.map(|lead| format!("@size({lead}) _lead: u32")));
        for (index, (field, (offset, layout))) in definition.fields.iter().zip(fields).enumerate() {
            let room = fields.get(index + 1).map_or(bytes, |(next, _)| *next) - offset;
            let size = if field.ty.is_unsized() { String::new() } else { format!("@size({room}) ") };
            list.push(format!("{size}{}: {}", field.wgsl, layout.wgsl));
        }
        self.declare(&list.join(", "))
    }
}

fn scalar_layout(scalar: Scalar, rules: Rules) -> Layout {
    let is_atomic = matches!(rules, Rules::Atomic | Rules::Coherent) && scalar != Scalar::Bool && scalar.bytes() == 4;
    let wgsl = match scalar {
        Scalar::Bool => "u32".into(),
        Scalar::Float if is_atomic => "atomic<u32>".into(),
        _ if is_atomic => format!("atomic<{}>", scalar.wgsl()),
        _ => scalar.wgsl().into(),
    };
    let (is_plain, bytes) = (wgsl == scalar.wgsl(), scalar.bytes());
    Layout { wgsl, is_plain, bytes, align: bytes, form: Form::Scalar { is_atomic } }
}
