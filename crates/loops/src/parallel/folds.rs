//! Recognises the variables and the arrays that a loop only folds values into, in any order.

use crate::analysis::Facts;
use crate::analysis::range::Range;
use crate::ir::{Element, Expr, Node, Place, Stmt, Store, Var};
use crate::kernel::Reduction;
use crate::op::{Kind, Op};
use crate::walk;

/// How the new value comes from the old.
#[derive(Clone)]
struct Shape {
    /// `Plus` puts `constant` in the old value's place.
    op: Op,
    /// The `| 0` or `>>> 0` around it.
    wrap: Option<Op>,
    constant: Option<Expr>,
}

impl Shape {
    fn agrees(&self, other: &Shape) -> bool {
        let constants = self.constant.as_ref().zip(other.constant.as_ref());
        self.op == other.op && self.wrap == other.wrap && constants.is_none_or(|(a, b)| a.same(b))
    }
}

/// Rewrites the assignments to one variable or array, and notes their shape.
struct Folding<'a> {
    facts: &'a Facts,
    is_old: &'a dyn Fn(&Expr) -> bool,
    /// Whether it reads the variable, or any element of the array.
    touches: &'a dyn Fn(&Expr) -> bool,
    contribute: &'a dyn Fn(Op, Expr) -> Stmt,
    shape: &'a mut Option<Shape>,
    /// Of the operands other than the old value.
    range: &'a mut Range,
}

impl Folding<'_> {
    /// With `expr` as `old op rest`: the rest.
    fn rest(&mut self, expr: &Expr, op: Op) -> Option<Option<Expr>> {
        if (self.is_old)(expr) {
            return Some(None);
        }
        let Node::Op(found, operands) = &expr.node else { return None };
        let [left, right] = operands.as_slice() else { return None };
        let (inner, other) = if (self.touches)(right) && *found != Op::Sub { (right, left) } else { (left, right) };
        if (self.touches)(other) || family(*found) != op {
            return None;
        }
        *self.range = self.range.join(self.facts.range(other));
        Some(Some(match self.rest(inner, op)? {
            Some(rest) => rest.with(*found, other.clone()).folded(),
            None if *found == Op::Sub => other.clone().unary(Op::Neg).folded(),
            None => other.clone(),
        }))
    }

    fn note(&mut self, shape: Shape, value: Expr) -> Option<Vec<Stmt>> {
        let op = shape.op;
        self.shape.get_or_insert_with(|| shape.clone()).agrees(&shape).then(|| vec![(self.contribute)(op, value)])
    }

    fn put(&mut self, constant: Expr) -> Option<Vec<Stmt>> {
        self.note(Shape { op: Op::Plus, wrap: None, constant: Some(constant.clone()) }, constant)
    }

    fn assignment(&mut self, value: &Expr) -> Option<Vec<Stmt>> {
        if (self.is_old)(value) {
            return Some(vec![]);
        }
        if value.known().is_some() {
            return self.put(value.clone());
        }
        let Node::Op(op, operands) = &value.node else { return None };
        let (wrap, value) = match (op, operands.as_slice()) {
            (Op::Select, [test, yes, no]) if !(self.touches)(test) => {
                return Some(vec![Stmt::If(test.clone(), self.assignment(yes)?, self.assignment(no)?)]);
            }
            (Op::Or | Op::And, [left, right]) if self.facts.range(value).is_only(Kind::Boolean) => {
                let (old, test) = if (self.is_old)(left) { (left, right) } else { (right, left) };
                if !(self.is_old)(old) || (self.touches)(test) {
                    return None;
                }
                let test = if *op == Op::Or { test.clone() } else { test.clone().unary(Op::Not) };
                return Some(vec![Stmt::If(test, self.put(Expr::constant(value.line, *op == Op::Or))?, vec![])]);
            }
            (Op::BitOr | Op::Ushr, [inner, zero]) if zero.is_number(0.0) => {
                (Some(*op), Some(inner).filter(|inner| self.facts.range(inner).is_integer())?)
            }
            _ => (None, value),
        };
        let Node::Op(op, _) = &value.node else { return None };
        let op = family(*op);
        let allowed = matches!(op, Op::Add | Op::BitAnd | Op::BitOr | Op::BitXor)
            || (wrap.is_none() && matches!(op, Op::Mul | Op::Min | Op::Max | Op::Raise | Op::Lower));
        let rest = if allowed { self.rest(value, op)?? } else { return None };
        self.note(Shape { op, wrap, constant: None }, rest)
    }
}

