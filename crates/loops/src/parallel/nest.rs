//! Chooses which of several nested loops get a thread for each turn. The others run within each thread.

use super::{carries, folds, uneven};
use crate::analysis::affine::Symbol;
use crate::analysis::dependence::may_collide;
use crate::analysis::{Access, Facts};
use crate::ir::{Element, Expr, Loop, Node, Place, Stmt, Store};
use crate::kernel::{Surroundings, most_turns};
use crate::limits;
use crate::op::Op;
use crate::walk;
use std::collections::BTreeMap;

const DEEPEST: usize = 5;

pub struct Nest<'a> {
    /// Each holds the next, and has no effect outside it.
    loops: Vec<&'a Loop>,
    facts: &'a Facts,
    around: &'a Surroundings<'a>,
}

pub struct Choice {
    pub body: Vec<Stmt>,
    pub counts: Vec<f64>,
    pub verdicts: Vec<(usize, Option<String>)>,
    pub lopsided: bool,
}

/// What keeps a loop's turns in order.
#[derive(Default)]
struct Obstacles {
    fixed: Option<String>,
    /// By the array in which turns meet.
    collisions: BTreeMap<usize, String>,
}

fn has_effect(stmt: &Stmt) -> bool {
    walk::any(std::slice::from_ref(stmt), &mut |stmt| {
        matches!(stmt, Stmt::Fold(..) | Stmt::Store(Store { array: Place::Memory(_), .. }))
    })
}

/// The loop within which all the effects are.
fn sole_loop(body: &[Stmt]) -> Option<&Loop> {
    match body.iter().filter(|stmt| has_effect(stmt)).collect::<Vec<_>>().as_slice() {
        [Stmt::Loop(repeat)] => Some(repeat),
        [Stmt::Block(_, inner)] => sole_loop(inner),
        [Stmt::If(_, inner, other)] if !other.iter().any(has_effect) => sole_loop(inner),
        _ => None,
    }
}

impl<'a> Nest<'a> {
    pub fn new(outer: &'a Loop, facts: &'a Facts, around: &'a Surroundings<'a>) -> Self {
        let loops = std::iter::successors(Some(outer), |repeat| sole_loop(&repeat.body)).take(DEEPEST).collect();
        Self { loops, facts, around }
    }

    fn obstacles(&self, repeat: &Loop) -> Obstacles {
        let turns = self.facts.turns(repeat);
        let carried = repeat.carried.iter().find(|var| !turns.counters.contains_key(var));
        let own = walk::assigned(&repeat.body);
        let shared = walk::stored(&repeat.body).into_iter().find(|array| !own.contains(array));
        let fixed = uneven(repeat, self.facts)
            .or_else(|| carried.map(|&var| carries(repeat, var, self.around)))
            .or_else(|| shared.map(|_| "its turns share a local array".into()));
        let mut collisions = BTreeMap::new();
        let accesses = || self.facts.accesses.values();
        for write in accesses().filter(|access| access.writes && fixed.is_none()) {
            let meets = |other: &&Access| {
                self.around.effort.spend(if other.array == write.array { 20 } else { 0 });
                other.array == write.array
                    && (self.around.effort.is_spent() || may_collide(write, other, turns.symbol, &self.facts.symbols))
            };
            if !collisions.contains_key(&write.array)
                && let Some(other) = accesses().find(meets)
            {
                collisions.insert(write.array, self.collision(write, other, turns.symbol));
            }
        }
        Obstacles { fixed, collisions }
    }

    fn collision(&self, write: &Access, other: &Access, turn: Symbol) -> String {
        let name = &self.around.arrays[write.array].name;
        let place = format!("an element of `{name}` that another writes on line {}", write.line);
        if write.array >= self.around.arguments && write.index.is_exact() && write.index.factor(turn) == 0.0 {
            format!("its turns share `{name}`. If it is each turn's scratch, declare it inside the loop")
        } else if self.merged(&self.loops[0].body, write.array).err() == Some(folds::Unmerged::MayNotFit) {
            let cut = if self.around.arrays[write.array].element == Element::U32 { ">>> 0" } else { "| 0" };
            format!(
                "its turns share elements of `{name}`, and what they add to one or compare with it may not be an integer \
                 that fits. If it always is, say so where it is used, as in `{name}[k] += v {cut}` or \
                 `Math.max({name}[k], v {cut})`"
            )
        } else if other.writes {
            format!(
                "one turn may write {place}. Loop over the elements that are written, and compute where each comes from"
            )
        } else {
            format!("one turn may read {place}. Write to a second array or, for a running sum, use `scan`")
        }
    }

