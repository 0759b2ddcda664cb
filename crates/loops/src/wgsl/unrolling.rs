//! Light loops take several turns at a time, so that the loads of those turns overlap.
//!
//! Chromium guards any loop whose bound is no constant, and a driver does not unroll what is guarded.

use super::Writer;
use super::expressions::bare;
use super::precision::Type;
use crate::ir::{Expr, Loop, Node, Place, Stmt};
use crate::walk;

const TURNS_AT_ONCE: u32 = 4;
/// Of a light body.
const MOST_EXPRESSIONS: usize = 160;

/// A loop that runs while `test` holds, and each turn takes `step` off `gap`.
pub(super) struct Counted {
    pub test: String,
    pub gap: String,
    pub step: f64,
    /// There is also a turn where the gap is zero.
    pub is_inclusive: bool,
}

/// Whether it mostly waits for its loads, and costs little to compile several times. `lines` are its text.
pub(super) fn is_light(body: &[Stmt], lines: &[String]) -> bool {
    let mut size = 0;
    walk::each_expr(body, &mut |_| size += 1);
    size <= MOST_EXPRESSIONS
        && walk::any_expr(body, &mut |part| matches!(part.node, Node::Load(Place::Memory(_), _)))
        && !walk::any(body, &mut |stmt| matches!(stmt, Stmt::Loop(_) | Stmt::Allocate(_)))
        && walk::exits(body).is_empty()
        && !uses_doubles(lines)
}

pub(super) fn uses_doubles(lines: &[String]) -> bool {
    lines.iter().any(|line| line.contains("f64_"))
}

impl Writer<'_> {
    /// If `test`, which is the text of the loop's own, holds an integer counter against a bound that stays.
    pub(super) fn counted(&mut self, repeat: &Loop, test: &str) -> Option<Counted> {
        let Node::Op(op, sides) = &repeat.test.node else { return None };
        let assigned = walk::assigned(&repeat.body);
        let mut moves = |part: &Expr| {
            matches!(part.node, Node::Load(..) | Node::Saved(_))
                || part.variable().is_some_and(|var| assigned.contains(&var))
        };
        let moving: Vec<_> = sides.iter().filter(|side| side.any(&mut moves)).collect();
        let [&Expr { node: Node::Var(counter), .. }] = moving[..] else { return None };
        let step = *self.precision.facts.turns(repeat).counters.get(&counter)?;
        if !op.compares() || !matches!(self.precision.variable_type(counter), Type::I32 | Type::U32) {
            return None;
        }
        let name = self.names.variable(counter);
        let (symbol, bound) = bare(test).strip_prefix(&format!("{name} "))?.split_once(' ')?;
        // The difference wraps, and so is right as a u32 wherever the test holds.
        let gap = match symbol {
            "<" | "<=" if step > 0.0 => format!("u32({bound} - {name})"),
            ">" | ">=" if step < 0.0 => format!("u32({name} - {bound})"),
            _ => return None,
        };
        Some(Counted { test: test.into(), gap, step: step.abs(), is_inclusive: symbol.ends_with('=') })
    }

    /// Takes the turns that come in whole batches. The loop itself must follow, for the rest.
    pub(super) fn batches(&mut self, counted: &Counted, turn: &[String]) {
        let reach = counted.step * f64::from(TURNS_AT_ONCE - 1) - f64::from(counted.is_inclusive);
        let name = self.names.fresh("reach");
        let reach = self.params.add(&name, reach.min(f64::from(u32::MAX)), Type::U32);
        self.line(format!("while {} && ({} > {reach}) {{", counted.test, counted.gap));
        self.line(format!("for (var again = 0; again < {TURNS_AT_ONCE}; again++) {{"));
        self.lines.extend_from_slice(turn);
        self.line("}");
        self.line("}");
    }
}
