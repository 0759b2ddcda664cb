//! A kernel's statements as WGSL.

use super::Writer;
use super::expressions::{bare, convert, operate};
use super::negation::hide_operand;
use super::precision::{Origin, Type};
use super::unrolling::is_light;
use crate::ir::{Allocation, Expr, Label, Loop, Node, Place, Stmt, Var};
use crate::limits::THREAD_TURNS;
use crate::op::{Kind, Op};
use crate::parallel::is_step;
use crate::refusal::{Code, Refusal};
use crate::walk;
use std::slice::from_ref;

/// What a loop that only the data bound is taken to cost, in turns.
const LIKELY_TURNS: f64 = 2048.0;

impl Writer<'_> {
    pub(super) fn body(&mut self, body: &[Stmt]) {
        body.iter().for_each(|stmt| self.statement(stmt));
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Set(var, value) => {
                let of = self.precision.variable_type(*var);
                let value = if self.precision.long_sums.contains(var) {
                    self.long_sum(value, *var)
                } else {
                    self.typed(value, of)
                };
                let name = self.names.variable(*var);
                self.line(format!("{name} = {};", bare(&value)));
            }
            Stmt::Store(store) => self.store(store),
            Stmt::Allocate(new) => self.allocate(new),
            Stmt::Fold(at, value) => {
                let reduction = &self.launch.kernel.reductions[*at];
                let (of, quality) = self.precision.left.totals[*at];
                let term = if quality.origin == Origin::Rough { Type::F32 } else { of };
                let value = hide_operand(reduction.op, of, value, convert(&self.typed(value, term), term, of));
                self.line(format!("total{at} = {};", bare(&operate(reduction.op, of, &[format!("total{at}"), value]))));
            }
            Stmt::Save(var, value) => self.save(*var, value),
            Stmt::If(test, yes, no) => {
                let test = self.truth(test);
                self.line(format!("if {} {{", bare(&test)));
                self.body(yes);
                if !no.is_empty() {
                    self.line("} else {");
                    self.body(no);
                }
                self.line("}");
            }
            Stmt::Loop(repeat) => self.breakable(None, stmt, |this| this.repeat(repeat)),
            Stmt::Block(label, inner) => match inner.split_last() {
                Some((Stmt::Loop(repeat), before)) if !walk::breaks_to(before, *label) => {
                    self.body(before);
                    self.breakable(Some(*label), &Stmt::Block(*label, repeat.body.clone()), |this| this.repeat(repeat));
                }
                _ => self.breakable(Some(*label), stmt, |this| {
                    this.line("loop {");
                    this.body(inner);
                    if walk::completes(inner) {
                        this.line("break;");
                    }
                    this.line("}");
                }),
            },
            Stmt::Break(label) => {
                if self.breakables.last() != Some(&Some(*label)) {
                    self.leaves_several = true;
                    self.line(format!("leaving = {label};"));
                }
                self.line("break;");
            }
        }
    }

    /// WGSL's `break` leaves one loop. To leave more, each passes `leaving` on to the one around it.
    fn breakable(&mut self, label: Option<Label>, stmt: &Stmt, write: impl FnOnce(&mut Self)) {
        self.breakables.push(label);
        write(self);
        self.breakables.pop();
        if !walk::exits(from_ref(stmt)).is_empty() {
            self.line("if leaving != 0 {");
            if let Some(Some(label)) = self.breakables.last() {
                self.line(format!("leaving = select(leaving, 0, leaving == {label});"));
            }
            self.line("break;");
            self.line("}");
        }
    }

    fn repeat(&mut self, repeat: &Loop) {
        let (outer, most) = (self.turns, self.precision.facts.turns(repeat).most);
        self.turns *= if most > THREAD_TURNS { LIKELY_TURNS } else { most.max(1.0) };
        let (before_test, test) = self.apart(|this| this.truth(&repeat.test));
        let (turn, ()) = self.apart(|this| {
            this.count_turn(repeat.test.line);
            this.body(&repeat.body);
        });
        if before_test.is_empty() {
            if is_light(&repeat.body, &turn)
                && let Some(counted) = self.counted(repeat, &test)
            {
                self.batches(&counted, &turn);
                self.library_turns += outer + self.turns / 2.0;
            }
            self.line(format!("while {} {{", bare(&test)));
        } else {
            self.line("loop {");
            self.lines.extend(before_test);
            self.line(format!("if !{test} {{ break; }}"));
        }
        self.lines.extend(turn);
        self.line("}");
        self.turns = outer;
    }

    fn count_turn(&mut self, line: u32) {
        if self.counts_turns {
            let limit = self.launch.kernel.turn_limit();
            let reason = format!(
                "one thread's loops went past the limit of {limit} turns. Bound this loop, or do less in each call"
            );
            let fault = self.program.fault(Refusal::at(Code::Compile, line, reason));
            self.binds.status = true;
            self.line("turns_left--;");
            self.line(format!("if turns_left < 0 {{ fail({fault}u, vec2u()); return; }}"));
        }
    }

    /// The sum is a double, and its terms are floats.
    fn long_sum(&mut self, value: &Expr, var: Var) -> String {
        match &value.node {
            Node::Op(op, operands) if is_step(value, var) => {
                self.cost += self.turns * 200.0;
                let texts: Vec<String> = operands.iter().map(|operand| self.long_sum(operand, var)).collect();
                self.short(operate(*op, Type::F64, &texts))
            }
            _ if value.is_var(var) || self.precision.quality(value).origin == Origin::Counting => {
                self.typed(value, Type::F64)
            }
            _ => convert(&self.typed(value, Type::F32), Type::F32, Type::F64),
        }
    }

    fn allocate(&mut self, new: &Allocation) {
        let (name, of) = (self.names.variable(new.array), self.precision.variable_type(new.array));
        let length = self.local_length(new.array);
        if let [item] = new.items.as_slice() {
            let value = self.typed(item, of);
            self.cost += self.turns * length as f64;
            self.library_turns += self.turns * length as f64;
            self.line(format!("for (var at = 0; at < {length}; at++) {{ {name}[at] = {}; }}", bare(&value)));
            return;
        }
        for (at, item) in new.items.iter().enumerate() {
            let value = self.typed(item, of);
            self.line(format!("{name}[{at}] = {};", bare(&value)));
        }
    }

    fn save(&mut self, var: Var, value: &Expr) {
        let (text, place) = (self.typed(value, Type::F64), self.saved(var, true));
        self.line(format!("{place} = {text};"));

        if self.program.schedule.result == Some(var) {
            self.binds.status = true;
            let range = self.range(value);
            let number = if range.is_only(Kind::Number) { "1u".into() } else { format!("u32(!f64_is_nan({place}))") };
            self.line(format!("atomicStore(&status[1], {number});"));
            self.line(format!("atomicStore(&status[4], {place}.x);"));
            self.line(format!("atomicStore(&status[5], {place}.y);"));
        }
    }

    pub(super) fn local_length(&self, array: Var) -> usize {
        self.local_lengths.get(&array).copied().unwrap_or(0)
    }
}

/// The operation by which threads share this array, if they do.
pub fn merged_by(body: &[Stmt], array: usize) -> Option<Op> {
    let mut op = None;
    walk::each(body, &mut |stmt| match stmt {
        Stmt::Store(store) if store.array == Place::Memory(array) => op = op.or(store.merge),
        _ => {}
    });
    op
}
