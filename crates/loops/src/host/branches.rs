//! Branches that only the device can decide. The loops under one are launched either way, and test a saved guard.

use super::{Flow, Host, Stop};
use crate::analysis::range::Range;
use crate::ir::{Expr, Label, Node, Stmt, Var};
use crate::limits;
use crate::op::Op;
use crate::refusal::{Code, Refusal};
use crate::walk;
use std::rc::Rc;
use std::slice::from_ref;

impl Host<'_> {
    pub(super) fn block(&mut self, label: Label, inner: &[Stmt], whole: &Stmt) -> Flow {
        if let Some(repeat) = self.as_while(label, inner) {
            return self.repeat(&repeat, &Stmt::Loop(repeat.clone()));
        }
        let start = self.checkpoint();
        let mut flow = self.run(inner);
        if matches!(flow, Err(Stop::Unsure(target)) if target == label) {
            self.restore(start);
            let start = self.checkpoint();
            flow = match without_early_exits(label, inner) {
                Some(nested) => self.run(&nested),
                None => Err(Stop::Unsure(label)),
            };
            if matches!(flow, Err(Stop::Unsure(target)) if target == label) {
                self.restore(start);
                return self.serial(from_ref(whole));
            }
        }
        match flow {
            Err(Stop::Break(target)) if target == label => Ok(()),
            other => other,
        }
    }

    /// An `if` whose test only the device can evaluate, at the start of `rest`. Gives how many statements it took.
    pub(super) fn undecided(
        &mut self,
        test: &Expr,
        branches: [&[Stmt]; 2],
        rest: &[Stmt],
    ) -> std::result::Result<usize, Stop> {
        if let Some(&label) = walk::exits(&rest[..1]).first() {
            return Err(Stop::Unsure(label));
        }
        if !walk::has_loop(&rest[..1]) {
            return self.serial_run(rest);
        }
        let (line, guard) = (test.line, self.guard(self.state.guards));
        if self.state.guards == limits::GUARDS {
            let reason = format!("a loop may be under {} tests of the data, and this is one more", limits::GUARDS);
            return Err(Refusal::at(Code::Compile, line, reason).into());
        }
        let outputs = self.outputs(&rest[..1]);
        let tables = self.state.tables.clone();
        let mut ends = vec![];
        let (held, saved) = (self.state.held.clone(), self.state.saved.clone());
        let (decide, _) = self.specialiser().region(&[Stmt::If(test.clone(), vec![], vec![])], &[], line)?;
        let decide = decide.into_iter().map(|stmt| match stmt {
            Stmt::If(test, ..) => Stmt::Save(guard, test.unary(Op::Not).unary(Op::Not)),
            other => other,
        });
        self.launch_serial(decide.collect(), vec![], line)?;
        for (branch, outcome) in branches.into_iter().zip([true, false]) {
            (self.state.held, self.state.saved) = (held.clone(), saved.clone());
            self.state.saved.insert(guard, Range::BOOLEAN);
            if !outcome {
                let flipped = Expr::new(line, Node::Saved(guard)).unary(Op::Not);
                self.launch_serial(vec![Stmt::Save(guard, flipped)], vec![], line)?;
            }
            self.state.guards += 1;
            self.run(branch)?;
            self.send(outputs.iter().copied(), line)?;
            self.state.guards -= 1;
            ends.push(std::mem::take(&mut self.state.saved));
            if !self.state.tables.iter().zip(&tables).all(|(now, before)| Rc::ptr_eq(now, before)) {
                return Err(Refusal::at(
                    Code::Compile,
                    line,
                    "a list changes under a test of the data. Make it a Float32Array",
                )
                .into());
            }
        }
        (self.state.held, self.state.saved) = (held, saved);
        for var in walk::assigned(&rest[..1]) {
            self.state.held.remove(&var);
            self.state.saved.remove(&var);
            if let (Some(one), Some(other)) = (ends[0].get(&var), ends[1].get(&var)) {
                self.state.saved.insert(var, one.join(*other));
            }
        }
        Ok(1)
    }

    /// The variable that holds the outcome of the test at this depth.
    pub(super) fn guard(&self, depth: usize) -> Var {
        self.function.names.len() + depth
    }
}

/// `if (c) return; rest`, as `if (c) {} else { rest }`.
fn without_early_exits(label: Label, body: &[Stmt]) -> Option<Vec<Stmt>> {
    let Some(at) = body.iter().position(|stmt| walk::breaks_to(from_ref(stmt), label)) else {
        return Some(body.to_vec());
    };
    let followed = |branch: &[Stmt]| {
        let rest = if walk::completes(branch) { &body[at + 1..] } else { &[] };
        without_early_exits(label, &[branch, rest].concat())
    };
    let last = match &body[at] {
        Stmt::Break(_) => None,
        Stmt::If(test, yes, no) if !walk::completes(yes) || !walk::completes(no) => {
            Some(Stmt::If(test.clone(), followed(yes)?, followed(no)?))
        }
        _ => return None,
    };
    Some(body[..at].iter().cloned().chain(last).collect())
}
