//! Runs a kernel's statements on ranges and linear forms in the place of numbers.

pub mod affine;
pub mod cover;
pub mod dependence;
pub mod range;
mod turns;
mod values;

use crate::ir::{Element, Expr, Label, Loop, Place, Stmt, Var};
use crate::kernel::{Effort, Kernel, Surroundings};
use crate::refusal::Result;
use affine::{Affine, Symbol, Symbols};
use range::Range;
use std::collections::BTreeMap;
use std::rc::Rc;
use values::Value;

#[derive(Default)]
pub struct Facts {
    /// By `Expr::id`.
    ranges: Vec<Range>,
    /// By the id of the index.
    pub accesses: BTreeMap<usize, Access>,
    /// By the id of the test.
    loops: BTreeMap<usize, Turns>,
    pub symbols: Symbols,
    /// What each saved variable that the kernel reads may be.
    pub saved: BTreeMap<Var, Range>,
    /// The elements that are written on every path.
    pub written: Vec<(usize, Affine)>,
}

/// A load from memory, or a store to it.
pub struct Access {
    pub array: usize,
    pub index: Affine,
    pub range: Range,
    pub writes: bool,
    /// A load that may see what the array held before the kernel.
    pub sees_old: bool,
    pub line: u32,
}

pub struct Turns {
    /// Counts them from 0.
    pub symbol: Symbol,
    pub most: f64,
    /// There are always that many.
    pub exact: bool,
    /// The variables that each turn moves by the same whole number.
    pub counters: BTreeMap<Var, f64>,
    /// What each carried variable may be at the end.
    pub after: BTreeMap<Var, Range>,
}

impl Facts {
    pub fn range(&self, expr: &Expr) -> Range {
        self.ranges[expr.id]
    }

    pub fn turns(&self, repeat: &Loop) -> &Turns {
        &self.loops[&repeat.test.id]
    }
}

#[derive(Clone, Default)]
struct State {
    /// A thread's own array has one value, for all its elements.
    values: BTreeMap<Var, Rc<Value>>,
    written: Vec<(usize, Affine)>,
}

struct Analysis<'a> {
    around: &'a Surroundings<'a>,
    kernel: &'a Kernel,
    coordinates: Vec<Symbol>,
    facts: Facts,
    leaving: BTreeMap<Label, State>,
    /// Only looking for counters, so that inner loops need not settle.
    scouting: bool,
    effort: &'a Effort,
}

/// Numbers the kernel's expressions afresh.
pub fn analyse(kernel: &mut Kernel, around: &Surroundings) -> Result<Facts> {
    let mut facts = Facts { ranges: vec![Range::ANY; crate::walk::number(&mut kernel.body)], ..Facts::default() };
    let mut coordinate = |count: &f64| {
        let symbol = facts.symbols.fresh(0.0, (count - 1.0).max(0.0));
        facts.symbols.0[symbol].dense = true;
        symbol
    };
    let coordinates = kernel.counts.iter().map(&mut coordinate).collect();
    let mut analysis = Analysis {
        around,
        kernel,
        coordinates,
        facts,
        leaving: BTreeMap::new(),
        scouting: false,
        effort: around.effort,
    };
    let end = analysis.body(&kernel.body, State::default());
    around.effort.check(kernel.line)?;
    Ok(Facts { written: end.map(|end| end.written).unwrap_or_default(), ..analysis.facts })
}

impl Analysis<'_> {
    fn fork(&self, state: &State) -> State {
        self.effort.spend(state.values.len() / 4 + state.written.len());
        state.clone()
    }

    fn meet(&self, one: Option<State>, other: Option<State>) -> Option<State> {
        let (mut one, other) = match (one, other) {
            (Some(one), Some(other)) => (one, other),
            (one, other) => return one.or(other),
        };
        for (var, theirs) in other.values {
            let ours = one.values.entry(var).or_insert_with(|| theirs.clone());
            if !Rc::ptr_eq(ours, &theirs) {
                *ours = Rc::new(self.join(ours, &theirs));
            }
        }
        one.written.retain(|element| other.written.contains(element));
        Some(one)
    }

    fn access(&mut self, array: usize, index: &Expr, writes: bool, state: &State) -> Affine {
        let Value { range, form, .. } = self.value(index, state);
        // Any other index is a fault.
        let range = range.between(0.0, self.around.arrays[array].length as f64 - 1.0);
        let form = if form.terms.is_empty() { Affine::interval(range.low, range.high) } else { form };
        let sees_old = !writes && !state.written.iter().any(|(other, at)| *other == array && *at == form);
        self.facts
            .accesses
            .insert(index.id, Access { array, index: form.clone(), range, writes, sees_old, line: index.line });
        form
    }

    fn element(&self, array: usize) -> Element {
        self.around.arrays[array].element
    }

    /// Gives the state at its end, if that can be reached.
    fn body(&mut self, body: &[Stmt], mut state: State) -> Option<State> {
        for stmt in body {
            if self.effort.is_spent() {
                return None;
            }
            match stmt {
                Stmt::Set(var, value) => {
                    let value = self.value(value, &state);
                    state.values.insert(*var, Rc::new(value));
                }
                Stmt::Store(store) => {
                    let range = self.value(&store.value, &state).range;
                    match store.array {
                        Place::Memory(array) => {
                            let at = self.access(array, &store.index, true, &state);
                            if at.is_exact() && store.merge.is_none() {
                                state.written.push((array, at));
                            }
                        }
                        Place::Var(array) => {
                            self.value(&store.index, &state);
                            let all = state.values.get(&array).map_or(range, |old| old.range.join(range));
                            state.values.insert(array, Rc::new(Value::within(all)));
                        }
                    }
                }
                Stmt::Allocate(new) => {
                    let all = new.items.iter().map(|item| self.value(item, &state).range).reduce(Range::join);
                    state.values.insert(new.array, Rc::new(Value::within(all.unwrap_or(Range::ANY))));
                }
                Stmt::Fold(_, value) | Stmt::Save(_, value) => drop(self.value(value, &state)),
                Stmt::If(test, yes, no) => {
                    self.value(test, &state);
                    let yes = self.body(yes, self.given(test, true, &state));
                    let no = self.body(no, self.given(test, false, &state));
                    state = self.meet(yes, no)?;
                }
                Stmt::Loop(repeat) => state = self.repeat(repeat, state),
                Stmt::Block(label, inner) => {
                    let (end, left) = (self.body(inner, state), self.leaving.remove(label));
                    state = self.meet(end, left)?;
                }
                Stmt::Break(label) => {
                    let earlier = self.leaving.remove(label);
                    self.leaving.extend(self.meet(earlier, Some(state)).map(|all| (*label, all)));
                    return None;
                }
            }
        }
        Some(state)
    }
}
