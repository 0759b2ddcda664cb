//! Runs the parts of a function that follow from its arguments' sizes and numbers, and leaves the rest as launches.

pub mod arguments;
mod branches;
mod exits;
mod launches;
mod loops;
mod specialise;
mod ways;

use crate::analysis::range::Range;
use crate::ir::{Allocation, Expr, Function, Label, Place, Stmt, Store, Var};
use crate::kernel::{Array, Effort, Launch, Schedule, Surroundings, Verdict};
use crate::limits;
use crate::op::{Kind, Scalar};
use crate::refusal::{Code, Refusal, Result, refuse};
use crate::walk;
use arguments::Shape;
use specialise::{ArrayRef, Resolved, Specialiser};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Held {
    Known(Scalar),
    Array(ArrayRef),
    /// The data choose between arrays, or between an array and a number.
    Unknown,
}

#[derive(Clone, Default)]
pub struct State {
    held: BTreeMap<Var, Held>,
    /// The variables whose values are on the device.
    saved: BTreeMap<Var, Range>,
    /// Small arrays of known numbers.
    tables: Vec<Rc<Vec<Scalar>>>,
    /// How many tests of the device's values the statement is under.
    guards: usize,
    /// The blocks among those that the device may leave, outermost first.
    guarded: Vec<exits::Guarded>,
    /// How many launches may leave one.
    exits: usize,
    parallel_loops: usize,
    /// The first loop that ran in order, as a refusal.
    in_order: Option<Refusal>,
    /// By `Loop::number`: why it runs in order, if it does.
    verdicts: BTreeMap<usize, Option<Rc<str>>>,
}

impl State {
    fn place(&self, table: usize, index: Scalar) -> Option<usize> {
        let at = index.value as usize;
        (index == (at as f64).into() && at < self.tables[table].len()).then_some(at)
    }

    fn hold(&mut self, var: Var, held: Held) {
        self.saved.remove(&var);
        self.held.insert(var, held);
    }
}

/// Why a statement did not run to its end.
enum Stop {
    Break(Label),
    /// Only the device can tell whether this block is left, so the block must run there.
    Unsure(Label),
    Refused(Refusal),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Stop::Refused(refusal)
    }
}

type Flow = std::result::Result<(), Stop>;

struct Host<'a> {
    function: &'a Function,
    /// How often each variable is read, or stored through.
    reads: Vec<usize>,
    effort: &'a Effort,
    arguments: usize,
    max_elements: usize,
    /// Short loops over known numbers run here, so that their results are known too.
    runs_short_loops: bool,
    state: State,
    arrays: Vec<Array>,
    launches: Vec<Launch>,
}

struct Checkpoint(State, usize, usize);

pub fn schedule(function: &Function, shapes: &[Shape], max_elements: usize, effort: &Effort) -> Result<Schedule> {
    let mut reads = vec![0; function.names.len()];
    reads[function.result] += 1;
    walk::each_use(&function.body, &mut |var| reads[var] += 1);
    let (state, arrays) = arguments::bind(function, shapes)?;
    let mut host = Host {
        function,
        reads,
        effort,
        arguments: shapes.len(),
        max_elements,
        runs_short_loops: true,
        state,
        arrays,
        launches: vec![],
    };
    let start = host.checkpoint();
    host.run_function()?;
    if host.state.parallel_loops == 0 && host.state.in_order.is_some() {
        host.restore(start);
        host.runs_short_loops = false;
        host.run_function()?;
    }
    if let Some(refusal) = host.state.in_order.clone().filter(|_| host.state.parallel_loops == 0) {
        return Err(refusal);
    }
    host.check_overlaps(shapes)?;
    let result = host.save_result()?;
    host.join_serial_launches()?;
    let verdict = |(number, &line)| match host.state.verdicts.get(&number) {
        Some(reason) => Verdict { line, parallel: reason.is_none(), reason: reason.as_deref().map(String::from) },
        None => Verdict { line, parallel: false, reason: Some("these arguments do not reach it".into()) },
    };
    let verdicts = function.loop_lines.iter().enumerate().map(verdict).collect();
    Ok(Schedule { arrays: host.arrays, arguments: shapes.len(), launches: host.launches, result, verdicts })
}

