//! Gives the many ways to write one thing a single form.

use crate::ir::{Expr, Label, Node, Place, Stmt, Store};
use crate::op::Op;
use crate::walk;

pub fn tidy(body: Vec<Stmt>) -> Vec<Stmt> {
    let mut out = vec![];
    for mut stmt in body {
        stmt.expressions_mut().into_iter().for_each(tidy_expr);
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
            let old = Expr::new(test.line, Node::Load(store.array, Box::new(store.index.clone())));
            Some(Stmt::Store(Store { value: extreme(test, &store.value, &old)?, ..store.clone() }))
        }
        _ => None,
    }
}

fn is_load(expr: &Expr) -> bool {
    matches!(expr.node, Node::Load(..))
}

fn tidy_expr(expr: &mut Expr) {
    expr.operands_mut().iter_mut().for_each(tidy_expr);
    let Node::Op(op, operands) = &expr.node else { return };
    let simpler = match (op, operands.as_slice()) {
        (Op::Select, [test, yes, no]) => extreme(test, yes, no),
        // `~~x`
        (Op::BitXor, [Expr { node: Node::Op(Op::BitXor, inner), .. }, ones]) => {
            (ones.is_number(-1.0) && inner[1].is_number(-1.0)).then(|| inner[0].clone().with_number(Op::BitOr, 0.0))
        }
        // `x[i - 1] || 0` is how people read past an edge.
        (Op::Or, [load @ Expr { node: Node::Load(Place::Var(array), index), .. }, other])
            if !index.any(&mut is_load) =>
        {
            let below_end = (**index).clone().with(Op::Less, Expr::new(load.line, Node::Length(*array)));
            let inside = (**index).clone().with_number(Op::AtLeast, 0.0).with(Op::And, below_end);
            Some(inside.select(load.clone(), Expr::constant(load.line, 0.0)).with(Op::Or, other.clone()))
        }
        (Op::Pow, [base, power]) if power.is_number(0.5) => Some(base.clone().unary(Op::Sqrt)),
        _ => None,
    };
    if let Some(simpler) = simpler {
        *expr = simpler;
    }
}
