//! What the variables hold where paths meet, and only the device knows which was taken.

use super::specialise::ArrayRef;
use super::{Held, State};
use crate::analysis::range::Range;
use crate::ir::{Stmt, Var};
use crate::walk;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
enum Left {
    Saved(Range),
    Held(Held),
}

/// For each variable that later code may read: what the paths so far leave in it.
#[derive(Clone)]
pub struct Ways(BTreeMap<Var, Option<Left>>);

impl Ways {
    pub fn new(outputs: Vec<Var>) -> Self {
        Self(outputs.into_iter().map(|var| (var, None)).collect())
    }

    pub fn outputs(&self) -> Vec<Var> {
        self.0.keys().copied().collect()
    }

    /// A path ends in this state, with its numbers on the device. A variable may have no value there: it is then not read
    /// next, or a constant test rules out the path. What the other paths leave in it still counts.
    pub fn add(&mut self, state: &State) {
        for (var, so_far) in &mut self.0 {
            let left = match (state.saved.get(var), state.held.get(var)) {
                (Some(&range), _) => Left::Saved(range),
                (_, Some(&held @ Held::Array(ArrayRef::Memory(_)))) => Left::Held(held),
                (_, Some(_)) => Left::Held(Held::Unknown),
                (None, None) => continue,
            };
            *so_far = Some(match (so_far.unwrap_or(left), left) {
                (Left::Saved(one), Left::Saved(other)) => Left::Saved(one.join(other)),
                (Left::Held(one), Left::Held(other)) if one == other => left,
                _ => Left::Held(Held::Unknown),
            });
        }
    }

    /// Makes `state` the one after `body`, whose paths these are.
    pub fn meet(self, body: &[Stmt], state: &mut State) {
        for var in walk::assigned(body) {
            state.held.remove(&var);
            state.saved.remove(&var);
            match self.0.get(&var).copied().flatten() {
                Some(Left::Saved(range)) => drop(state.saved.insert(var, range)),
                Some(Left::Held(held)) => state.hold(var, held),
                None => {}
            }
        }
    }
}
