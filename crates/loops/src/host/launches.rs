//! Turns statements into launches.

use super::specialise::{ArrayRef, Region};
use super::{Flow, Held, Host, Stop};
use crate::analysis::{self, Facts};
use crate::ir::{Expr, Node, Place, Stmt, Store, Var};
use crate::kernel::{Kernel, Launch, Reduction, Surroundings, certain_turns};
use crate::limits;
use crate::op::{Kind, Op, Scalar};
use crate::refusal::{Result, refuse};
use crate::walk;
use std::collections::{BTreeMap, BTreeSet};
use std::slice::from_ref;

/// Kernels with fewer expressions than this are joined.
const JOINED: usize = 100;

impl Host<'_> {
    /// The variables that it assigns, and that other code, or it itself the next time, may read.
    pub(super) fn outputs(&self, body: &[Stmt]) -> Vec<Var> {
        let mut within = BTreeMap::<Var, usize>::new();
        walk::each_use(body, &mut |var| *within.entry(var).or_default() += 1);
        let escapes = |var: &Var| self.reads[*var] > within.get(var).copied().unwrap_or(0) || self.has_value(*var);
        walk::assigned(body).into_iter().filter(escapes).collect()
    }

    fn has_value(&self, var: Var) -> bool {
        self.state.saved.contains_key(&var) || self.state.held.contains_key(&var)
    }

    /// Moves the values that are known here to the device.
    pub(super) fn send(&mut self, vars: impl IntoIterator<Item = Var>, line: u32) -> Result<()> {
        self.launch_serial(saves(&self.known(vars), line), vec![], line)
    }

    /// Those of the variables whose values are known here.
    pub(super) fn known(&self, vars: impl IntoIterator<Item = Var>) -> Vec<(Var, Scalar)> {
        let with_value = |var| match self.state.held.get(&var) {
            Some(&Held::Known(value)) => Some((var, value)),
            _ => None,
        };
        vars.into_iter().filter_map(with_value).collect()
    }

    /// One kernel for the first statement, and for those after it that need the device too. Gives how many it took.
    pub(super) fn serial_run(&mut self, body: &[Stmt]) -> std::result::Result<usize, Stop> {
        let mut assigned = walk::assigned(&body[..1]);
        let joins = |stmt: &&Stmt| {
            let one = from_ref(*stmt);
            let loads = |part: &Expr| matches!(part.node, Node::Load(..)) && self.needs_device(one);
            let mut unknown = |part: &Expr| {
                loads(part)
                    || matches!(part.node, Node::Var(var) if assigned.contains(&var) || self.state.saved.contains_key(&var))
            };
            let plain = !walk::any(one, &mut |stmt| matches!(stmt, Stmt::Loop(_) | Stmt::Allocate(_)));
            let stores = matches!(stmt, Stmt::Store(_)) && self.needs_device(one);
            let joins = plain
                && walk::exits(one).is_empty()
                && (stores || stmt.expressions().into_iter().any(|expr| expr.any(&mut unknown)));
            assigned.extend(walk::assigned(one));
            joins
        };
        // What follows a way out would not be run on it.
        let count = 1 + if walk::exits(&body[..1]).is_empty() { body[1..].iter().take_while(joins).count() } else { 0 };
        self.serial(&body[..count]).map(|()| count)
    }

    /// Runs it in one thread.
    pub(super) fn serial(&mut self, body: &[Stmt]) -> Flow {
        let line = walk::first_line(body).unwrap_or(self.function.line);
        if let Some(&label) = walk::exits(body).first() {
            return self.may_leave(label, body, line);
        }
        let kernel = self.serial_kernel(body, line)?;
        Ok(self.launch_serial(kernel, vec![], line)?)
    }

    pub(super) fn serial_kernel(&mut self, body: &[Stmt], line: u32) -> Result<Vec<Stmt>> {
        let (assigned, outputs) = (walk::assigned(body), self.outputs(body));
        let incoming: Vec<Var> = assigned.iter().copied().filter(|&var| self.has_value(var)).collect();
        let Region { body: mut kernel, numbers, arrays } = self.specialiser().region(body, &incoming, line)?;
        let saves = outputs.iter().copied().filter(|var| numbers.contains(var));
        kernel.extend(saves.map(|var| Stmt::Save(var, Expr::var(line, var))));
        self.note_serial_loops(body);
        self.state.held.retain(|var, _| !numbers.contains(var));
        for (var, array) in arrays.into_iter().filter(|(var, _)| outputs.contains(var)) {
            self.state.hold(var, if matches!(array, ArrayRef::Local(_)) { Held::Unknown } else { Held::Array(array) });
        }
        Ok(kernel)
    }

    pub(super) fn launch_serial(&mut self, body: Vec<Stmt>, reductions: Vec<Reduction>, line: u32) -> Result<()> {
        if body.is_empty() { Ok(()) } else { self.launch(Kernel { line, counts: vec![], body, reductions }) }
    }

    pub(super) fn launch(&mut self, mut kernel: Kernel) -> Result<()> {
        let line = kernel.line;
        if self.launches.len() == limits::LAUNCHES {
            return refuse(
                line,
                format!("this call needs more than {} launches. Run fewer steps in each call", limits::LAUNCHES),
            );
        }
        if kernel.threads() > limits::THREADS {
            return refuse(
                line,
                format!("this loop has {} turns, and the limit is {}", kernel.threads(), limits::THREADS),
            );
        }
        walk::trim(&mut kernel.body, &mut BTreeSet::new());
        walk::prune(&mut kernel.body, &[]);
        for depth in (0..self.state.guards).rev() {
            kernel.body = vec![Stmt::If(Expr::new(line, Node::Saved(self.guard(depth))), kernel.body, vec![])];
        }
        let facts = analysis::analyse(&mut kernel, &self.surroundings())?;
        let (turns, limit) = (certain_turns(&kernel.body, &facts), kernel.turn_limit());
        if turns > limit {
            let advice = "Do less in each call, or give the outer loops more of the work";
            return refuse(line, format!("one thread would make {turns} turns, and the limit is {limit}. {advice}"));
        }
        check_kinds(&kernel.body, &facts)?;
        walk::each(&kernel.body, &mut |stmt| {
            if let Stmt::Save(var, value) = stmt {
                self.state.held.remove(var);
                self.state.saved.insert(*var, facts.range(value));
            }
        });
        self.launches.push(Launch { kernel, facts });
        Ok(())
    }

    /// Makes one launch of a few in a row that have one thread, as a total and the `return` of it are.
    pub(super) fn join_serial_launches(&mut self) -> Result<()> {
        let is_plain = |kernel: &Kernel| {
            let mut size = 0;
            walk::each_expr(&kernel.body, &mut |_| size += 1);
            kernel.is_serial()
                && size < JOINED
                && !walk::any(&kernel.body, &mut |stmt| matches!(stmt, Stmt::Loop(_) | Stmt::Allocate(_)))
        };
        let mut joined: Vec<Launch> = vec![];
        for next in std::mem::take(&mut self.launches) {
            let Some(last) = joined
                .last_mut()
                .filter(|last| is_plain(&last.kernel) && is_plain(&next.kernel) && next.kernel.reductions.is_empty())
            else {
                joined.push(next);
                continue;
            };
            let mut saved = std::mem::take(&mut last.facts.saved);
            for (var, range) in next.facts.saved {
                saved.entry(var).and_modify(|all| *all = all.join(range)).or_insert(range);
            }
            last.kernel.body.extend(next.kernel.body);
            last.facts = analysis::analyse(&mut last.kernel, &Surroundings { saved: &saved, ..self.surroundings() })?;
            check_kinds(&last.kernel.body, &last.facts)?;
        }
        self.launches = joined;
        Ok(())
    }
}

