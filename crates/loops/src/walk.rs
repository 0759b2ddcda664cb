//! Questions about a list of statements and all that is within it.

use crate::ir::{Expr, Label, Stmt, Var};
use std::collections::BTreeSet;

pub fn any<'a>(body: &'a [Stmt], test: &mut dyn FnMut(&'a Stmt) -> bool) -> bool {
    body.iter().any(|stmt| test(stmt) || stmt.bodies().into_iter().any(|inner| any(inner, test)))
}

pub fn each<'a>(body: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    any(body, &mut |stmt| {
        visit(stmt);
        false
    });
}

pub fn each_mut(body: &mut [Stmt], visit: &mut dyn FnMut(&mut Stmt)) {
    for stmt in body {
        visit(stmt);
        for inner in stmt.bodies_mut() {
            each_mut(inner, visit);
        }
    }
}

pub fn any_expr(body: &[Stmt], test: &mut dyn FnMut(&Expr) -> bool) -> bool {
    any(body, &mut |stmt| stmt.expressions().into_iter().any(|expr| expr.any(test)))
}

pub fn each_expr(body: &[Stmt], visit: &mut dyn FnMut(&Expr)) {
    any_expr(body, &mut |expr| {
        visit(expr);
        false
    });
}

pub fn each_expr_mut(body: &mut [Stmt], visit: &mut dyn FnMut(&mut Expr)) {
    fn descend(expr: &mut Expr, visit: &mut dyn FnMut(&mut Expr)) {
        visit(expr);
        expr.operands_mut().iter_mut().for_each(|operand| descend(operand, visit));
    }
    each_mut(body, &mut |stmt| stmt.expressions_mut().into_iter().for_each(|expr| descend(expr, visit)));
}

/// Gives every expression an id, and returns how many there are.
pub fn number(body: &mut [Stmt]) -> usize {
    let mut count = 0;
    each_expr_mut(body, &mut |expr| {
        expr.id = count;
        count += 1;
    });
    count
}

pub fn assigned(body: &[Stmt]) -> BTreeSet<Var> {
    let mut vars = BTreeSet::new();
    each(body, &mut |stmt| vars.extend(stmt.assigns()));
    vars
}

/// The variables whose arrays it stores into.
pub fn stored(body: &[Stmt]) -> BTreeSet<Var> {
    let mut vars = BTreeSet::new();
    each(body, &mut |stmt| vars.extend(stmt.stores_through()));
    vars
}

/// Visits a variable each time that it is read, or stored through.
pub fn each_use(body: &[Stmt], visit: &mut dyn FnMut(Var)) {
    each_expr(body, &mut |expr| expr.variable().into_iter().for_each(&mut *visit));
    each(body, &mut |stmt| stmt.stores_through().into_iter().for_each(&mut *visit));
}

pub fn used(body: &[Stmt]) -> BTreeSet<Var> {
    let mut vars = BTreeSet::new();
    each_use(body, &mut |var| vars.extend([var]));
    vars
}

pub fn breaks_to(body: &[Stmt], label: Label) -> bool {
    any(body, &mut |stmt| matches!(stmt, Stmt::Break(target) if *target == label))
}

/// The blocks around it that it may leave.
pub fn exits(body: &[Stmt]) -> BTreeSet<Label> {
    let (mut targets, mut within) = (BTreeSet::new(), BTreeSet::new());
    each(body, &mut |stmt| match stmt {
        Stmt::Break(label) => targets.extend([*label]),
        Stmt::Block(label, _) => within.extend([*label]),
        _ => {}
    });
    targets.retain(|label| !within.contains(label));
    targets
}

pub fn has_loop(body: &[Stmt]) -> bool {
    any(body, &mut |stmt| matches!(stmt, Stmt::Loop(_)))
}

/// Whether control may reach its end.
pub fn completes(body: &[Stmt]) -> bool {
    match body.last() {
        Some(Stmt::Break(_)) => false,
        Some(Stmt::If(_, yes, no)) => completes(yes) || completes(no),
        Some(Stmt::Block(label, inner)) => completes(inner) || breaks_to(inner, *label),
        _ => true,
    }
}

pub fn first_line(body: &[Stmt]) -> Option<u32> {
    let mut line = None;
    any_expr(body, &mut |expr| line.replace(expr.line).is_none());
    line
}

/// Removes the assignments that nothing needs, except those of `kept`.
pub fn prune(body: &mut Vec<Stmt>, kept: &[Var]) {
    fn retain(body: &mut Vec<Stmt>, needed: &BTreeSet<Var>) {
        body.retain_mut(|stmt| {
            stmt.bodies_mut().into_iter().for_each(|inner| retain(inner, needed));
            match stmt {
                Stmt::Loop(repeat) => repeat.carried.retain(|var| needed.contains(var)),
                Stmt::If(_, yes, no) if yes.is_empty() && no.is_empty() => return false,
                _ => {}
            }
            stmt.assigns().is_none_or(|var| needed.contains(&var))
        });
    }
    let mut sources = std::collections::BTreeMap::<Option<Var>, Vec<Var>>::new();
    each(body, &mut |stmt| {
        let sources = sources.entry(stmt.assigns()).or_default();
        for expr in stmt.expressions() {
            expr.any(&mut |part| {
                sources.extend(part.variable());
                false
            });
        }
    });
    let mut pending = sources.remove(&None).unwrap_or_default();
    pending.extend(kept.iter().copied().chain(stored(body)));
    let mut needed = BTreeSet::new();
    while let Some(var) = pending.pop() {
        needed.insert(var);
        pending.extend(sources.remove(&Some(var)).unwrap_or_default());
    }
    retain(body, &needed);
}

/// Removes the assignments, outside loops, that nothing after them reads.
pub fn trim(body: &mut Vec<Stmt>, read_later: &mut BTreeSet<Var>) {
    for mut stmt in std::mem::take(body).into_iter().rev() {
        match &mut stmt {
            Stmt::Set(var, _) if !read_later.contains(var) => continue,
            Stmt::Loop(_) => {}
            other => other.bodies_mut().into_iter().for_each(|inner| trim(inner, read_later)),
        }
        read_later.extend(used(std::slice::from_ref(&stmt)));
        body.push(stmt);
    }
    body.reverse();
}
