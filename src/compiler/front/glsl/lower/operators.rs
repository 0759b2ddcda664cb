//! GLSL's operators, which convert and broadcast where WGSL's do not.

use super::memory::piecewise;
use super::{Lowerer, fold};
use crate::compiler::front::glsl::mistake::{Outcome, wrong};
use crate::compiler::front::glsl::types::{Scalar, Type};
use crate::compiler::front::glsl::value::Value;

impl Lowerer {
    pub(super) fn unary(&mut self, sign: &str, operand: Value) -> Outcome<Value> {
        let fits = |scalar: &Scalar| match sign {
            "!" => *scalar == Scalar::Bool,
            "~" => scalar.is_integer(),
            _ => *scalar != Scalar::Bool,
        };
        let Some(scalar) = operand.ty.scalar().filter(fits) else {
            return Err(wrong(format_args!("`{sign}` does not apply to {}", operand.ty)));
        };
        match sign {
            "+" => Ok(operand),
            "-" if operand.ty.is_matrix() => self.binary("*", operand, Value::filled(scalar.into(), -1.0)),
            "-" if scalar == Scalar::Uint => self.binary("-", Value::filled(scalar.into(), 0.0), operand),
            _ => Ok(fold::unary(sign, &operand)
                .unwrap_or_else(|| Value::new(operand.ty, format!("({sign}{})", operand.code)))),
        }
    }

    pub(super) fn binary(&mut self, sign: &str, left: Value, right: Value) -> Outcome<Value> {
        let types = (left.ty.clone(), right.ty.clone());
        let misfit = || wrong(format_args!("`{sign}` does not apply to {} and {}", types.0, types.1));
        if matches!(sign, "==" | "!=" | "^^") {
            let ty = if types.0.converts_to(&types.1) { &types.1 } else { &types.0 };
            let (Ok(left), Ok(right)) = (left.converted(ty), right.converted(ty)) else { return Err(misfit()) };
            if *ty == Type::Void {
                return Err(misfit());
            }
            let equal = self.equal(left, right)?;
            return if sign == "==" { Ok(equal) } else { self.unary("!", equal) };
        }
        let (Some(first), Some(second)) = (left.ty.scalar(), right.ty.scalar()) else { return Err(misfit()) };
        let (least, common) = (first.min(second), first.max(second));
        let (left, right) = match sign {
            "<<" | ">>" if least.is_integer() && common.is_integer() => (left, right.cast(Scalar::Uint)),
            "<<" | ">>" => return Err(misfit()),
            "&" | "|" if common == Scalar::Bool => (left, right),
            "&" | "|" | "^" if common.is_float() => return Err(misfit()),
            _ if least == Scalar::Bool => return Err(misfit()),
            _ => (left.cast(common), right.cast(common)),
        };
        if left.ty.is_matrix() || right.ty.is_matrix() {
            return self.with_matrix(sign, left, right).ok_or_else(misfit);
        }
        let rows = left.ty.parts().max(right.ty.parts());
        let (left, right) = (left.splat(rows), right.splat(rows));
        if left.ty.parts() == right.ty.parts() { Ok(self.componentwise(sign, left, right)) } else { Err(misfit()) }
    }

    /// Of two scalars, or two vectors of one size.
    pub(super) fn componentwise(&mut self, sign: &str, left: Value, mut right: Value) -> Value {
        let is_comparison = ["<", ">", "<=", ">=", "==", "!="].contains(&sign);
        let ty = if is_comparison { left.ty.with_scalar(Scalar::Bool) } else { left.ty.clone() };
        if let Some(folded) = fold::binary(&ty, sign, &left, &right) {
            return folded;
        }
        let is_undefined = |number: &f64| match sign {
            "/" | "%" => *number == 0.0,
            "<<" | ">>" => *number >= 32.0,
            _ => false,
        };
        if right.constant.as_ref().is_some_and(|numbers| numbers.iter().any(is_undefined)) {
            right = self.at_run_time(right);
        }
        Value::new(ty, format!("({} {sign} {})", left.code, right.code))
    }

    fn with_matrix(&mut self, sign: &str, left: Value, right: Value) -> Option<Value> {
        let ((scalar, left_columns, left_rows), (_, right_columns, right_rows)) = (left.ty.shape()?, right.ty.shape()?);
        let has_scalar = left.ty.is_scalar() || right.ty.is_scalar();
        if sign != "*" || has_scalar {
            let fits = ["+", "-", "*", "/"].contains(&sign) && (has_scalar || left.ty == right.ty);
            return fits.then(|| self.columnwise(sign, left, right));
        }
        // A vector on the left is a row.
        let (inner, ty) = match left_columns {
            1 => (left_rows, Type::vector(scalar, right_columns)),
            _ => (left_columns, Type::Numbers { scalar, columns: right_columns, rows: left_rows }),
        };
        (inner == right_rows).then(|| Value::new(ty, format!("({} * {})", left.code, right.code)))
    }

    /// Of two matrices of one size, or a matrix and a scalar.
    pub(super) fn columnwise(&mut self, sign: &str, left: Value, right: Value) -> Value {
        let (left, right) = (self.settled(left), self.settled(right));
        let ty = if left.ty.is_matrix() { left.ty.clone() } else { right.ty.clone() };
        let column =
            |of: &Value, index| if of.ty.is_matrix() { of.part(index) } else { of.clone().splat(ty.part(0).parts()) };
        let columns: Vec<_> = (0..ty.parts())
            .map(|index| self.componentwise(sign, column(&left, index), column(&right, index)))
            .collect();
        Value::compose(ty, &columns)
    }

    /// Of two values of one type.
    fn equal(&mut self, left: Value, right: Value) -> Outcome<Value> {
        if let (Some(left), Some(right)) = (&left.constant, &right.constant) {
            return Ok(Value::filled(Scalar::Bool.into(), f64::from(left[..] == right[..])));
        }
        match left.ty.shape() {
            Some((_, 1, 1)) => Ok(self.componentwise("==", left, right)),
            Some((_, 1, _)) => Ok(Value::new(Scalar::Bool.into(), format!("all({} == {})", left.code, right.code))),
            _ => {
                let (left, right) = (self.settled(left), self.settled(right));
                let mut all = Value::filled(Scalar::Bool.into(), 1.0);
                for index in piecewise(&left.ty)? {
                    let part = self.equal(left.part(index), right.part(index))?;
                    self.spend(part.code.len())?;
                    all = self.componentwise("&", all, part);
                    all = self.settled(all);
                }
                Ok(all)
            }
        }
    }
}
