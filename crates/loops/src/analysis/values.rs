//! What is known of an expression, and what a test tells of its variables.

use super::affine::Affine;
use super::range::Range;
use super::{Analysis, State};
use crate::ir::{Expr, Node, Place};
use crate::op::{Kind, Op};
use std::rc::Rc;

#[derive(Clone)]
pub struct Value {
    pub range: Range,
    /// It has terms only if the range is of integers.
    pub form: Affine,
    /// Of a quotient that is not negative: the form of its whole part.
    floor: Option<Affine>,
    /// Of a minimum, such as the end of a tile: a form that it does not exceed.
    pub ceiling: Option<Affine>,
}

impl Value {
    pub fn within(range: Range) -> Self {
        Self { range, form: Affine::interval(range.low, range.high), floor: None, ceiling: None }
    }

    fn integer_constant(&self) -> Option<f64> {
        self.form.constant().filter(|_| self.range.is_integer())
    }
}

impl Analysis<'_> {
    pub(super) fn linear(&self, range: Range, form: Affine) -> Value {
        let (low, high) = self.facts.symbols.bounds(&form);
        if range.is_integer() && Range::whole(low, high).is_integer() {
            Value { range: range.between(low, high), form, floor: None, ceiling: None }
        } else {
            Value::within(range)
        }
    }

    pub(super) fn join(&self, one: &Value, other: &Value) -> Value {
        self.linear(one.range.join(other.range), self.facts.symbols.join(&one.form, &other.form))
    }

    pub(super) fn value(&mut self, expr: &Expr, state: &State) -> Value {
        self.effort.spend(3);
        let held = |var| state.values.get(var).map_or(Value::within(Range::ANY), |value| (**value).clone());
        let value = match &expr.node {
            Node::Constant(value) | Node::Uniform(value, _) => Value::within(Range::of(*value)),
            Node::Var(var) | Node::Length(var) => held(var),
            Node::Saved(var) => {
                let range = self.around.saved.get(var).copied().unwrap_or(Range::ANY);
                Value::within(*self.facts.saved.entry(*var).or_insert(range))
            }
            Node::Total(reduction) => Value::within(self.kernel.reductions[*reduction].range),
            Node::Coordinate(axis) => self.linear(Range::U32, Affine::term(self.coordinates[*axis], 1.0)),
            Node::Load(Place::Var(array), index) => {
                self.value(index, state);
                held(array)
            }
            Node::Load(Place::Memory(array), index) => {
                self.access(*array, index, false, state);
                Value::within(Range::of_element(self.element(*array)))
            }
            Node::Op(Op::Select, parts) => {
                self.value(&parts[0], state);
                let yes = self.value(&parts[1], &self.given(&parts[0], true, state));
                let no = self.value(&parts[2], &self.given(&parts[0], false, state));
                self.join(&yes, &no)
            }
            Node::Op(op @ (Op::And | Op::Or), parts) => {
                let mut first = self.value(&parts[0], state).range;
                let second = self.value(&parts[1], &self.given(&parts[0], *op == Op::And, state));
                if *op == Op::Or {
                    let least = if first.whole && first.low == 0.0 { 1.0 } else { first.low };
                    first = Range { nan: false, ..first.between(least, first.high) };
                }
                Value::within(first.join(second.range))
            }
            Node::Op(op, operands) => {
                let a = self.value(&operands[0], state);
                let b = operands.get(1).map_or_else(|| a.clone(), |second| self.value(second, state));
                let square = *op == Op::Mul && operands[0].same(&operands[1]);
                let value = self.operation(*op, &a, &b);
                if square { Value { range: value.range.between(0.0, f64::INFINITY), ..value } } else { value }
            }
        };
        self.facts.ranges[expr.id] = value.range;
        value
    }

    fn operation(&mut self, op: Op, a: &Value, b: &Value) -> Value {
        let range = Range::apply(op, a.range, b.range);
        let by = b.integer_constant();
        let cuts =
            matches!(op, Op::BitOr | Op::Shr | Op::Ushr) && by == Some(0.0) && a.range.magnitude() <= Range::I32.high;
        if let Some(floor) = a.floor.clone().filter(|_| cuts || matches!(op, Op::Floor | Op::Trunc)) {
            return self.linear(range, floor);
        }
        if !a.range.is_integer() || !b.range.is_integer() {
            return Value::within(range);
        }
        let times = |form: &Affine, factor: f64| Affine::default().plus(form, factor);
        let small = a.range.fits(Range::I32);
        let shift = by.filter(|by| (0.0..32.0).contains(by)).map(f64::exp2);
        let mut divide =
            |by: f64| (a.range.low >= 0.0 && by > 0.0).then(|| self.facts.symbols.divide(&a.form, by)).flatten();
        let form = match (op, by, shift) {
            (Op::Add, ..) => Some(a.form.plus(&b.form, 1.0)),
            (Op::Sub, ..) => Some(a.form.plus(&b.form, -1.0)),
            (Op::Neg, ..) => Some(times(&a.form, -1.0)),
            (Op::Mul | Op::Imul, ..) if op == Op::Mul || Range::apply(Op::Mul, a.range, b.range).fits(Range::I32) => {
                by.map(|by| times(&a.form, by)).or_else(|| a.integer_constant().map(|by| times(&b.form, by)))
            }
            (Op::Plus | Op::Floor | Op::Ceil | Op::Round | Op::Trunc, ..) => Some(a.form.clone()),
            (Op::BitOr | Op::Shr, Some(0.0), _) if small => Some(a.form.clone()),
            (Op::Shl, _, Some(by)) if a.range.magnitude() * by <= Range::I32.high => Some(times(&a.form, by)),
            (Op::Shr | Op::Ushr, _, Some(by)) if small => divide(by).map(|(quotient, _)| quotient),
            (Op::BitAnd, Some(mask), _) if small && mask >= 0.0 && (mask as u64 + 1).is_power_of_two() => {
                divide(mask + 1.0).map(|(_, remainder)| remainder)
            }
            (Op::Rem, Some(by), _) => divide(by).map(|(_, remainder)| remainder),
            (Op::Div, Some(by), _) => match divide(by) {
                Some((quotient, remainder)) if remainder.constant() == Some(0.0) => {
                    return self.linear(Range { whole: true, ..range }, quotient);
                }
                parts => return Value { floor: parts.map(|(quotient, _)| quotient), ..Value::within(range) },
            },
            (Op::Min | Op::Lower, ..) if a.range.high <= b.range.low => Some(a.form.clone()),
            (Op::Max | Op::Raise, ..) if a.range.low >= b.range.high => Some(a.form.clone()),
            (Op::Min | Op::Lower, ..) => {
                let ceiling = [a, b].into_iter().map(|side| side.form.clone()).find(|form| !form.terms.is_empty());
                return Value { ceiling, ..Value::within(range) };
            }
            _ => None,
        };
        form.map_or(Value::within(range), |form| self.linear(range, form))
    }

    /// The state where a test, which has just been evaluated, came out so.
    pub(super) fn given(&self, test: &Expr, outcome: bool, state: &State) -> State {
        let mut state = self.fork(state);
        self.learn(test, outcome, &mut state);
        state
    }

    fn learn(&self, test: &Expr, outcome: bool, state: &mut State) {
        match &test.node {
            Node::Op(Op::Not, inner) => self.learn(&inner[0], !outcome, state),
            Node::Op(op @ (Op::And | Op::Or), parts) if outcome == (*op == Op::And) => {
                parts.iter().for_each(|part| self.learn(part, outcome, state));
            }
            Node::Op(op, sides) if op.compares() => {
                let (left, right) = (self.facts.range(&sides[0]), self.facts.range(&sides[1]));
                let odd = |range: Range| range.may_be(Kind::Undefined) || (range.nan && !outcome);
                // `true !== 1` says nothing of the numbers.
                if !odd(left) && !odd(right) && (*op != Op::Identical || (left.kinds | right.kinds).is_power_of_two()) {
                    self.compared(&sides[0], *op, outcome, right, state);
                    self.compared(&sides[1], op.mirrored(), outcome, left, state);
                }
            }
            _ if outcome || !self.facts.range(test).nan => {
                self.compared(test, Op::Equal, !outcome, Range::whole(0.0, 0.0), state)
            }
            _ => {}
        }
    }

    fn compared(&self, side: &Expr, op: Op, outcome: bool, other: Range, state: &mut State) {
        let (var, other) = match (&side.node, side.operands()) {
            (Node::Var(var), _) => (var, other),
            (Node::Op(Op::Plus, _), [inner]) => return self.compared(inner, op, outcome, other, state),
            (Node::Op(shift @ (Op::Add | Op::Sub), _), [inner, by])
                if [side, inner, by].iter().all(|part| self.facts.range(part).is_integer()) && other.is_integer() =>
            {
                let back = if *shift == Op::Add { Op::Sub } else { Op::Add };
                return self.compared(inner, op, outcome, Range::apply(back, other, self.facts.range(by)), state);
            }
            _ => return,
        };
        let Some(value) = state.values.get_mut(var) else { return };
        let ours = value.range;
        let only = (other.low == other.high).then_some(other.low);
        let (low, high) = match (op, outcome) {
            (Op::Less, true) | (Op::AtLeast, false) => (ours.low, other.high.next_down()),
            (Op::AtMost, true) | (Op::Greater, false) => (ours.low, other.high),
            (Op::Greater, true) | (Op::AtMost, false) => (other.low.next_up(), ours.high),
            (Op::AtLeast, true) | (Op::Less, false) => (other.low, ours.high),
            (_, true) => (other.low, other.high),
            _ if only == Some(ours.low) => (ours.low.next_up(), ours.high),
            _ if only == Some(ours.high) => (ours.low, ours.high.next_down()),
            _ => return,
        };
        let range = Range { nan: ours.nan && ours.may_be(Kind::Undefined), ..ours.between(low, high) };
        *value = Rc::new(if value.form.terms.is_empty() && value.floor.is_none() && value.ceiling.is_none() {
            Value::within(range)
        } else {
            Value { range, ..(**value).clone() }
        });
    }
}