    /// Fails with the reason why the outermost loop is not parallel.
    pub fn choose(&self) -> Result<Choice, String> {
        let obstacles: Vec<Obstacles> = self.loops.iter().map(|repeat| self.obstacles(repeat)).collect();
        let reason =
            |at: usize| obstacles[at].fixed.clone().or_else(|| obstacles[at].collisions.values().next().cloned());
        let possible = || (0..self.loops.len()).filter(|&at| obstacles[at].fixed.is_none());
        let mergeable = |array: &usize| self.merged(&self.loops[0].body, *array).is_ok();

        // Atomics only where the independent loops alone would leave the GPU idle.
        let free: Vec<usize> = possible().filter(|&at| obstacles[at].collisions.is_empty()).collect();
        let merging: Vec<usize> = possible().filter(|&at| obstacles[at].collisions.keys().all(mergeable)).collect();
        let [free, merging] = [free, merging].map(|mut axes| {
            while self.threads(&axes) > limits::THREADS && axes.len() > 1 {
                axes.pop();
            }
            axes
        });
        let axes = if free.is_empty() || self.is_lopsided(&free) { merging } else { free };
        if axes.is_empty() {
            return Err(reason(0).unwrap_or_default());
        }

        let mut body = vec![Stmt::Loop(self.loops[0].clone())];
        let shared: BTreeMap<_, _> = axes.iter().flat_map(|&at| &obstacles[at].collisions).collect();
        for &array in shared.into_keys() {
            body = self.merged(&body, array).map_err(|_| reason(0).unwrap_or_default())?;
        }
        let mut verdicts = vec![];
        walk::each(&body, &mut |stmt| {
            let Stmt::Loop(repeat @ Loop { number: Some(number), .. }) = stmt else { return };
            let at = self.loops.iter().position(|other| other.test.id == repeat.test.id);
            let within = || at.and_then(reason).unwrap_or_else(|| self.within_thread(repeat));
            verdicts.push((*number, (!at.is_some_and(|at| axes.contains(&at))).then(within)));
        });
        let ordered = self.by_stride(&axes);
        let counts = ordered.iter().map(|repeat| self.facts.turns(repeat).most).collect();
        Ok(Choice { body: self.one_turn_each(body, &ordered), counts, verdicts, lopsided: self.is_lopsided(&axes) })
    }

    fn within_thread(&self, repeat: &Loop) -> String {
        let counters = &self.facts.turns(repeat).counters;
        let mut carried =
            repeat.carried.iter().filter(|var| !counters.contains_key(var)).map(|&var| &self.around.names[var]);
        match carried.find(|name| !name.is_empty()) {
            Some(name) => {
                format!("`{name}` carries over from one turn to the next, so each thread runs this loop in order")
            }
            None => "each thread of the loop around it runs it in order".into(),
        }
    }

    fn merged(&self, body: &[Stmt], array: usize) -> Result<Vec<Stmt>, folds::Unmerged> {
        folds::merge(body, array, self.around.arrays[array].element, self.facts)
    }

    fn threads(&self, axes: &[usize]) -> f64 {
        axes.iter().map(|&at| self.facts.turns(self.loops[at]).most).product()
    }

    fn is_lopsided(&self, axes: &[usize]) -> bool {
        let outer = self.loops[0];
        let work = self.facts.turns(outer).most * most_turns(&outer.body, self.facts);
        let threads = self.threads(axes);
        threads < 256.0 && work > 65_536.0 * threads
    }

    /// So that neighbouring threads write neighbouring elements.
    fn by_stride(&self, axes: &[usize]) -> Vec<&'a Loop> {
        let mut loops: Vec<&Loop> = axes.iter().map(|&at| self.loops[at]).collect();
        if let Some(write) = self.facts.accesses.values().find(|access| access.writes) {
            let stride = |repeat: &&Loop| write.index.factor(self.facts.turns(repeat).symbol).abs() as i64;
            if loops.iter().all(|repeat| stride(repeat) > 0) {
                loops.sort_by_key(|repeat| -stride(repeat));
            }
        }
        loops
    }

    /// Puts the thread's own turn in the place of each of these loops.
    fn one_turn_each(&self, body: Vec<Stmt>, axes: &[&Loop]) -> Vec<Stmt> {
        let mut out = vec![];
        for mut stmt in body {
            for inner in stmt.bodies_mut() {
                *inner = self.one_turn_each(std::mem::take(inner), axes);
            }
            let axis = |repeat: &Loop| axes.iter().position(|other| other.test.id == repeat.test.id);
            match stmt {
                Stmt::Loop(repeat) if axis(&repeat).is_some() => {
                    let (line, turns) = (repeat.test.line, self.facts.turns(&repeat));
                    let turn = Expr::new(line, Node::Coordinate(axis(&repeat).unwrap_or_default()));
                    let advance = |by: Expr| {
                        turns.counters.iter().map(move |(&var, &step)| {
                            let distance = if step == 1.0 {
                                by.clone()
                            } else {
                                by.clone().with(Op::Mul, Expr::uniform(line, step))
                            };
                            Stmt::Set(var, Expr::var(line, var).with(Op::Add, distance))
                        })
                    };
                    out.extend(advance(turn.clone()).chain(repeat.body));
                    out.extend(advance(Expr::uniform(line, (turns.most - 1.0).max(0.0)).with(Op::Sub, turn)));
                }
                other => out.push(other),
            }
        }
        out
    }
}