fn family(op: Op) -> Op {
    if op == Op::Sub { Op::Add } else { op }
}

/// Puts what `replace` gives in the place of each statement that it takes. Fails where it takes one and gives nothing.
fn rewrite(body: &[Stmt], replace: &mut dyn FnMut(&Stmt) -> Option<Option<Vec<Stmt>>>) -> Option<Vec<Stmt>> {
    let mut out = vec![];
    for stmt in body {
        if let Some(instead) = replace(stmt) {
            out.extend(instead?);
            continue;
        }
        let mut stmt = stmt.clone();
        for inner in stmt.bodies_mut() {
            *inner = rewrite(inner, replace)?;
        }
        out.push(stmt);
    }
    Some(out)
}

fn always_assigns(body: &[Stmt], var: Var, facts: &Facts) -> bool {
    body.iter().any(|stmt| match stmt {
        Stmt::Loop(repeat) => {
            facts.turns(repeat).exact && facts.turns(repeat).most > 0.0 && always_assigns(&repeat.body, var, facts)
        }
        other => other.assigns() == Some(var),
    })
}

/// Writes out the variables through which `var` passes once on its way back to itself, as through a helper's parameter.
fn without_copies(mut body: Vec<Stmt>, var: Var, whole: &[Stmt]) -> Vec<Stmt> {
    let mut at = 0;
    while at < body.len() {
        body[at].bodies_mut().into_iter().for_each(|inner| *inner = without_copies(std::mem::take(inner), var, whole));
        let (this, later) = body[at..].split_at_mut(1);
        if let Stmt::Set(copy, value) = &this[0]
            && *copy != var
            && value.reads(var)
            && is_used_once(*copy, whole)
        {
            let harmless =
                |stmt: &&mut Stmt| matches!(stmt, Stmt::Set(other, by) if !value.reads(*other) && !by.reads(*copy));
            if let Some(Stmt::Set(_, reader)) = later.iter_mut().find(|stmt| !harmless(stmt))
                && reader.reads(*copy)
            {
                reader.substitute(*copy, value);
                body.remove(at);
                continue;
            }
        }
        at += 1;
    }
    body
}

fn is_used_once(var: Var, body: &[Stmt]) -> bool {
    let mut uses = 0;
    walk::each_expr(body, &mut |expr| uses += usize::from(expr.is_var(var)));
    walk::each(body, &mut |stmt| uses += usize::from(stmt.assigns() == Some(var)));
    uses == 2
}

pub struct Reduced {
    pub body: Vec<Stmt>,
    pub reduction: Reduction,
    /// The variable's value after the loop.
    pub result: Expr,
}

