//! Blocks that the data may leave early, as steps that have converged do. All that is in one is launched, under a
//! guard that leaving clears.

use super::launches::saves;
use super::ways::Ways;
use super::{Flow, Held, Host, Stop};
use crate::analysis::range::Range;
use crate::ir::{Expr, Label, Loop, Stmt, Var};
use crate::refusal::Result;
use crate::walk;
use std::slice::from_ref;

#[derive(Clone)]
pub struct Guarded {
    label: Label,
    guard: Var,
    ways_out: Ways,
}

impl Host<'_> {
    /// `run` runs the statements of `whole`. Gives nothing, and leaves all as it was, unless a loop of them is parallel.
    pub(super) fn guarded(&mut self, label: Label, whole: &Stmt, run: impl FnOnce(&mut Self) -> Flow) -> Option<Flow> {
        let (start, before) = (self.checkpoint(), self.state.parallel_loops);
        let flow = self.run_guarded(label, from_ref(whole), run);
        if self.state.parallel_loops == before || matches!(flow, Err(Stop::Unsure(target)) if target == label) {
            // Why a loop within it is not parallel tells more than that the block may be left.
            let in_order = self.state.in_order.take();
            self.restore(start);
            self.state.in_order = in_order;
            return None;
        }
        Some(flow)
    }

    fn run_guarded(&mut self, label: Label, whole: &[Stmt], run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let line = walk::first_line(whole).unwrap_or(self.function.line);
        let (guard, outputs, tables) = (self.next_guard(line)?, self.outputs(whole), self.state.tables.clone());
        self.launch_serial(vec![Stmt::Save(guard, Expr::constant(line, true))], vec![], line)?;
        self.state.saved.insert(guard, Range::BOOLEAN);
        self.state.guards += 1;
        self.state.guarded.push(Guarded { label, guard, ways_out: Ways::new(outputs.clone()) });
        match run(self) {
            // The device may have left this block already, and then goes on after it.
            Err(Stop::Break(outer)) if outer != label => self.leave(outer, line)?,
            Ok(()) | Err(Stop::Break(_)) => {
                self.send(outputs, line)?;
                self.note_way_out(self.state.guarded.len() - 1);
            }
            other => return other,
        }
        self.state.guards -= 1;
        self.check_tables(&tables, line)?;
        if let Some(block) = self.state.guarded.pop() {
            block.ways_out.meet(whole, &mut self.state);
        }
        Ok(())
    }

    fn note_way_out(&mut self, block: usize) {
        let mut guarded = std::mem::take(&mut self.state.guarded);
        guarded[block].ways_out.add(&self.state);
        self.state.guarded = guarded;
    }

    fn guarded_block(&self, label: Label) -> Option<usize> {
        self.state.guarded.iter().position(|block| block.label == label)
    }

    /// A block that the statements may leave, and that has no guard.
    pub(super) fn unguarded_exit(&self, body: &[Stmt]) -> Option<Label> {
        walk::exits(body).into_iter().find(|&label| self.guarded_block(label).is_none())
    }

    /// Leaves the block wherever the present guards hold.
    pub(super) fn leave(&mut self, label: Label, line: u32) -> Flow {
        let block = self.guarded_block(label).ok_or(Stop::Unsure(label))?;
        Ok(self.launch_exit(block, &[], false, line)?)
    }

    /// Runs statements that may leave this block in one thread.
    pub(super) fn may_leave(&mut self, label: Label, body: &[Stmt], line: u32) -> Flow {
        match self.guarded_block(label) {
            Some(block) if walk::exits(body).len() == 1 && walk::completes(body) => {
                Ok(self.launch_exit(block, body, true, line)?)
            }
            _ => Err(Stop::Unsure(self.unguarded_exit(body).unwrap_or(label))),
        }
    }

    /// `stays` says whether the block goes on if the statements reach their end.
    fn launch_exit(&mut self, block: usize, body: &[Stmt], stays: bool, line: u32) -> Result<()> {
        let Guarded { label, guard, ways_out } = self.state.guarded[block].clone();
        let assigned = walk::assigned(body);
        let known = self.known(ways_out.outputs().into_iter().filter(|var| !assigned.contains(var)));
        let goes_on = |outcome: bool| Stmt::Save(guard, Expr::constant(line, outcome));
        let mut kernel = saves(&known, line);
        kernel.push(goes_on(false));
        kernel.extend(self.serial_kernel(&[Stmt::Block(label, [body, &[goes_on(stays)]].concat())], line)?);
        self.launch_serial(kernel, vec![], line)?;
        self.note_way_out(block);
        // The copies on the device are for the code after the block. A counter must stay known within it.
        known.into_iter().for_each(|(var, value)| self.state.hold(var, Held::Known(value)));
        self.state.saved.insert(guard, Range::BOOLEAN);
        self.state.exits += 1;
        Ok(())
    }

    /// Whether a counter that is known here may end the loop.
    pub(super) fn is_counted(&self, repeat: &Loop) -> bool {
        let (mut tests, exits) = (vec![&repeat.test], walk::exits(&repeat.body));
        walk::each(&repeat.body, &mut |stmt| match stmt {
            Stmt::If(test, ..) if !walk::exits(from_ref(stmt)).is_disjoint(&exits) => tests.push(test),
            _ => {}
        });
        self.known(walk::assigned(&repeat.body)).into_iter().any(|(var, _)| tests.iter().any(|test| test.reads(var)))
    }
}
