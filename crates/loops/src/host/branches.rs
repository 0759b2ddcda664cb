//! Branches that only the device can decide. The loops under one are launched either way, and test a saved guard.

use super::ways::Ways;
use super::{Flow, Host, Stop};
use crate::analysis::range::Range;
use crate::ir::{Expr, Label, Node, Stmt, Var};
use crate::limits;
use crate::op::{Op, Scalar};
use crate::refusal::{Result, refuse};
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
                let guarded = walk::has_loop(inner).then(|| self.guarded(label, whole, |host| host.run(inner)));
                return guarded.flatten().unwrap_or_else(|| self.serial(from_ref(whole)));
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
        if !walk::has_loop(&rest[..1]) {
            return self.serial_run(rest);
        }
        if let Some(label) = self.unguarded_exit(&rest[..1]) {
            return Err(Stop::Unsure(label));
        }
        let (line, guard) = (test.line, self.next_guard(test.line)?);
        let outputs = self.outputs(&rest[..1]);
        let tables = self.state.tables.clone();
        let (mut ways, mut goes_on) = (Ways::new(outputs.clone()), false);
        let (held, saved) = (self.state.held.clone(), self.state.saved.clone());
        let decide = self.specialiser().region(&[Stmt::If(test.clone(), vec![], vec![])], &[], line)?;
        let decide = decide.body.into_iter().map(|stmt| match stmt {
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
            match self.run(branch) {
                Err(Stop::Break(label)) if outcome || goes_on => self.leave(label, line)?,
                // Neither branch goes on, so what follows cannot be planned.
                Err(Stop::Break(label)) => return Err(Stop::Unsure(label)),
                flow => {
                    flow?;
                    self.send(outputs.iter().copied(), line)?;
                    ways.add(&self.state);
                    goes_on = true;
                }
            }
            self.state.guards -= 1;
            self.check_tables(&tables, line)?;
        }
        (self.state.held, self.state.saved) = (held, saved);
        ways.meet(&rest[..1], &mut self.state);
        Ok(1)
    }

    pub(super) fn check_tables(&self, before: &[Rc<Vec<Scalar>>], line: u32) -> Result<()> {
        if self.state.tables.iter().zip(before).all(|(now, before)| Rc::ptr_eq(now, before)) {
            return Ok(());
        }
        refuse(line, "a list changes under a test of the data. Make it a Float32Array")
    }

    pub(super) fn next_guard(&self, line: u32) -> Result<Var> {
        if self.state.guards == limits::GUARDS {
            let reason = format!("a loop may be under {} tests of the data, and this is one more", limits::GUARDS);
            return refuse(line, reason);
        }
        Ok(self.guard(self.state.guards))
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
