//! Expressions, in their order of evaluation.

use super::{Location, Lowerer};
use crate::compiler::front::glsl::mistake::{Outcome, wrong};
use crate::compiler::front::glsl::program::Step;
use crate::compiler::front::glsl::syntax::{Expression, ExpressionKind as Kind};
use crate::compiler::front::glsl::types::{Scalar, Type};
use crate::compiler::front::glsl::value::Value;

/// Longer code gets a name, which keeps its brackets within what WGSL's parsers take.
const MAX_CODE_BYTES: usize = 160;

/// An argument or an operand: where it is, and what it held when it was evaluated.
pub(super) type Operand = (Location, Value);

impl Lowerer {
    pub(super) fn value(&mut self, expression: &Expression) -> Outcome<Value> {
        self.operand(expression).map(|(_, value)| value)
    }

    fn operand(&mut self, expression: &Expression) -> Outcome<Operand> {
        let location = self.locate(expression)?;
        let value = location.load().map_err(|mistake| mistake.at(expression.at))?;
        if value.code.len() <= MAX_CODE_BYTES {
            return Ok((location, value));
        }
        self.spend(value.code.len())?;
        Ok((location, self.settled(value)))
    }

    /// From left to right, so that no later side effect changes an earlier value.
    pub(super) fn operands<'a>(&mut self, list: impl IntoIterator<Item = &'a Expression>) -> Outcome<Vec<Operand>> {
        let (mut operands, mut ends) = (Vec::new(), Vec::new());
        for expression in list {
            operands.push(self.operand(expression)?);
            ends.push(self.current.body.len());
        }
        let (first, steps) = (ends.first().copied().unwrap_or(0), &self.current.body);
        let last_effect = (first..steps.len()).rfind(|index| !matches!(steps[*index].1, Step::Let { .. }));
        for ((_, value), end) in operands.iter_mut().zip(ends).rev() {
            if last_effect.is_some_and(|effect| end <= effect) {
                *value = self.settled_before(end, value.clone());
            }
        }
        Ok(operands)
    }

    fn pair(&mut self, left: &Expression, right: &Expression) -> Outcome<(Operand, Value)> {
        let mut operands = self.operands([left, right])?;
        let (_, right) = operands.remove(1);
        Ok((operands.remove(0), right))
    }

    pub(super) fn value_as(&mut self, ty: &Type, expression: &Expression) -> Outcome<Value> {
        self.value(expression)?.converted(ty).map_err(|mistake| mistake.at(expression.at))
    }

    pub(super) fn condition(&mut self, expression: &Expression) -> Outcome<Value> {
        self.value_as(&Scalar::Bool.into(), expression)
    }

    /// For its side effects alone.
    pub(super) fn perform(&mut self, expression: &Expression) -> Outcome<()> {
        match &*expression.kind {
            Kind::Assign(sign, target, value) => {
                let (target, value) = self.assignment(*sign, target, value).map_err(|it| it.at(expression.at))?;
                self.store(&target, value).map_err(|mistake| mistake.at(expression.at))
            }
            _ => self.locate(expression).map(drop),
        }
    }

    /// Any expression but a name, a field or an element.
    pub(super) fn compute(&mut self, expression: &Expression) -> Outcome<Value> {
        match &*expression.kind {
            Kind::Name(_) | Kind::Field(..) | Kind::Index(..) => self.value(expression),
            Kind::Number(scalar, number) => Ok(Value::filled((*scalar).into(), *number)),
            Kind::Unary(sign, operand) => self.value(operand).and_then(|operand| self.unary(sign, operand)),
            Kind::Binary(sign @ ("&&" | "||"), left, right) => self.short_circuit(sign, left, right),
            Kind::Binary(sign, left, right) => {
                self.pair(left, right).and_then(|((_, left), right)| self.binary(sign, left, right))
            }
            Kind::Assign(sign, target, value) => self.assigned_value(*sign, target, value),
            Kind::Postfix(sign, target) => self.postfix(sign, target),
            Kind::Choice(condition, then, otherwise) => self.choice(condition, then, otherwise),
            Kind::Length(of) => self.length(of),
            Kind::Call(callee, arguments) => self.call(callee, arguments),
            Kind::Sequence(items) => self.sequence(items),
            Kind::List(_) => Err(wrong("a list in braces can only initialise a variable")),
        }
    }

    fn sequence(&mut self, items: &[Expression]) -> Outcome<Value> {
        let last = items.len() - 1;
        items[..last].iter().try_for_each(|item| self.perform(item))?;
        self.value(&items[last])
    }

    /// What is to be stored, and where.
    fn assignment(&mut self, sign: Option<&str>, target: &Expression, value: &Expression) -> Outcome<Operand> {
        let Some(sign) = sign else {
            let target = self.locate(target)?;
            return self.value_as(&target.ty(), value).map(|value| (target, value));
        };
        let ((target, before), value) = self.pair(target, value)?;
        let after = self.binary(sign, before, value)?.converted(&target.ty())?;
        Ok((target, after))
    }

    fn assigned_value(&mut self, sign: Option<&str>, target: &Expression, value: &Expression) -> Outcome<Value> {
        let (target, value) = self.assignment(sign, target, value)?;
        let value = self.settled(value);
        self.store(&target, value.clone()).map(|()| value)
    }

    fn postfix(&mut self, sign: &str, target: &Expression) -> Outcome<Value> {
        let (target, before) = self.operand(target)?;
        let before = self.settled(before);
        let after = self.binary(sign, before.clone(), Value::filled(Scalar::Int.into(), 1.0))?;
        self.store(&target, after).map(|()| before)
    }

    fn short_circuit(&mut self, sign: &str, left: &Expression, right: &Expression) -> Outcome<Value> {
        let left = self.condition(left)?;
        let (mut steps, right) = self.apart(|it| it.condition(right))?;
        if let Some(known) = &left.constant {
            if (known[0] != 0.0) == (sign == "||") {
                return Ok(left);
            }
            self.current.body.append(&mut steps);
            return Ok(right);
        }
        if steps.is_empty() {
            return Ok(Value::new(left.ty, format!("({} {sign} {})", left.code, right.code)));
        }
        let result = self.scratch(&left.ty);
        self.assign(&result, &left);
        steps.extend(self.apart(|it| it.store(&result, right))?.0);
        let condition = format!("{}{}", if sign == "||" { "!" } else { "" }, result.value.code);
        self.push(Step::If { condition, then: steps, otherwise: Vec::new() });
        Ok(result.value)
    }

    fn choice(&mut self, condition: &Expression, then: &Expression, otherwise: &Expression) -> Outcome<Value> {
        let condition = self.condition(condition)?;
        let ((mut then, first), (mut otherwise, second)) =
            (self.apart(|it| it.value(then))?, self.apart(|it| it.value(otherwise))?);
        let ty = if first.ty.converts_to(&second.ty) { second.ty.clone() } else { first.ty.clone() };
        let (first, second) = (first.converted(&ty)?, second.converted(&ty)?);
        if let Some(known) = &condition.constant {
            let (steps, value) = if known[0] != 0.0 { (then, first) } else { (otherwise, second) };
            self.current.body.extend(steps);
            return Ok(value);
        }
        let mut result = first.clone();
        if ty != Type::Void {
            let variable = self.scratch(&ty);
            then.extend(self.apart(|it| it.store(&variable, first))?.0);
            otherwise.extend(self.apart(|it| it.store(&variable, second))?.0);
            result = variable.value;
        }
        self.push(Step::If { condition: condition.code, then, otherwise });
        Ok(result)
    }
}
