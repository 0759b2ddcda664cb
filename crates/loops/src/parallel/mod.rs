//! Makes a parallel kernel of a loop, or says why its turns must run in order.

mod folds;
mod nest;

use crate::analysis::{self, Facts};
use crate::ir::{Expr, Loop, Node, Stmt, Var};
use crate::kernel::{Kernel, Surroundings};
use crate::op::Op;
use crate::refusal::Result;
use crate::walk;
use nest::Nest;

pub struct Parallel {
    pub kernel: Kernel,
    /// What the loop leaves in its variables.
    pub after: Vec<(Var, Expr)>,
    /// By `Loop::number`: why it runs in order, if it does.
    pub verdicts: Vec<(usize, Option<String>)>,
    /// A few threads would do all the work, so the loops within may be the better choice.
    pub lopsided: bool,
}

pub struct InOrder {
    pub reason: String,
    /// Where their number is known.
    pub turns: Option<f64>,
}

/// `body` is the assignments that give the loop's variables their first values, and then the loop.
pub fn parallelise(
    body: Vec<Stmt>,
    line: u32,
    around: &Surroundings,
) -> Result<std::result::Result<Parallel, InOrder>> {
    let mut whole = Kernel { line, body, ..Kernel::default() };
    let facts = analysis::analyse(&mut whole, around)?;
    let Some((Stmt::Loop(outer), prologue)) = whole.body.split_last() else {
        unreachable!("the last statement is the loop")
    };
    let turns = facts.turns(outer);
    let in_order = |reason| Ok(Err(InOrder { reason, turns: turns.exact.then_some(turns.most) }));

    let (mut body, mut reductions, mut after, mut reduced) = (outer.body.clone(), vec![], vec![], vec![]);
    for stmt in prologue {
        let Stmt::Set(var, first) = stmt else { continue };
        if let Some(step) = turns.counters.get(var) {
            after.push((*var, first.clone().with(Op::Add, Expr::uniform(line, step * turns.most)).folded()));
            continue;
        }
        let range = turns.after.get(var).copied().unwrap_or(analysis::range::Range::ANY);
        match folds::reduce(&body, *var, reductions.len(), first, range, &facts).filter(|_| !outer.test.reads(*var)) {
            Some(found) => {
                body = found.body;
                reductions.push(found.reduction);
                after.push((*var, found.result));
                reduced.push(*var);
            }
            None => return in_order(uneven(outer, &facts).unwrap_or_else(|| carries(outer, *var, around))),
        }
    }
    walk::each_mut(&mut body, &mut |stmt| {
        if let Stmt::Loop(inner) = stmt {
            inner.carried.retain(|var| !reduced.contains(var));
        }
    });
    let carried = outer.carried.iter().copied().filter(|var| !reduced.contains(var)).collect();
    let outer = Loop { body, carried, number: outer.number, test: outer.test.clone() };
    if let Some(reason) = uneven(&outer, &facts) {
        return in_order(reason);
    }
    match Nest::new(&outer, &facts, around).choose() {
        Ok(choice) => {
            let body = prologue.iter().cloned().chain(choice.body).collect();
            let kernel = Kernel { line, counts: choice.counts, body, reductions };
            Ok(Ok(Parallel { kernel, after, verdicts: choice.verdicts, lopsided: choice.lopsided }))
        }
        Err(reason) => in_order(reason),
    }
}

pub fn stops_early(repeat: &Loop) -> &'static str {
    if walk::has_loop(&repeat.body) {
        "it may stop early, so each turn waits on those before it. Count every step whatever the data, as `for (let step = 0; step < 100; step++)` does"
    } else {
        "it may stop early, so each turn waits on those before it. To search, take the least matching index with Math.min"
    }
}

/// Why the number of its turns is not known, if it is not.
fn uneven(repeat: &Loop, facts: &Facts) -> Option<String> {
    let reason = if facts.turns(repeat).exact {
        return None;
    } else if !walk::exits(&repeat.body).is_empty() {
        stops_early(repeat)
    } else if repeat.test.any(&mut |part| matches!(part.node, Node::Load(..) | Node::Saved(_))) {
        "its end depends on the data. Loop to a bound that the arguments give, and test with `if` inside"
    } else if walk::has_loop(&repeat.body) && !facts.turns(repeat).counters.keys().any(|&var| repeat.test.reads(var)) {
        "no count bounds its turns. Write it as `for (let step = 0; step < 100 && …; step++)`"
    } else {
        "the number of its turns is not known beforehand. Count in equal whole steps to a fixed bound"
    };
    Some(reason.into())
}

fn carries(repeat: &Loop, var: Var, around: &Surroundings) -> String {
    let name = match around.names[var].as_str() {
        "" => "a value".into(),
        name => format!("`{name}`"),
    };
    let any = |test: &dyn Fn(&Stmt) -> bool| walk::any(&repeat.body, &mut |stmt| test(stmt));
    let step = |stmt: &Stmt, known: bool| {
        matches!(stmt, Stmt::Set(target, value) if *target == var && is_step(value, var)
            && value.operands().iter().any(|operand| operand.known().is_some_and(|by| by.value.fract() != 0.0)) == known)
    };
    let tested =
        |stmt: &Stmt| matches!(stmt, Stmt::If(test, yes, _) if test.reads(var) && walk::assigned(yes).contains(&var));
    let advice = if any(&|stmt| step(stmt, true)) {
        "Compute it from the index, as start + i * step"
    } else if any(&|stmt| step(stmt, false)) {
        "A running total is what `scan` computes"
    } else if any(&tested) || !(walk::used(&repeat.body).contains(&var) || repeat.test.reads(var)) {
        "Keep an extreme with Math.max or Math.min. For its place, take the least matching index in a second loop"
    } else {
        "Compute it from the index, or declare it inside the loop"
    };
    format!("{name} carries over from one turn to the next. {advice}")
}

/// Whether it is `var + something`, or `var - something`.
pub fn is_step(value: &Expr, var: Var) -> bool {
    match &value.node {
        Node::Op(Op::Add, operands) => operands.iter().any(|operand| operand.is_var(var) || is_step(operand, var)),
        Node::Op(Op::Sub, operands) => operands[0].is_var(var) || is_step(&operands[0], var),
        _ => false,
    }
}
