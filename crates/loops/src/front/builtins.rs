//! The globals that a loop may use.

use super::Lowering;
use super::scope::Meaning;
use crate::ir::{Element, Expr};
use crate::op::{MATH, Op, Scalar};
use crate::refusal::{Result, refuse};
use oxc_span::Span;
use std::f64::consts;

#[derive(Clone, Copy)]
pub enum Builtin {
    Math,
    Number,
    Boolean,
    Constant(Scalar),
    Function(Op),
    IsNaN,
    IsFinite,
    /// These three are false for what is not a number.
    NumberIsNaN,
    NumberIsFinite,
    NumberIsInteger,
    Array,
    TypedArray(Option<Element>),
    /// `Float32Array.of`, and the like.
    Of(Option<Element>),
}

pub fn global(name: &str) -> Option<Builtin> {
    Some(match name {
        "Math" => Builtin::Math,
        "Number" => Builtin::Number,
        "Boolean" => Builtin::Boolean,
        "Infinity" => Builtin::Constant(f64::INFINITY.into()),
        "NaN" => Builtin::Constant(f64::NAN.into()),
        "undefined" => Builtin::Constant(Scalar::UNDEFINED),
        "isNaN" => Builtin::IsNaN,
        "isFinite" => Builtin::IsFinite,
        "Array" => Builtin::Array,
        "Float32Array" => Builtin::TypedArray(Some(Element::F32)),
        "Int32Array" => Builtin::TypedArray(Some(Element::I32)),
        "Uint32Array" => Builtin::TypedArray(Some(Element::U32)),
        "Float64Array" => Builtin::TypedArray(None),
        _ => return None,
    })
}

fn property(owner: Builtin, name: &str) -> Option<Builtin> {
    let number = match (owner, name) {
        (Builtin::Math, "PI") => consts::PI,
        (Builtin::Math, "E") => consts::E,
        (Builtin::Math, "LN2") => consts::LN_2,
        (Builtin::Math, "LN10") => consts::LN_10,
        (Builtin::Math, "LOG2E") => consts::LOG2_E,
        (Builtin::Math, "LOG10E") => consts::LOG10_E,
        (Builtin::Math, "SQRT2") => consts::SQRT_2,
        (Builtin::Math, "SQRT1_2") => consts::FRAC_1_SQRT_2,
        (Builtin::Math, _) => return MATH.iter().find(|(each, _)| *each == name).map(|(_, op)| Builtin::Function(*op)),
        (Builtin::Number, "EPSILON") => f64::EPSILON,
        (Builtin::Number, "MAX_VALUE") => f64::MAX,
        (Builtin::Number, "MIN_VALUE") => 5e-324,
        (Builtin::Number, "MAX_SAFE_INTEGER") => 9_007_199_254_740_991.0,
        (Builtin::Number, "MIN_SAFE_INTEGER") => -9_007_199_254_740_991.0,
        (Builtin::Number, "POSITIVE_INFINITY") => f64::INFINITY,
        (Builtin::Number, "NEGATIVE_INFINITY") => f64::NEG_INFINITY,
        (Builtin::Number, "NaN") => f64::NAN,
        (Builtin::Number, "isNaN") => return Some(Builtin::NumberIsNaN),
        (Builtin::Number, "isFinite") => return Some(Builtin::NumberIsFinite),
        (Builtin::Number, "isInteger") => return Some(Builtin::NumberIsInteger),
        (Builtin::TypedArray(element), "of") => return Some(Builtin::Of(element)),
        _ => return None,
    };
    Some(Builtin::Constant(number.into()))
}

/// A tree and not a chain, so that many arguments are not deep nesting.
fn balanced(op: Op, mut values: Vec<Expr>) -> Option<Expr> {
    if values.len() < 2 {
        return values.pop();
    }
    let later = values.split_off(values.len().div_ceil(2));
    Some(balanced(op, values)?.with(op, balanced(op, later)?))
}

impl<'a> Lowering<'a> {
    pub(super) fn member(&self, owner: Builtin, name: &str, span: Span) -> Result<Meaning<'a>> {
        match property(owner, name) {
            Some(builtin) => Ok(Meaning::Builtin(builtin)),
            None if name == "random" => {
                self.unsupported(&span, "Pass in an array of random numbers, or hash the index")
            }
            None => self.unsupported(&span, "Write it as a helper inside the function"),
        }
    }

    pub(super) fn call_builtin(&mut self, builtin: Builtin, values: Vec<Expr>, line: u32) -> Result<Expr> {
        let mut values = values.into_iter();
        let mut next = || values.next().unwrap_or_else(|| Self::undefined(line));
        Ok(match builtin {
            Builtin::Function(op @ (Op::Min | Op::Max | Op::Hypot)) => {
                let (alone, none) = match op {
                    Op::Min => (Op::Plus, f64::INFINITY),
                    Op::Max => (Op::Plus, f64::NEG_INFINITY),
                    _ => (Op::Abs, 0.0),
                };
                match values.len() {
                    1 => balanced(op, values.collect()).map(|only| only.unary(alone)),
                    _ => balanced(op, values.collect()),
                }
                .unwrap_or(Expr::constant(line, none))
            }
            Builtin::Function(op @ (Op::Pow | Op::Imul | Op::Atan2)) => next().with(op, next()),
            Builtin::Function(op) => next().unary(op),
            Builtin::Number => values.next().map_or(Expr::constant(line, 0.0), |value| value.unary(Op::Plus)),
            Builtin::Boolean => next().unary(Op::Not).unary(Op::Not),
            Builtin::IsNaN => next().with_number(Op::AtMost, f64::INFINITY).unary(Op::Not),
            Builtin::IsFinite => next().unary(Op::Abs).with_number(Op::Less, f64::INFINITY),
            Builtin::NumberIsNaN => {
                let value = self.hold(next());
                value.clone().with(Op::Identical, value).unary(Op::Not)
            }
            Builtin::NumberIsFinite | Builtin::NumberIsInteger => {
                let value = self.hold(next());
                let plain =
                    value.clone().unary(if matches!(builtin, Builtin::NumberIsInteger) { Op::Floor } else { Op::Plus });
                let finite = value.clone().unary(Op::Abs).with_number(Op::Less, f64::INFINITY);
                value.with(Op::Identical, plain).with(Op::And, finite)
            }
            Builtin::Of(element) => self.typed_list(element, values.collect(), line)?,
            Builtin::Array if values.len() == 1 => {
                let length = values.next().unwrap_or_else(|| Self::undefined(line));
                self.allocate(None, length, vec![Self::undefined(line)])
            }
            Builtin::Array => self.list(None, values.collect(), line)?,
            _ => return refuse(line, "this is not a function"),
        })
    }
}
