//! GLSL's types, and their names in both languages.

use std::fmt;
use std::rc::Rc;

use super::mistake::{Offset, Outcome, wrong};

/// WGSL's own limit.
const MAX_NESTING: u32 = 255;
/// More than any buffer holds.
const MAX_SCALARS: u64 = 1 << 30;

/// In the order of implicit conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scalar {
    Bool,
    Int,
    Uint,
    Half,
    Float,
    Double,
}

impl Scalar {
    const ALL: [Self; 6] = [Self::Bool, Self::Int, Self::Uint, Self::Half, Self::Float, Self::Double];

    fn glsl(self) -> &'static str {
        ["bool", "int", "uint", "float16_t", "float", "double"][self as usize]
    }

    /// What comes before `vec` and `mat`.
    fn prefix(self) -> &'static str {
        ["b", "i", "u", "f16", "", "d"][self as usize]
    }

    pub(super) fn wgsl(self) -> &'static str {
        ["bool", "i32", "u32", "f16", "f32", "f64"][self as usize]
    }

    pub(super) fn bytes(self) -> u64 {
        [4, 4, 4, 2, 4, 8][self as usize]
    }

    pub(super) fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }

    pub(super) fn is_float(self) -> bool {
        self >= Self::Half
    }

    /// A half has no literal, so it takes a float.
    pub(super) fn converts_to(self, other: Self) -> bool {
        self == other || (self != Self::Bool && self < other) || (self, other) == (Self::Float, Self::Half)
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Type {
    #[default]
    Void,
    /// A scalar, a vector or a matrix. A vector is one column.
    Numbers {
        scalar: Scalar,
        columns: u32,
        rows: u32,
    },
    Array(Rc<Type>, Option<u32>),
    Struct(Rc<Struct>),
}

pub(super) struct Struct {
    pub name: String,
    pub wgsl: String,
    pub fields: Vec<Field>,
    sole_scalar: Option<Scalar>,
    scalars: u64,
    nesting: u32,
}

#[derive(Clone)]
pub(super) struct Field {
    pub at: Offset,
    pub name: String,
    pub wgsl: String,
    pub ty: Type,
    /// From `layout(offset = …)`.
    pub offset: Option<u32>,
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        self.wgsl == other.wgsl
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }
}

impl Type {
    /// With one row, a scalar.
    pub(super) fn vector(scalar: Scalar, rows: u32) -> Self {
        Self::Numbers { scalar, columns: 1, rows }
    }

    pub(super) fn array(element: Self, length: Option<u32>) -> Outcome<Self> {
        if element == Self::Void {
            return Err(wrong(format_args!("there can be no array of {element}")));
        }
        Self::Array(element.into(), length).within_limits()
    }

    pub(super) fn structure(name: String, wgsl: String, fields: Vec<Field>) -> Outcome<Self> {
        let scalars = fields.iter().map(|field| field.ty.scalars()).sum();
        let nesting = 1 + fields.iter().map(|field| field.ty.nesting()).max().unwrap_or(0);
        let each = fields.iter().map(|field| field.ty.sole_scalar());
        let sole_scalar = each.reduce(|a, b| a.filter(|_| a == b)).flatten();
        Self::Struct(Rc::new(Struct { name, wgsl, fields, sole_scalar, scalars, nesting })).within_limits()
    }

    fn within_limits(self) -> Outcome<Self> {
        match (self.scalars(), self.nesting()) {
            (count, _) if count > MAX_SCALARS => {
                Err(wrong(format_args!("{self} holds {count} numbers, past the limit of {MAX_SCALARS}")))
            }
            (_, depth) if depth > MAX_NESTING => {
                Err(wrong(format_args!("this type is nested {depth} deep, past the limit of {MAX_NESTING}")))
            }
            _ => Ok(self),
        }
    }

    pub(super) fn built_in(name: &str) -> Option<Self> {
        let name = match name {
            "void" => return Some(Self::Void),
            "int32_t" | "uint32_t" | "float32_t" => name.trim_end_matches("32_t"),
            _ => name,
        };
        let side = |digit: &str| ["2", "3", "4"].iter().position(|it| *it == digit).map(|index| index as u32 + 2);
        Scalar::ALL.into_iter().find_map(|scalar| {
            if name == scalar.glsl() {
                return Some(scalar.into());
            }
            let rest = name.strip_prefix(scalar.prefix())?;
            if let Some(rows) = rest.strip_prefix("vec") {
                return Some(Self::vector(scalar, side(rows)?));
            }
            let sides = rest.strip_prefix("mat").filter(|_| scalar.is_float())?;
            let (columns, rows) = sides.split_once('x').unwrap_or((sides, sides));
            Some(Self::Numbers { scalar, columns: side(columns)?, rows: side(rows)? })
        })
    }