impl Host<'_> {
    fn run_function(&mut self) -> Result<()> {
        match self.run(&self.function.body) {
            Err(Stop::Refused(refusal)) => Err(refusal),
            _ => Ok(()),
        }
    }

    fn check_overlaps(&self, shapes: &[Shape]) -> Result<()> {
        let accesses = || self.launches.iter().flat_map(|launch| launch.facts.accesses.values());
        let mut used = vec![false; self.arrays.len()];
        accesses().for_each(|access| used[access.array] = true);
        for write in accesses().filter(|access| access.writes) {
            if let Some(other) = arguments::overlapping(shapes, write.array, |other| used[other]) {
                let [ours, theirs] = [write.array, other].map(|at| &self.arrays[at].name);
                return refuse(
                    write.line,
                    format!("`{ours}` is written, and shares memory with `{theirs}`. Pass a copy of one"),
                );
            }
        }
        Ok(())
    }

    fn save_result(&mut self) -> Result<Option<Var>> {
        let (result, line) = (self.function.result, self.function.line);
        if matches!(self.state.held.get(&result), Some(Held::Known(value)) if value.kind == Kind::Number) {
            self.send([result], line)?;
        }
        match self.state.saved.get(&result) {
            Some(range) if range.may_be(Kind::Boolean) => refuse(
                line,
                "the function may return a boolean, and a call gives only a number. Put a + in front of it",
            ),
            range => Ok(range.filter(|range| range.may_be(Kind::Number)).map(|_| result)),
        }
    }

    fn specialiser(&self) -> Specialiser<'_> {
        Specialiser::new(self.function, &self.state, self.surroundings())
    }

    fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            arrays: &self.arrays,
            arguments: self.arguments,
            saved: &self.state.saved,
            names: &self.function.names,
            effort: self.effort,
        }
    }

    fn checkpoint(&self) -> Checkpoint {
        self.effort.spend(self.state.held.len() + self.state.tables.len());
        Checkpoint(self.state.clone(), self.arrays.len(), self.launches.len())
    }

    fn restore(&mut self, Checkpoint(state, arrays, launches): Checkpoint) {
        self.state = state;
        self.arrays.truncate(arrays);
        self.launches.truncate(launches);
    }

    /// Whether it reads or writes anything that is on the device.
    fn needs_device(&self, body: &[Stmt]) -> bool {
        let on_device = |var| {
            self.state.saved.contains_key(&var)
                || matches!(self.state.held.get(&var), Some(Held::Array(ArrayRef::Memory(_))))
        };
        walk::used(body).into_iter().any(on_device)
    }

    fn run(&mut self, body: &[Stmt]) -> Flow {
        let mut at = 0;
        while let Some(stmt) = body.get(at) {
            self.effort.check(stmt.expressions().first().map_or(self.function.line, |expr| expr.line))?;
            at += match stmt {
                Stmt::Break(label) => return Err(Stop::Break(*label)),
                Stmt::Block(label, inner) => self.block(*label, inner, stmt).map(|()| 1)?,
                Stmt::Loop(repeat) => self.repeat(repeat, stmt).map(|()| 1)?,
                Stmt::Allocate(new) => self.allocate(new).map(|()| 1)?,
                Stmt::If(test, yes, no) => match self.specialiser().test(test)?.outcome() {
                    Some(outcome) => self.run(if outcome { yes } else { no }).map(|()| 1)?,
                    None => self.undecided(test, [yes, no], &body[at..])?,
                },
                _ if self.run_known(stmt)? => 1,
                _ => self.serial_run(&body[at..])?,
            };
        }
        Ok(())
    }

    /// Runs an assignment here, if all that it needs is known.
    fn run_known(&mut self, stmt: &Stmt) -> Result<bool> {
        let mut specialiser = self.specialiser();
        match stmt {
            Stmt::Set(var, value) => {
                let held = match specialiser.assigned(*var, value)? {
                    Resolved::Array(array) => Some(Held::Array(array)),
                    Resolved::Value(value) => value.known().map(Held::Known),
                };
                Ok(held.map(|held| self.state.hold(*var, held)).is_some())
            }
            Stmt::Store(Store { array: Place::Var(var), index, value, .. }) => {
                let ArrayRef::Table(table) = specialiser.array(*var, index.line)? else { return Ok(false) };
                let (Some(at), Some(value)) = (specialiser.value(index)?.known(), specialiser.value(value)?.known())
                else {
                    return Ok(false);
                };
                let Some(at) = self.state.place(table, at) else {
                    let fault =
                        crate::refusal::outside(index.line, &self.function.names[*var], self.state.tables[table].len());
                    let message = fault.message.replace("{}", &at.text());
                    return Err(match self.state.guards {
                        0 => Refusal { message, ..fault },
                        _ => Refusal { code: Code::Compile, message: message + ", where the data may lead" },
                    });
                };
                Rc::make_mut(&mut self.state.tables[table])[at] = value;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn allocate(&mut self, new: &Allocation) -> Result<()> {
        let line = new.length.line;
        let mut specialiser = self.specialiser();
        let length = specialiser.value(&new.length)?;
        let items = new.items.iter().map(|item| specialiser.value(item)).collect::<Result<Vec<_>>>()?;
        let Some(element) = new.element else {
            let length = specialise::length(&length, limits::LOCAL_ELEMENTS, "unlike a Float32Array, such an array")?;
            let Some(items) = items.iter().cycle().take(length).map(Expr::known).collect() else {
                return refuse(
                    line,
                    "a list outside the loops holds only numbers that follow from the arguments. Use variables",
                );
            };
            self.effort.spend(length);
            self.state.hold(new.array, Held::Array(ArrayRef::Table(self.state.tables.len())));
            self.state.tables.push(Rc::new(items));
            return Ok(());
        };
        let length = specialise::length(&length, self.max_elements, "on this device, an array").map_err(|refusal| {
            Refusal { code: if length.known().is_some() { Code::TooLarge } else { refusal.code }, ..refusal }
        })?;
        let array = self.arrays.len();
        self.arrays.push(Array { name: self.function.names[new.array].clone(), element, length });
        self.state.hold(new.array, Held::Array(ArrayRef::Memory(array)));
        let stores = items.into_iter().enumerate().filter(|(_, item)| !item.is_number(0.0)).map(|(at, value)| {
            Stmt::Store(Store {
                array: Place::Memory(array),
                index: Expr::constant(line, at as f64),
                value,
                merge: None,
            })
        });
        self.launch_serial(stores.collect(), vec![], line)
    }
}
