//! For Hopper and the large Blackwell chips, NVIDIA's compiler fuses `max(max(a, -b), c)` of i32 into one instruction and
//! loses the minus. It does the same with `min`, and Chromium writes `abs(b)` as `max(b, -b)`. So what may be a negation
//! is hidden from it.

use super::expressions::call;
use super::precision::Type;
use crate::ir::{Expr, Node};
use crate::op::Op;

fn is_extreme(op: Op) -> bool {
    matches!(op, Op::Min | Op::Max | Op::Raise | Op::Lower)
}

/// A driver folds constants and unrolls loops, so `a - b`, `k * b` and `~b + 1` may each become `-b`. Ranges have no say,
/// as other numbers must give the same shader.
fn may_negate(op: Op, operands: &[Expr]) -> bool {
    let may_be_minus_one = |operand: &Expr| match operand.node {
        Node::Constant(number) => number.value < 0.0,
        Node::Uniform(..) => false,
        _ => true,
    };
    match op {
        Op::Neg | Op::Abs => true,
        Op::BitXor => operands.iter().any(|operand| operand.is_number(-1.0)),
        Op::Sub => operands[1].known().is_none(),
        Op::Mul | Op::Imul | Op::Div => operands.iter().all(may_be_minus_one),
        _ => false,
    }
}

fn hidden_if(needed: bool, of: Type, text: String) -> String {
    if needed && of == Type::I32 { call("opaque", &[text]) } else { text }
}

/// A driver also makes extremes of tests, so a negation is hidden wherever it goes.
pub fn hide_result(op: Op, of: Type, operands: &[Expr], text: String) -> String {
    hidden_if(may_negate(op, operands), of, text)
}

/// For negations of any other origin, as in the conversion of a negative float.
pub fn hide_operand(op: Op, of: Type, operand: &Expr, text: String) -> String {
    let is_safe = match operand.node {
        Node::Constant(_) | Node::Uniform(..) => true,
        Node::Op(inner, _) => is_extreme(inner),
        _ => false,
    };
    hidden_if(is_extreme(op) && !is_safe, of, text)
}

/// An extreme within its opposite, each with a known bound. It keeps its minus and needs no hiding, which would slow a
/// stencil by a sixth.
pub struct Clamp<'a> {
    pub inner: Op,
    pub inner_operands: &'a [Expr],
    pub outer_bound: &'a Expr,
}

pub fn as_clamp(outer: Op, operands: &[Expr]) -> Option<Clamp<'_>> {
    let outer_bound = known_among(operands)?;
    let Node::Op(inner, inner_operands) = &operands.iter().find(|operand| operand.known().is_none())?.node else {
        return None;
    };
    let is_maximum = |op| matches!(op, Op::Max | Op::Raise);
    let are_opposites = is_extreme(outer) && is_extreme(*inner) && is_maximum(outer) != is_maximum(*inner);
    // Between two constants a driver may prove one of them idle, and fuse the other with what follows.
    let bounds = [outer_bound, known_among(inner_operands)?];
    let has_argument = bounds.iter().any(|bound| matches!(bound.node, Node::Uniform(..)));
    (are_opposites && has_argument).then_some(Clamp { inner: *inner, inner_operands, outer_bound })
}

fn known_among(operands: &[Expr]) -> Option<&Expr> {
    operands.iter().find(|operand| operand.known().is_some())
}
