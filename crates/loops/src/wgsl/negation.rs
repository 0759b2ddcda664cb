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

fn negates(op: Op) -> bool {
    matches!(op, Op::Neg | Op::Abs)
}

fn hidden_if(needed: bool, of: Type, text: String) -> String {
    if needed && of == Type::I32 { call("opaque", &[text]) } else { text }
}

/// A driver also makes extremes of tests, so a plain negation is hidden wherever it goes.
pub fn hide_result(op: Op, of: Type, text: String) -> String {
    hidden_if(negates(op), of, text)
}

/// A driver also makes negations of other arithmetic, as of `k * b` once it has unrolled a loop over `k`.
pub fn hide_operand(op: Op, of: Type, operand: &Expr, text: String) -> String {
    let is_safe = match operand.node {
        Node::Constant(_) | Node::Uniform(..) => true,
        Node::Op(inner, _) => is_extreme(inner),
        _ => false,
    };
    hidden_if(is_extreme(op) && !is_safe, of, text)
}
