//! Works out constant expressions, as sizes and `case` labels need, and as WGSL would refuse one that overflows.

use crate::compiler::front::glsl::types::{Scalar, Type};
use crate::compiler::front::glsl::value::{Value, cast};

/// Applies `operation` to each component, if the operands are constant and it has an answer.
fn componentwise(ty: &Type, operands: &[&Value], operation: impl Fn(&[f64]) -> Option<f64>) -> Option<Value> {
    let scalar = ty.scalar()?;
    let component = |index: usize| {
        let numbers = operands.iter().map(|it| it.constant.as_ref()?.get(index).copied()).collect::<Option<Vec<_>>>();
        operation(&numbers?).map(|number| cast(number, scalar, scalar))
    };
    Some(Value::constant(ty.clone(), &(0..ty.scalars() as usize).map(component).collect::<Option<Vec<_>>>()?))
}

pub(super) fn unary(sign: &str, operand: &Value) -> Option<Value> {
    componentwise(&operand.ty, &[operand], |numbers| {
        Some(match sign {
            "-" => -numbers[0],
            "~" => -numbers[0] - 1.0,
            _ => 1.0 - numbers[0],
        })
    })
}

/// The operands have the shape of `ty`.
pub(super) fn binary(ty: &Type, sign: &str, left: &Value, right: &Value) -> Option<Value> {
    let is_float = left.ty.scalar()?.is_float();
    componentwise(ty, &[left, right], |numbers| {
        let (a, b) = (numbers[0], numbers[1]);
        let (i, j) = (a as i64, b as i64);
        Some(match sign {
            "+" => a + b,
            "-" => a - b,
            "*" if is_float => a * b,
            "/" if is_float => a / b,
            "%" if is_float => a % b,
            "*" => (i.wrapping_mul(j) as u32).into(),
            "/" => i.checked_div(j)? as f64,
            "%" => i.checked_rem(j)? as f64,
            "<<" => ((i << (j & 31)) as u32).into(),
            ">>" => (i >> (j & 31)) as f64,
            "&" => (i & j) as f64,
            "|" => (i | j) as f64,
            "^" => (i ^ j) as f64,
            "<" => (a < b).into(),
            ">" => (a > b).into(),
            "<=" => (a <= b).into(),
            ">=" => (a >= b).into(),
            "==" => (a == b).into(),
            _ => (a != b).into(),
        })
    })
}

pub(super) fn builtin(ty: &Type, name: &str, arguments: &[Value]) -> Option<Value> {
    let is_unsigned = arguments.first()?.ty.scalar() == Some(Scalar::Uint);
    componentwise(ty, &arguments.iter().collect::<Vec<_>>(), |numbers| {
        Some(match (name, numbers) {
            ("abs", [x]) => x.abs(),
            ("sign", [x]) => f64::from(*x > 0.0) - f64::from(*x < 0.0),
            ("floor", [x]) => x.floor(),
            ("ceil", [x]) => x.ceil(),
            ("trunc", [x]) => x.trunc(),
            ("round" | "roundEven", [x]) => x.round_ties_even(),
            ("fract", [x]) => x - x.floor(),
            ("mod", [x, y]) => x - y * f64::from((*x as f32 / *y as f32).floor()),
            ("step", [edge, x]) => (x >= edge).into(),
            ("mix", [x, y, share]) if *share == 0.0 || *share == 1.0 => [*x, *y][*share as usize],
            ("mix", [x, y, share]) => x * (1.0 - share) + y * share,
            ("radians", [x]) => x.to_radians(),
            ("degrees", [x]) => x.to_degrees(),
            ("sqrt", [x]) => x.sqrt(),
            ("inversesqrt", [x]) => (*x as f32).sqrt().recip().into(),
            ("sin", [x]) => x.sin(),
            ("cos", [x]) => x.cos(),
            ("tan", [x]) => x.tan(),
            ("asin", [x]) => x.asin(),
            ("acos", [x]) => x.acos(),
            ("atan", [x]) => x.atan(),
            ("atan", [y, x]) => y.atan2(*x),
            ("sinh", [x]) => x.sinh(),
            ("cosh", [x]) => x.cosh(),
            ("tanh", [x]) => x.tanh(),
            ("asinh", [x]) => x.asinh(),
            ("acosh", [x]) => x.acosh(),
            ("atanh", [x]) => x.atanh(),
            ("exp", [x]) => x.exp(),
            ("exp2", [x]) => x.exp2(),
            ("log", [x]) => x.ln(),
            ("log2", [x]) => x.log2(),
            ("pow", [x, y]) => x.powf(*y),
            ("min", [x, y]) => x.min(*y),
            ("max", [x, y]) => x.max(*y),
            ("clamp", [x, low, high]) => x.max(*low).min(*high),
            ("bitCount", [x]) => (*x as i64 as u32).count_ones().into(),
            ("findLSB", [x]) if *x != 0.0 => (*x as i64).trailing_zeros().into(),
            ("findMSB", [x]) if *x > 0.0 || is_unsigned => (*x as u32).checked_ilog2().map_or(-1.0, f64::from),
            _ => return None,
        })
    })
}