    /// The scalar, the columns and the rows.
    pub(super) fn shape(&self) -> Option<(Scalar, u32, u32)> {
        if let Self::Numbers { scalar, columns, rows } = *self { Some((scalar, columns, rows)) } else { None }
    }

    pub(super) fn scalar(&self) -> Option<Scalar> {
        self.shape().map(|(scalar, ..)| scalar)
    }

    /// What all its numbers are stored as, if they are alike.
    pub(super) fn sole_scalar(&self) -> Option<Scalar> {
        match self {
            Self::Array(element, _) => element.sole_scalar(),
            Self::Struct(it) => it.sole_scalar,
            _ => self.scalar().map(|scalar| if scalar == Scalar::Bool { Scalar::Uint } else { scalar }),
        }
    }

    pub(super) fn is_scalar(&self) -> bool {
        matches!(self.shape(), Some((_, 1, 1)))
    }

    pub(super) fn is_matrix(&self) -> bool {
        matches!(self.shape(), Some((_, 2.., _)))
    }

    pub(super) fn is_unsized(&self) -> bool {
        match self {
            Self::Array(element, length) => length.is_none() || element.is_unsized(),
            Self::Struct(it) => it.fields.last().is_some_and(|field| field.ty.is_unsized()),
            _ => false,
        }
    }

    /// Whether `other` is this type, with any missing sizes filled in.
    pub(super) fn is_completed_by(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(own, length), Self::Array(element, given)) => {
                (length.is_none() || length == given) && own.is_completed_by(element)
            }
            _ => self == other,
        }
    }

    pub(super) fn with_scalar(&self, scalar: Scalar) -> Self {
        self.shape().map_or_else(|| self.clone(), |(_, columns, rows)| Self::Numbers { scalar, columns, rows })
    }

    pub(super) fn converts_to(&self, other: &Self) -> bool {
        match (self.scalar(), other.scalar()) {
            (Some(from), Some(to)) => from.converts_to(to) && self.with_scalar(to) == *other,
            _ => self == other,
        }
    }

    /// How many components, columns, elements or fields it has. An unsized array counts as one element.
    pub(super) fn parts(&self) -> u32 {
        match self {
            Self::Void | Self::Numbers { rows: 1, .. } => 0,
            Self::Numbers { columns: 1, rows, .. } => *rows,
            Self::Numbers { columns, .. } => *columns,
            Self::Array(_, length) => length.unwrap_or(1),
            Self::Struct(it) => it.fields.len() as u32,
        }
    }

    pub(super) fn part(&self, index: u32) -> Self {
        match self {
            Self::Void => Self::Void,
            Self::Numbers { scalar, columns, rows } => Self::vector(*scalar, if *columns > 1 { *rows } else { 1 }),
            Self::Array(element, _) => Self::clone(element),
            Self::Struct(it) => it.fields[index as usize].ty.clone(),
        }
    }

    pub(super) fn scalars(&self) -> u64 {
        if let Self::Struct(it) = self { it.scalars } else { self.scalars_before(self.parts()).max(1) }
    }

    pub(super) fn scalars_before(&self, part: u32) -> u64 {
        match self {
            Self::Struct(it) => it.fields[..part as usize].iter().map(|field| field.ty.scalars()).sum(),
            _ if part == 0 => 0,
            _ => u64::from(part) * self.part(0).scalars(),
        }
    }

    fn nesting(&self) -> u32 {
        match self {
            Self::Array(element, _) => 1 + element.nesting(),
            Self::Struct(it) => it.nesting,
            _ => 0,
        }
    }

    pub(super) fn wgsl(&self) -> String {
        match self {
            Self::Void => String::new(),
            Self::Numbers { scalar, rows: 1, .. } => scalar.wgsl().into(),
            Self::Numbers { scalar, columns: 1, rows } => format!("vec{rows}<{}>", scalar.wgsl()),
            Self::Numbers { scalar, columns, rows } => format!("mat{columns}x{rows}<{}>", scalar.wgsl()),
            Self::Array(element, None) => format!("array<{}>", element.wgsl()),
            Self::Array(element, Some(length)) => format!("array<{}, {length}>", element.wgsl()),
            Self::Struct(it) => it.wgsl.clone(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => formatter.write_str("void"),
            Self::Numbers { scalar, rows: 1, .. } => formatter.write_str(scalar.glsl()),
            Self::Numbers { scalar, columns: 1, rows } => write!(formatter, "{}vec{rows}", scalar.prefix()),
            Self::Numbers { scalar, columns, rows } => write!(formatter, "{}mat{columns}x{rows}", scalar.prefix()),
            Self::Array(element, length) => {
                let inner = element.to_string();
                let (name, sizes) = inner.split_at(inner.find('[').unwrap_or(inner.len()));
                write!(formatter, "{name}[{}]{sizes}", length.map(|it| it.to_string()).unwrap_or_default())
            }
            Self::Struct(it) => formatter.write_str(&it.name),
        }
    }
}
