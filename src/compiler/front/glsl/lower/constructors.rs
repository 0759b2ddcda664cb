//! Constructors, and initialisers in braces.

use super::Lowerer;
use crate::compiler::front::glsl::mistake::{Outcome, wrong};
use crate::compiler::front::glsl::syntax::{Expression, ExpressionKind as Kind};
use crate::compiler::front::glsl::types::{Scalar, Type};
use crate::compiler::front::glsl::value::Value;

impl Lowerer {
    /// Its type is `ty`, with any missing sizes filled in.
    pub(super) fn initial_value(&mut self, ty: &Type, expression: &Expression) -> Outcome<Value> {
        let Kind::List(items) = &*expression.kind else {
            return fitted(ty, self.value(expression)?).map_err(|mistake| mistake.at(expression.at));
        };
        check_count(ty, items.len()).map_err(|mistake| mistake.at(expression.at))?;
        let mut parts = Vec::new();
        for (index, item) in (0..).zip(items) {
            let part = self.initial_value(&ty.part(index), item)?;
            parts.push(self.settled(part));
        }
        assemble(ty, parts)
    }

    pub(super) fn construct(&mut self, ty: &Type, mut arguments: Vec<Value>) -> Outcome<Value> {
        let Some((scalar, columns, rows)) = ty.shape() else {
            return check_count(ty, arguments.len()).and_then(|()| assemble(ty, arguments));
        };
        if let Some(other) = arguments.iter().find(|argument| argument.ty.shape().is_none()) {
            return Err(wrong(format_args!("{ty} cannot be made of {}", other.ty)));
        }
        if let [only] = &arguments[..] {
            if only.ty.with_scalar(scalar) == *ty || (only.ty.is_scalar() && columns == 1) {
                return Ok(arguments.remove(0).cast(scalar).splat(rows));
            }
            if columns > 1 && (only.ty.is_scalar() || only.ty.is_matrix() || only.ty.parts() == rows) {
                let only = self.settled(arguments.remove(0).cast(scalar));
                return Ok(matrix(ty, &|column, row| widened(&only, scalar, column, row)));
            }
        }
        let mut numbers = Vec::new();
        for argument in arguments {
            let argument = if argument.ty.is_scalar() { argument } else { self.settled(argument) };
            flatten(argument, &mut numbers);
        }
        if numbers.len() < (columns * rows) as usize {
            return Err(wrong(format_args!("{ty} is given {} numbers; expected {}", numbers.len(), columns * rows)));
        }
        let number = |column: u32, row: u32| numbers[(column * rows + row) as usize].clone().cast(scalar);
        Ok(match (columns, rows) {
            (1, 1) => number(0, 0),
            (1, _) => Value::compose(ty.clone(), &(0..rows).map(|row| number(0, row)).collect::<Vec<_>>()),
            _ => matrix(ty, &number),
        })
    }
}

fn fitted(ty: &Type, value: Value) -> Outcome<Value> {
    if ty.is_completed_by(&value.ty) { Ok(value) } else { value.converted(ty) }
}

fn check_count(ty: &Type, count: usize) -> Outcome<()> {
    let fits = count > 0 && (matches!(ty, Type::Array(_, None)) || ty.parts() as usize == count);
    fits.then_some(()).ok_or_else(|| wrong(format_args!("{ty} is given {count} values; expected {}", ty.parts())))
}

/// An array takes its missing sizes from the count of parts, and from the first.
fn assemble(ty: &Type, parts: Vec<Value>) -> Outcome<Value> {
    let ty = match ty {
        Type::Array(element, _) => Type::array(fitted(element, parts[0].clone())?.ty, Some(parts.len() as u32))?,
        _ => ty.clone(),
    };
    let parts = (0..).zip(parts).map(|(index, part)| part.converted(&ty.part(index))).collect::<Outcome<Vec<_>>>()?;
    Ok(Value::compose(ty, &parts))
}

fn flatten(value: Value, numbers: &mut Vec<Value>) {
    if value.ty.is_scalar() { numbers.push(value) } else { value.parts().for_each(|part| flatten(part, numbers)) }
}

fn matrix(ty: &Type, number: &dyn Fn(u32, u32) -> Value) -> Value {
    let vector = ty.part(0);
    let column =
        |index| Value::compose(vector.clone(), &(0..vector.parts()).map(|row| number(index, row)).collect::<Vec<_>>());
    Value::compose(ty.clone(), &(0..ty.parts()).map(column).collect::<Vec<_>>())
}

/// A scalar fills the diagonal. A matrix goes on as the identity does. A vector, beyond GLSL, is each column.
fn widened(source: &Value, scalar: Scalar, column: u32, row: u32) -> Value {
    match source.ty.shape() {
        Some((_, 1, 1)) if column == row => source.clone(),
        Some((_, 1, 2..)) => source.part(row),
        Some((_, columns @ 2.., rows)) if column < columns && row < rows => source.part(column).part(row),
        _ => Value::filled(scalar.into(), f64::from(column == row)),
    }
}
