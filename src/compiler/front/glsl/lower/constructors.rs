//! Constructors, and initialisers in braces.

use super::Lowerer;
use crate::compiler::front::glsl::mistake::{Outcome, wrong};
use crate::compiler::front::glsl::syntax::{Expression, ExpressionKind as Kind};
use crate::compiler::front::glsl::types::{Scalar, Type};
use crate::compiler::front::glsl::value::Value;

impl Lowerer {
    /// Its type is `ty`, or where that is an unsized array, one of the length given.
    pub(super) fn initial_value(&mut self, ty: &Type, expression: &Expression) -> Outcome<Value> {
        let Kind::List(items) = &*expression.kind else {
            let value = self.value(expression)?;
            let is_sized_by_it =
                ty.is_unsized() && matches!(&value.ty, Type::Array(..)) && value.ty.part(0) == ty.part(0);
            return if is_sized_by_it { Ok(value) } else { value.converted(ty).map_err(|it| it.at(expression.at)) };
        };
        let ty = with_parts(ty, items.len()).map_err(|mistake| mistake.at(expression.at))?;
        let mut parts = Vec::new();
        for (index, item) in (0..).zip(items) {
            let part = self.initial_value(&ty.part(index), item)?;
            parts.push(self.settled(part));
        }
        Ok(Value::compose(ty, &parts))
    }

    pub(super) fn construct(&mut self, ty: &Type, mut arguments: Vec<Value>) -> Outcome<Value> {
        let Some((scalar, columns, rows)) = ty.shape() else {
            let ty = with_parts(ty, arguments.len())?;
            let parts = (0..).zip(arguments).map(|(index, argument)| argument.converted(&ty.part(index)));
            return Ok(Value::compose(ty.clone(), &parts.collect::<Outcome<Vec<_>>>()?));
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

fn with_parts(ty: &Type, count: usize) -> Outcome<Type> {
    match ty {
        Type::Array(_, None) if count > 0 => Type::array(ty.part(0), Some(count as u32)),
        _ if count > 0 && ty.parts() as usize == count => Ok(ty.clone()),
        _ => Err(wrong(format_args!("{ty} is given {count} values; expected {}", ty.parts()))),
    }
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
