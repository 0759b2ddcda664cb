//! An expression as WGSL, with its type and, where they are known, its numbers.

use std::rc::Rc;

use super::mistake::{Outcome, wrong};
use super::types::{Scalar, Type};

/// A larger constant is computed by the shader.
const MAX_CONSTANT_SCALARS: u64 = 1 << 16;

/// WGSL has no literal for an infinity or a NaN, and refuses a constant expression that gives one.
pub(super) const FROM_BITS: &str = "fn _from_bits(bits: u32) -> f32 { return bitcast<f32>(bits); }";

#[derive(Clone)]
pub(super) struct Value {
    /// It has no side effect, and needs no brackets around it.
    pub code: String,
    pub ty: Type,
    /// Each of its scalars in order. An `f64` holds any of them exactly.
    pub constant: Option<Rc<[f64]>>,
}

impl Value {
    pub(super) fn new(ty: Type, code: String) -> Self {
        Self { code, ty, constant: None }
    }

    pub(super) fn constant(ty: Type, numbers: &[f64]) -> Self {
        let code = literal(&ty, numbers);
        let is_exact = !matches!(ty.scalar(), Some(Scalar::Half | Scalar::Double));
        Self { code, ty, constant: is_exact.then(|| numbers.into()) }
    }

    /// A scalar or a vector of one number.
    pub(super) fn filled(ty: Type, number: f64) -> Self {
        let numbers = vec![number; ty.scalars() as usize];
        Self::constant(ty, &numbers)
    }

    pub(super) fn compose(ty: Type, parts: &[Self]) -> Self {
        let codes: Vec<_> = parts.iter().map(|part| part.code.as_str()).collect();
        let numbers = || parts.iter().map(|part| part.constant.as_deref()).collect::<Option<Vec<_>>>();
        let constant = (ty.scalars() <= MAX_CONSTANT_SCALARS).then(numbers).flatten().map(|it| it.concat().into());
        Self { code: format!("{}({})", ty.wgsl(), codes.join(", ")), ty, constant }
    }

    pub(super) fn part(&self, index: u32) -> Self {
        let ty = self.ty.part(index);
        if let Some(numbers) = &self.constant {
            let part = &numbers[self.ty.scalars_before(index) as usize..][..ty.scalars() as usize];
            if ty.shape().is_some() {
                return Self::constant(ty, part);
            }
            return Self { constant: Some(part.into()), ..Self { constant: None, ..self.clone() }.part(index) };
        }
        let code = match &self.ty {
            Type::Struct(definition) => format!("{}.{}", self.code, definition.fields[index as usize].wgsl),
            Type::Numbers { columns: 1, .. } => format!("{}.{}", self.code, ["x", "y", "z", "w"][index as usize]),
            _ => format!("{}[{index}]", self.code),
        };
        Self::new(ty, code)
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = Self> {
        (0..self.ty.parts()).map(|index| self.part(index))
    }

    /// The number of an integer constant.
    pub(super) fn integer(&self) -> Option<i64> {
        let is_integer = self.ty.is_scalar() && self.ty.scalar()?.is_integer();
        self.constant.as_ref().filter(|_| is_integer).map(|numbers| numbers[0] as i64)
    }

    /// As a constructor converts.
    pub(super) fn cast(self, scalar: Scalar) -> Self {
        let (Some(from), ty) = (self.ty.scalar(), self.ty.with_scalar(scalar)) else { return self };
        match &self.constant {
            _ if from == scalar => self,
            Some(numbers) => Self::constant(ty, &numbers.iter().map(|it| cast(*it, from, scalar)).collect::<Vec<_>>()),
            None => Self { code: format!("{}({})", ty.wgsl(), self.code), ty, constant: None },
        }
    }

    /// As an assignment converts.
    pub(super) fn converted(self, ty: &Type) -> Outcome<Self> {
        if !self.ty.converts_to(ty) {
            return Err(wrong(format_args!("expected {ty}, found {}", self.ty)));
        }
        Ok(if let Some(scalar) = ty.scalar() { self.cast(scalar) } else { self })
    }

    /// Makes a vector of a scalar.
    pub(super) fn splat(self, rows: u32) -> Self {
        let Some((scalar, 1, 1)) = self.ty.shape().filter(|_| rows > 1) else { return self };
        let ty = Type::vector(scalar, rows);
        let constant = self.constant.map(|number| number.repeat(rows as usize).into());
        Self { code: format!("{}({})", ty.wgsl(), self.code), ty, constant }
    }
}

/// The nearest number of this type, where integers wrap.
pub(super) fn cast(number: f64, from: Scalar, to: Scalar) -> f64 {
    match to {
        Scalar::Bool => f64::from(number != 0.0),
        Scalar::Int if from.is_float() => (number as i32).into(),
        Scalar::Uint if from.is_float() => (number as u32).into(),
        Scalar::Int => (number as i64 as i32).into(),
        Scalar::Uint => (number as i64 as u32).into(),
        Scalar::Half | Scalar::Float => (number as f32).into(),
        Scalar::Double => number,
    }
}

/// Of a scalar, a vector or a matrix.
fn literal(ty: &Type, numbers: &[f64]) -> String {
    let scalar = ty.scalar().unwrap_or(Scalar::Float);
    let literals: Vec<_> = numbers.iter().map(|number| scalar_literal(scalar, *number)).collect();
    if ty.is_scalar() { literals.concat() } else { format!("{}({})", ty.wgsl(), literals.join(", ")) }
}

fn scalar_literal(scalar: Scalar, number: f64) -> String {
    let text = match scalar {
        Scalar::Bool => (number != 0.0).to_string(),
        Scalar::Int if number == f64::from(i32::MIN) => format!("i32({number})"),
        Scalar::Int => format!("{}i", number as i32),
        Scalar::Uint => format!("{}u", number as u32),
        Scalar::Float if !number.is_finite() => format!("_from_bits({:#x}u)", (number as f32).to_bits()),
        // The shortest form of the largest float is a little larger, which Chromium refuses.
        Scalar::Float if number.abs() > 1e38 => format!("{number:?}f"),
        Scalar::Float => format!("{:?}f", number as f32),
        Scalar::Half | Scalar::Double => format!("{}({number:?})", scalar.wgsl()),
    };
    if text.starts_with('-') { format!("({text})") } else { text }
}
