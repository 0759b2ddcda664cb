//! Gives the many ways to write one thing a single form.

use crate::ir::{Expr, Label, Node, Place, Stmt, Store};
use crate::op::Op;
use crate::walk;

pub fn tidy(body: Vec<Stmt>) -> Vec<Stmt> {
    let mut out = vec![];
    for mut stmt in body {
        if let Stmt::Store(store) = &mut stmt {
            tidy_expr(&mut store.index, None);
            let stored = element(store);
            tidy_expr(&mut store.value, Some(&stored));
        } else {
            stmt.expressions_mut().into_iter().for_each(|expr| tidy_expr(expr, None));
        }
        for inner in stmt.bodies_mut() {
            *inner = tidy(std::mem::take(inner));
        }
        match stmt {
            Stmt::Block(label, mut inner) => {
                drop_last_breaks(&mut inner, label);
                test_first(&mut inner, label);
                if walk::breaks_to(&inner, label) {
                    out.push(Stmt::Block(label, inner));
                } else {
                    out.extend(inner);
                }
            }
            other => out.push(keeps_extreme(&other).unwrap_or(other)),
        }
        if !walk::completes(&out) {
            break;
        }
    }
    out
}

fn drop_last_breaks(body: &mut Vec<Stmt>, label: Label) {
    match body.last_mut() {
        Some(Stmt::Break(target)) if *target == label => drop(body.pop()),
        Some(Stmt::If(_, yes, no)) => [yes, no].into_iter().for_each(|branch| drop_last_breaks(branch, label)),
        _ => {}
    }
}

/// `while (true) { if (done) break; … }`, as `while (!done)`.
fn test_first(block: &mut [Stmt], label: Label) {
    if let [Stmt::Loop(repeat)] = block
        && repeat.test.known().is_some_and(|test| test.truthy())
        && let Some(Stmt::If(done, yes, no)) = repeat.body.first()
        && matches!((yes.as_slice(), no.as_slice()), ([Stmt::Break(target)], []) if *target == label)
    {
        repeat.test = Expr { line: repeat.test.line, ..done.clone().unary(Op::Not) };
        repeat.body.remove(0);
    }
}

/// `test ? new : old`, where the test compares just those two.
fn extreme(test: &Expr, new: &Expr, old: &Expr) -> Option<Expr> {
    let Node::Op(op, sides) = &test.node else { return None };
    let op = match sides.as_slice() {
        [left, right] if left.same(new) && right.same(old) => *op,
        [left, right] if left.same(old) && right.same(new) => op.mirrored(),
        _ => return None,
    };
    match op {
        Op::Greater | Op::AtLeast => Some(old.clone().with(Op::Raise, new.clone())),
        Op::Less | Op::AtMost => Some(old.clone().with(Op::Lower, new.clone())),
        _ => None,
    }
}

/// `if (value > most) most = value`, as an assignment.
fn keeps_extreme(stmt: &Stmt) -> Option<Stmt> {
    let Stmt::If(test, yes, no) = stmt else { return None };
    if let (Node::Op(Op::And, parts), [_], []) = (&test.node, yes.as_slice(), no.as_slice()) {
        let inner = keeps_extreme(&Stmt::If(parts[1].clone(), yes.clone(), vec![]))?;
        return Some(Stmt::If(parts[0].clone(), vec![inner], vec![]));
    }
    match (yes.as_slice(), no.is_empty()) {
        ([Stmt::Set(var, new)], true) => Some(Stmt::Set(*var, extreme(test, new, &Expr::var(test.line, *var))?)),
        ([Stmt::Store(store)], true) => {
            Some(Stmt::Store(Store { value: extreme(test, &store.value, &element(store))?, ..store.clone() }))
        }
        _ => None,
    }
}

fn element(store: &Store) -> Expr {
    Expr::new(store.index.line, Node::Load(store.array, Box::new(store.index.clone())))
}

/// Whether it is a load that may be written out several times. Nested ones would grow without bound.
pub fn is_shallow_load(expr: &Expr) -> bool {
    let is_load = |expr: &Expr| matches!(expr.node, Node::Load(..));
    is_load(expr) && !expr.operands()[0].any(&mut |part| is_load(part) && part.operands()[0].any(&mut { is_load }))
}

/// Whether the load's index is inside its array. The element that the statement stores must be, so it needs no test.
fn inside(load: &Expr, stored: Option<&Expr>) -> Option<Expr> {
    let Node::Load(Place::Var(array), index) = &load.node else { return None };
    if !is_shallow_load(load) || stored.is_some_and(|stored| stored.same(load)) {
        return None;
    }
    let below_end = (**index).clone().with(Op::Less, Expr::new(load.line, Node::Length(*array)));
    Some((**index).clone().with_number(Op::AtLeast, 0.0).with(Op::And, below_end))
}

/// The left side of an `||`, with 0 for its last load where that is outside its array.
fn or_zero(left: &Expr, stored: Option<&Expr>) -> Option<Expr> {
    match &left.node {
        Node::Op(Op::Or, parts) => or_zero(&parts[1], stored).map(|last| parts[0].clone().with(Op::Or, last)),
        _ => inside(left, stored).map(|inside| inside.select(left.clone(), Expr::constant(left.line, 0.0))),
    }
}

fn tidy_expr(expr: &mut Expr, stored: Option<&Expr>) {
    expr.operands_mut().iter_mut().for_each(|operand| tidy_expr(operand, stored));
    let Node::Op(op, operands) = &expr.node else { return };
    let simpler = match (op, operands.as_slice()) {
        (Op::Select, [test, yes, no]) => extreme(test, yes, no),
        // `~~x`
        (Op::BitXor, [Expr { node: Node::Op(Op::BitXor, inner), .. }, ones]) => {
            (ones.is_number(-1.0) && inner[1].is_number(-1.0)).then(|| inner[0].clone().with_number(Op::BitOr, 0.0))
        }
        // `x[i - 1] || 0`, `x[i - 1] ?? 0` and a test for `undefined` are how people read past an edge.
        (Op::Or, [left, other]) => or_zero(left, stored).map(|left| left.with(Op::Or, other.clone())),
        (Op::Equal | Op::Identical, [load, other] | [other, load]) if other.is_undefined() => {
            inside(load, stored).map(|inside| inside.unary(Op::Not).with(Op::Or, expr.clone()))
        }
        (Op::Pow, [base, power]) if power.is_number(0.5) => Some(base.clone().unary(Op::Sqrt)),
        _ => None,
    };
    if let Some(simpler) = simpler {
        *expr = simpler;
    }
}