pub(super) fn saves(known: &[(Var, Scalar)], line: u32) -> Vec<Stmt> {
    known.iter().map(|&(var, value)| Stmt::Save(var, Expr::new(line, Node::Uniform(value, Some(var))))).collect()
}

/// On the device `true` is 1 and `undefined` is NaN, so nothing there may depend on the difference.
fn check_kinds(body: &[Stmt], facts: &Facts) -> Result<()> {
    let mut found = Ok(());
    let mut index = |index: &Expr| {
        if facts.range(index).may_be(Kind::Boolean) {
            found = refuse(index.line, "this index may be a boolean. Put a + in front of it");
        }
    };
    walk::each(body, &mut |stmt| {
        if let Stmt::Store(Store { index: at, array: Place::Memory(_) | Place::Var(_), .. }) = stmt {
            index(at);
        }
    });
    walk::each_expr(body, &mut |expr| {
        if let Node::Load(_, at) = &expr.node {
            index(at);
        }
    });
    walk::each_expr(body, &mut |expr| {
        let Node::Op(op @ (Op::Equal | Op::Identical), sides) = &expr.node else { return };
        let (a, b) = (facts.range(&sides[0]), facts.range(&sides[1]));
        let sure = |range: analysis::range::Range| range.is_only(Kind::Undefined);
        if a.may_be(Kind::Undefined) && b.may_be(Kind::Undefined) && !(sure(a) && sure(b)) {
            found = refuse(expr.line, "the GPU cannot tell `undefined` from NaN. Start the variable with a number");
        }
        let both = Kind::Number as u8 | Kind::Boolean as u8;
        if *op == Op::Identical && (a.kinds | b.kinds) & both == both && a.kinds & b.kinds & both != 0 {
            found = refuse(expr.line, "this may compare a boolean with a number. Use == or put a + in front of each");
        }
    });
    found
}
