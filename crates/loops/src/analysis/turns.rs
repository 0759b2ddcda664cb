//! A loop's counters, how often it turns, and the ranges that hold in every turn.

use super::affine::{Affine, Symbol};
use super::range::Range;
use super::values::Value;
use super::{Analysis, State, Turns};
use crate::ir::{Expr, Loop, Node, Var};
use crate::limits::THREAD_TURNS;
use crate::op::{Op, TWO_32};
use crate::walk;
use std::collections::BTreeMap;
use std::rc::Rc;

/// What a carried variable is taken to be at the start of each turn, until a pass over the body bears that out.
#[derive(Clone, Copy, PartialEq)]
enum Guess {
    /// Its first value, and this for each turn so far.
    Counter(f64),
    /// Its first value, and something between these two for each turn so far.
    Sum(f64, f64),
    Within(Range),
}

type Guesses = BTreeMap<Var, Guess>;

/// The passes after which a guess that still grows is widened.
const PATIENCE: usize = 2;
/// A counter up to this stays what it is under `| 0`.
const MODEST: f64 = (1 << 30) as f64;

impl Analysis<'_> {
    pub(super) fn repeat(&mut self, repeat: &Loop, entry: State) -> State {
        let mut guesses = self.scout(repeat, &entry);
        for pass in 0.. {
            let (most, exact) = self.count(repeat, &entry, &guesses);
            // The test is also evaluated after the last turn.
            let symbol = self.facts.symbols.fresh(0.0, most);
            let mut head = self.head(&entry, &guesses, symbol, most);
            self.value(&repeat.test, &head);
            let symbol = self.facts.symbols.fresh(0.0, (most - 1.0).max(0.0));
            self.facts.symbols.0[symbol].dense = exact;
            head = self.head(&entry, &guesses, symbol, (most - 1.0).max(0.0));

            let leaving = self.leaving.clone();
            let end = if self.scouting { None } else { self.body(&repeat.body, self.given(&repeat.test, true, &head)) };
            let next = end.as_ref().map_or(guesses.clone(), |end| self.revise(&guesses, &entry, &head, end, pass));
            if next != guesses && !self.effort.is_spent() {
                (guesses, self.leaving) = (next, leaving);
                continue;
            }

            let mut after = entry.clone();
            for (&var, guess) in &guesses {
                let first = &entry.values[&var];
                let value = match (*guess, &end) {
                    (Guess::Counter(step), _) if exact => self.moved(first, Affine::interval(step * most, step * most)),
                    (Guess::Counter(step), _) => self.moved(first, Self::total(step, step, most)),
                    (Guess::Sum(low, high), _) => self.moved(first, Self::total(low, high, most)),
                    (Guess::Within(_), Some(end)) => Value::within(first.range.join(end.values[&var].range)),
                    (Guess::Within(range), None) => Value::within(range),
                };
                after.values.insert(var, Rc::new(value));
            }
            if let Some(end) = end.filter(|_| exact && most > 0.0) {
                after.written = end.written;
            }
            let counter = |(&var, guess): (&Var, &Guess)| {
                if let Guess::Counter(step) = guess { Some((var, *step)) } else { None }
            };
            let counters = guesses.iter().filter_map(counter).collect();
            let ranges = guesses.keys().map(|var| (*var, after.values[var].range)).collect();
            self.facts.loops.insert(repeat.test.id, Turns { symbol, most, exact, counters, after: ranges });
            return self.given(&repeat.test, false, &after);
        }
        entry
    }

    fn total(low: f64, high: f64, turns: f64) -> Affine {
        Affine::interval(low.min(0.0) * turns, high.max(0.0) * turns)
    }

    fn moved(&self, first: &Value, by: Affine) -> Value {
        let (low, high) = self.facts.symbols.bounds(&by);
        let range = Range {
            kinds: first.range.kinds | Range::I32.kinds,
            ..Range::apply(Op::Add, first.range, Range::whole(low, high))
        };
        self.linear(range, first.form.plus(&by, 1.0))
    }

    /// First guesses, from one pass in which each carried variable is an unknown of its own.
    fn scout(&mut self, repeat: &Loop, entry: &State) -> Guesses {
        let arrays = walk::stored(&repeat.body);
        let carried = repeat.carried.iter().chain(&arrays).filter_map(|var| Some((*var, entry.values.get(var)?.range)));
        let (mut head, mut unknowns) = (self.fork(entry), vec![]);
        for (var, first) in carried {
            let symbol = self.facts.symbols.fresh(0.0, MODEST);
            let range = if first.whole { Range::whole(0.0, MODEST) } else { Range::ANY };
            head.values.insert(var, Rc::new(self.linear(range, Affine::term(symbol, 1.0))));
            unknowns.push((var, first, symbol));
        }
        let (was_scouting, leaving) = (std::mem::replace(&mut self.scouting, true), self.leaving.clone());
        let end = self.body(&repeat.body, head);
        self.scouting = was_scouting;
        if !was_scouting {
            self.leaving = leaving;
        }
        let guess = |(var, first, symbol): (Var, Range, Symbol)| {
            let Some(last) = end.as_ref().map(|end| &end.values[&var]) else { return (var, Guess::Within(first)) };
            let guess = match last.form.plus(&Affine::term(symbol, 1.0), -1.0).constant() {
                _ if !last.range.whole || !first.whole => Guess::Within(Range { kinds: first.kinds, ..Range::ANY }),
                Some(step) if first.is_integer() => Guess::Counter(step),
                _ if last.form.factor(symbol) == 1.0 && first.is_integer() => Guess::Sum(0.0, f64::from(was_scouting)),
                _ if was_scouting => Guess::Within(first.join(last.range)),
                _ => Guess::Within(first),
            };
            (var, guess)
        };
        unknowns.into_iter().map(guess).collect()
    }

    /// The state at the start of the turn `symbol`, which has at most `before` before it.
    fn head(&mut self, entry: &State, guesses: &Guesses, symbol: Symbol, before: f64) -> State {
        let mut head = self.fork(entry);
        self.effort.spend(20 * guesses.len());
        for (&var, guess) in guesses {
            let value = match *guess {
                Guess::Counter(step) => self.moved(&entry.values[&var], Affine::term(symbol, step)),
                Guess::Sum(low, high) => {
                    let Affine { low, high, .. } = Self::total(low, high, before);
                    let so_far = self.facts.symbols.fresh(low, high);
                    self.moved(&entry.values[&var], Affine::term(so_far, 1.0))
                }
                Guess::Within(range) => Value::within(range),
            };
            head.values.insert(var, Rc::new(value));
        }
        head
    }

    fn revise(&self, guesses: &Guesses, entry: &State, head: &State, end: &State, pass: usize) -> Guesses {
        let revised = |(&var, &guess): (&Var, &Guess)| {
            let (first, start, last) = (&entry.values[&var], &head.values[&var], &end.values[&var]);
            let linear =
                start.range.is_integer() && last.range.is_integer() && last.range.kinds & !start.range.kinds == 0;
            let (least, greatest) = self.facts.symbols.bounds(&last.form.plus(&start.form, -1.0));
            let guess = match guess {
                Guess::Counter(step) if linear && (least, greatest) == (step, step) => guess,
                Guess::Sum(low, high) if linear && low <= least && greatest <= high => guess,
                Guess::Sum(low, high) if linear && pass <= PATIENCE => Guess::Sum(low.min(least), high.max(greatest)),
                Guess::Counter(_) if linear => Guess::Sum(least, greatest),
                Guess::Within(range) if last.range.within(range) => guess,
                Guess::Within(range) if pass >= PATIENCE => Guess::Within(range.widen(last.range)),
                Guess::Within(range) => Guess::Within(range.join(last.range)),
                _ => Guess::Within(first.range.join(last.range)),
            };
            (var, guess)
        };
        guesses.iter().map(revised).collect()
    }

    /// The most turns, and whether there are always that many.
    fn count(&mut self, repeat: &Loop, entry: &State, guesses: &Guesses) -> (f64, bool) {
        let within = |horizon: f64| {
            let symbol = self.facts.symbols.fresh(0.0, horizon);
            let head = self.head(entry, guesses, symbol, horizon);
            self.bound(&repeat.test, true, &head, symbol).filter(|(most, _)| *most <= horizon)
        };
        match [4096.0 * TWO_32, TWO_32, THREAD_TURNS].into_iter().find_map(within) {
            Some((most, true)) if walk::exits(&repeat.body).is_empty() => (most, true),
            // A thread is stopped when it passes the limit.
            bound => (bound.map_or(f64::INFINITY, |(most, _)| most).min(THREAD_TURNS + 1.0), false),
        }
    }

    /// For how many turns the test may come out so, and whether it does for just that many.
    fn bound(&mut self, test: &Expr, outcome: bool, head: &State, turn: Symbol) -> Option<(f64, bool)> {
        let (op, outcome, a, b) = match &test.node {
            Node::Op(Op::Not, inner) => return self.bound(&inner[0], !outcome, head, turn),
            Node::Op(op @ (Op::And | Op::Or), parts) if outcome == (*op == Op::And) => {
                return match (self.bound(&parts[0], outcome, head, turn), self.bound(&parts[1], outcome, head, turn)) {
                    (Some(one), Some(other)) => Some((one.0.min(other.0), one.1 && other.1)),
                    (one, other) => one.or(other).map(|(most, _)| (most, false)),
                };
            }
            Node::Op(op, sides) if op.compares() => {
                (*op, outcome, self.value(&sides[0], head), self.value(&sides[1], head))
            }
            _ => (Op::Equal, !outcome, self.value(test, head), Value::within(Range::whole(0.0, 0.0))),
        };
        let (op, counter, limit) = if a.form.factor(turn) != 0.0 { (op, a, b) } else { (op.mirrored(), b, a) };
        let strict = op == Op::Identical && counter.range.kinds != limit.range.kinds;
        if counter.form.factor(turn) == 0.0 || (limit.range.nan && !outcome) || strict {
            return None;
        }
        // As `sign * (counter - limit) + slack < 0`, in whole numbers.
        let (sign, slack) = match (op, outcome) {
            (Op::Less, true) | (Op::AtLeast, false) => (1.0, 0.0),
            (Op::AtMost, true) | (Op::Greater, false) => (1.0, -1.0),
            (Op::Greater, true) | (Op::AtMost, false) => (-1.0, 0.0),
            (Op::AtLeast, true) | (Op::Less, false) => (-1.0, -1.0),
            (_, true) => return None,
            (_, false) => {
                let gap = counter.form.plus(&limit.form, -1.0);
                let step = gap.factor(turn);
                let (low, high) = self.facts.symbols.bounds(&gap.plus(&Affine::term(turn, step), -1.0));
                let (one, other) = (-low / step, -high / step);
                // What changes from turn to turn, as a newer unknown does, could jump past the counter.
                let meets = limit.range.whole
                    && gap.is_exact()
                    && gap.terms.keys().all(|&symbol| symbol <= turn)
                    && one.min(other) >= 0.0
                    && (step.abs() == 1.0 || (low == high && low % step == 0.0));
                return (step != 0.0 && meets).then_some((one.max(other), low == high));
            }
        };
        let round = if (sign > 0.0) == (slack == 0.0) { f64::ceil } else { f64::floor };
        let until = |end: Affine| {
            let end = Affine { low: round(end.low), high: round(end.high), ..end };
            let gap = Affine::interval(slack, slack).plus(&counter.form.plus(&end, -1.0), sign);
            let step = gap.factor(turn);
            let (low, high) = self.facts.symbols.bounds(&gap.plus(&Affine::term(turn, step), -1.0));
            (step > 0.0).then(|| ((-low / step).ceil().max(0.0), low == high && !limit.range.nan))
        };
        match (until(limit.form), limit.ceiling.filter(|_| sign > 0.0).and_then(until)) {
            (Some((most, false)), Some((fewer, _))) => Some((most.min(fewer), false)),
            (turns, _) => turns,
        }
    }
}