/// The body with `var` as reduction `number`. It has the value `first` before the loop, and the range `after` after it.
pub fn reduce(body: &[Stmt], var: Var, number: usize, first: &Expr, after: Range, facts: &Facts) -> Option<Reduced> {
    let (mut shape, mut range) = (None, Range::whole(0.0, 0.0));
    let folded = rewrite(&without_copies(body.to_vec(), var, body), &mut |stmt| {
        let Stmt::Set(target, value) = stmt else { return None };
        let contribute =
            |op, value: Expr| Stmt::Fold(number, if op == Op::Plus { Expr::constant(value.line, 1.0) } else { value });
        let (is_old, touches) = (|expr: &Expr| expr.is_var(var), |expr: &Expr| expr.reads(var));
        let mut folding = Folding {
            facts,
            is_old: &is_old,
            touches: &touches,
            contribute: &contribute,
            shape: &mut shape,
            range: &mut range,
        };
        (*target == var).then(|| folding.assignment(value))
    })?;
    let Shape { op, wrap, constant } = shape.filter(|_| !walk::used(&folded).contains(&var))?;
    let (line, before) = (first.line, facts.range(first));
    let total = Expr::new(line, Node::Total(number));
    let from =
        |start: f64, range: Range, wraps: bool| Reduction { op, start: Expr::constant(line, start), range, wraps };
    let reduction = match op {
        Op::Plus => Reduction { op: Op::BitOr, ..from(0.0, Range::whole(0.0, 1.0), true) },
        _ if wrap.is_some() || op.on_bits() => {
            // A loop that may never fold leaves a value that was never cut to 32 bits.
            let cut = if wrap == Some(Op::Ushr) { Range::U32 } else { Range::I32 };
            if !before.within(cut) && !always_assigns(body, var, facts) {
                return None;
            }
            from(if op == Op::BitAnd { -1.0 } else { 0.0 }, Range::I32, true)
        }
        Op::Add if !after.whole => from(0.0, Range { whole: range.whole, ..Range::ANY }, false),
        Op::Add => from(0.0, Range::apply(Op::Sub, after, before).join(Range::whole(0.0, 0.0)), false),
        Op::Mul => from(1.0, Range { whole: after.whole, ..Range::ANY }, false),
        _ => Reduction { op, start: first.clone(), range: after.join(range), wraps: false },
    };
    let result = match constant {
        Some(constant) => total.select(constant, first.clone()),
        None => wrap.into_iter().fold(first.clone().with(op, total), |value, wrap| value.with_number(wrap, 0.0)),
    };
    Some(Reduced { body: folded, reduction, result })
}

#[derive(PartialEq)]
pub enum Unmerged {
    NoFold,
    /// An integer array cuts each result to 32 bits, and the order would make a difference to that.
    MayNotFit,
}

/// The body with every use of the array as a store that merges, as a histogram's does.
pub fn merge(body: &[Stmt], array: usize, element: Element, facts: &Facts) -> Result<Vec<Stmt>, Unmerged> {
    let place = Place::Memory(array);
    let mut loads = |expr: &Expr| matches!(expr.node, Node::Load(from, _) if from == place);
    let (mut shape, mut range) = (None, Range::whole(0.0, 0.0));
    let merged = rewrite(body, &mut |stmt| {
        let Stmt::Store(store) = stmt else { return None };
        let is_old = |expr: &Expr| loads(expr) && expr.operands()[0].same(&store.index);
        let touches = |expr: &Expr| expr.any(&mut { loads });
        let contribute = |op, value| Stmt::Store(Store { value, merge: Some(op), ..store.clone() });
        let mut folding = Folding {
            facts,
            is_old: &is_old,
            touches: &touches,
            contribute: &contribute,
            shape: &mut shape,
            range: &mut range,
        };
        (store.array == place).then(|| folding.assignment(&store.value))
    });
    let (merged, shape) =
        merged.filter(|merged| !walk::any_expr(merged, &mut loads)).zip(shape).ok_or(Unmerged::NoFold)?;
    let (commutes, otherwise) = match (shape.op, element) {
        (Op::Plus, _) => return Ok(merged),
        (Op::Mul, _) => return Err(Unmerged::NoFold),
        (op, Element::F32) => (!op.on_bits() && shape.wrap.is_none(), Unmerged::NoFold),
        (Op::Add, _) => (range.fits(Range::whole(-1e15, 1e15)), Unmerged::MayNotFit),
        (op, _) => (op.on_bits() || range.fits(Range::of_element(element)), Unmerged::MayNotFit),
    };
    if commutes { Ok(merged) } else { Err(otherwise) }
}
