//! Expressions. Their effects become statements, in JavaScript's order.

use super::Lowering;
use super::builtins::Builtin;
use super::scope::Meaning;
use super::tidy::is_shallow_load;
use crate::ir::{Expr, Node, Place, Stmt, Var};
use crate::op::Op;
use crate::refusal::Result;
use crate::walk;
use oxc_ast::ast::{ArrayExpression, BinaryOperator, Expression, LogicalOperator, UnaryOperator};

/// The operation, and whether its result is negated.
pub fn binary(operator: BinaryOperator) -> Option<(Op, bool)> {
    let op = match operator {
        BinaryOperator::Addition => Op::Add,
        BinaryOperator::Subtraction => Op::Sub,
        BinaryOperator::Multiplication => Op::Mul,
        BinaryOperator::Division => Op::Div,
        BinaryOperator::Remainder => Op::Rem,
        BinaryOperator::Exponential => Op::Pow,
        BinaryOperator::BitwiseAnd => Op::BitAnd,
        BinaryOperator::BitwiseOR => Op::BitOr,
        BinaryOperator::BitwiseXOR => Op::BitXor,
        BinaryOperator::ShiftLeft => Op::Shl,
        BinaryOperator::ShiftRight => Op::Shr,
        BinaryOperator::ShiftRightZeroFill => Op::Ushr,
        BinaryOperator::LessThan => Op::Less,
        BinaryOperator::LessEqualThan => Op::AtMost,
        BinaryOperator::GreaterThan => Op::Greater,
        BinaryOperator::GreaterEqualThan => Op::AtLeast,
        BinaryOperator::Equality | BinaryOperator::Inequality => Op::Equal,
        BinaryOperator::StrictEquality | BinaryOperator::StrictInequality => Op::Identical,
        BinaryOperator::In | BinaryOperator::Instanceof => return None,
    };
    Some((op, matches!(operator, BinaryOperator::Inequality | BinaryOperator::StrictInequality)))
}

const ONLY_NUMBERS: &str = "A loop works on numbers, booleans and arrays of numbers";

impl<'a> Lowering<'a> {
    pub(super) fn value(&mut self, expression: &'a Expression<'a>) -> Result<Expr> {
        let line = self.line(expression);
        self.nested(line, |this| this.lower_value(expression, line))
    }

    fn lower_value(&mut self, expression: &'a Expression<'a>, line: u32) -> Result<Expr> {
        match self.meaning(expression)? {
            Some(Meaning::Builtin(Builtin::Constant(value))) => return Ok(Expr::constant(line, value)),
            Some(_) => {
                return self.unsupported(expression, "A function may be called, named once, or passed to a helper");
            }
            None => {}
        }
        Ok(match expression {
            Expression::NumericLiteral(number) => Expr::constant(line, number.value),
            Expression::BooleanLiteral(truth) => Expr::constant(line, truth.value),
            Expression::Identifier(id) => Expr::var(line, self.named(id, false)?),
            Expression::UnaryExpression(unary) => match unary.operator {
                UnaryOperator::UnaryPlus => self.index(&unary.argument)?.unary(Op::Plus),
                UnaryOperator::UnaryNegation => match self.value(&unary.argument)? {
                    Expr { node: Node::Constant(number), .. } => Expr::constant(line, -number.value),
                    other => other.unary(Op::Neg),
                },
                UnaryOperator::LogicalNot => self.value(&unary.argument)?.unary(Op::Not),
                UnaryOperator::BitwiseNot => self.value(&unary.argument)?.with_number(Op::BitXor, -1.0),
                UnaryOperator::Void => self.effect(&unary.argument).map(|()| Self::undefined(line))?,
                UnaryOperator::Typeof | UnaryOperator::Delete => return self.unsupported(expression, ONLY_NUMBERS),
            },
            Expression::BinaryExpression(pair) => {
                let Some((op, negated)) = binary(pair.operator) else {
                    return self.unsupported(expression, ONLY_NUMBERS);
                };
                let value = match (op, &pair.left, &pair.right) {
                    // Nothing in a loop is null, and only `==` takes `undefined` for it.
                    (Op::Equal, Expression::NullLiteral(_), other) | (Op::Equal, other, Expression::NullLiteral(_)) => {
                        self.value(other)?.with(op, Self::undefined(line))
                    }
                    (Op::Identical, Expression::NullLiteral(_), other)
                    | (Op::Identical, other, Expression::NullLiteral(_)) => {
                        self.effect(other).map(|()| Expr::constant(line, false))?
                    }
                    (_, left, right) => Expr::new(line, Node::Op(op, self.values(&[left, right])?)),
                };
                if negated { value.unary(Op::Not) } else { value }
            }
            Expression::LogicalExpression(pair) if pair.operator == LogicalOperator::Coalesce => {
                self.defaulted(&pair.left, &mut |this| this.value(&pair.right))?
            }
            Expression::LogicalExpression(pair) => {
                let left = self.value(&pair.left)?;
                self.logical(pair.operator, left, |this| this.value(&pair.right))?
            }
            Expression::ConditionalExpression(choice) => {
                let test = self.value(&choice.test)?;
                let yes = self.apart(|this| this.value(&choice.consequent))?;
                let no = self.apart(|this| this.value(&choice.alternate))?;
                self.choose(test, yes, no)
            }
            Expression::SequenceExpression(sequence) => {
                let Some((last, before)) = sequence.expressions.split_last() else { return Ok(Self::undefined(line)) };
                before.iter().try_for_each(|each| self.effect(each))?;
                self.value(last)?
            }
            Expression::AssignmentExpression(assignment) => self.assignment(assignment, true)?,
            Expression::UpdateExpression(update) => self.update(update, true)?,
            Expression::ComputedMemberExpression(member) => {
                let (array, index) = self.element(member)?;
                Expr::new(line, Node::Load(Place::Var(array), Box::new(index)))
            }
            Expression::StaticMemberExpression(member) => {
                let array = self.value(&member.object)?;
                if member.property.name != "length" {
                    return self.unsupported(
                        expression,
                        "Of properties there is only `length`. Pass each number as an argument",
                    );
                }
                Expr::new(line, Node::Length(self.array(array)))
            }
            Expression::CallExpression(call) => self.call(call)?,
            Expression::NewExpression(new) => self.construct(new)?,
            Expression::ArrayExpression(list) => {
                let items = self.items(list)?;
                self.list(None, items, line)?
            }
            _ => return self.unsupported(expression, ONLY_NUMBERS),
        })
    }

    /// Evaluates it for its effects alone.
    pub(super) fn effect(&mut self, expression: &'a Expression<'a>) -> Result<()> {
        self.nested(self.line(expression), |this| {
            match expression {
                Expression::AssignmentExpression(assignment) => drop(this.assignment(assignment, false)?),
                Expression::UpdateExpression(update) => drop(this.update(update, false)?),
                Expression::SequenceExpression(all) => all.expressions.iter().try_for_each(|each| this.effect(each))?,
                Expression::LogicalExpression(pair) => {
                    let left = this.value(&pair.left)?;
                    let test = Self::goes_on(pair.operator, left);
                    let (right, ()) = this.apart(|this| this.effect(&pair.right))?;
                    this.out.push(Stmt::If(test, right, vec![]));
                }
                Expression::ConditionalExpression(choice) => {
                    let test = this.value(&choice.test)?;
                    let (yes, ()) = this.apart(|this| this.effect(&choice.consequent))?;
                    let (no, ()) = this.apart(|this| this.effect(&choice.alternate))?;
                    this.out.push(Stmt::If(test, yes, no));
                }
                Expression::CallExpression(call) if this.named_by_bundler(call).is_some() => {}
                _ => drop(this.value(expression)?),
            }
            Ok(())
        })
    }

    /// Whether a logical operator evaluates its right side.
    pub(super) fn goes_on(operator: LogicalOperator, left: Expr) -> Expr {
        match operator {
            LogicalOperator::And => left,
            LogicalOperator::Or => left.unary(Op::Not),
            LogicalOperator::Coalesce => {
                let undefined = Self::undefined(left.line);
                left.with(Op::Identical, undefined)
            }
        }
    }

    pub(super) fn logical(
        &mut self,
        operator: LogicalOperator,
        left: Expr,
        right: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let (effects, right) = self.apart(right)?;
        Ok(match operator {
            LogicalOperator::And if effects.is_empty() => left.with(Op::And, right),
            LogicalOperator::Or if effects.is_empty() => left.with(Op::Or, right),
            _ => {
                let is_edge = operator == LogicalOperator::Coalesce && is_shallow_load(&left);
                let left = if is_edge { left } else { self.hold(left) };
                self.choose(Self::goes_on(operator, left.clone()), (effects, right), (vec![], left))
            }
        })
    }

    /// `a ?? b ?? c` as `a ?? (b ?? c)`, so that each load stands directly before its default.
    fn defaulted(
        &mut self,
        left: &'a Expression<'a>,
        default: &mut dyn FnMut(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        match left {
            Expression::LogicalExpression(pair) if pair.operator == LogicalOperator::Coalesce => self
                .nested(self.line(left), |this| {
                    this.defaulted(&pair.left, &mut |this| this.defaulted(&pair.right, default))
                }),
            _ => {
                let left = self.value(left)?;
                self.logical(LogicalOperator::Coalesce, left, default)
            }
        }
    }

    fn choose(&mut self, test: Expr, yes: (Vec<Stmt>, Expr), no: (Vec<Stmt>, Expr)) -> Expr {
        if yes.0.is_empty() && no.0.is_empty() {
            return test.select(yes.1, no.1);
        }
        let (line, chosen) = (test.line, self.variable(""));
        let [yes, no] = [yes, no].map(|(mut effects, value)| {
            effects.push(Stmt::Set(chosen, value));
            effects
        });
        self.out.push(Stmt::If(test, yes, no));
        Expr::var(line, chosen)
    }

    /// Lowers a later operand, and first saves each earlier one that its effects would change.
    pub(super) fn after<T>(&mut self, earlier: &mut [Expr], lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (effects, value) = self.apart(lower)?;
        if !effects.is_empty() {
            let (assigned, stores) = (walk::assigned(&effects), !walk::stored(&effects).is_empty());
            for operand in earlier {
                let mut changes = |part: &Expr| {
                    part.variable().is_some_and(|var| assigned.contains(&var))
                        || (stores && matches!(part.node, Node::Load(..)))
                };
                if operand.any(&mut changes) {
                    *operand = self.hold(operand.clone());
                }
            }
            self.out.extend(effects);
        }
        Ok(value)
    }

    pub(super) fn values(&mut self, expressions: &[&'a Expression<'a>]) -> Result<Vec<Expr>> {
        let mut values = vec![];
        for expression in expressions {
            let value = self.after(&mut values, |this| this.value(expression))?;
            values.push(value);
        }
        Ok(values)
    }

    pub(super) fn items(&mut self, list: &'a ArrayExpression<'a>) -> Result<Vec<Expr>> {
        match list.elements.iter().map(|item| item.as_expression()).collect::<Option<Vec<_>>>() {
            Some(items) => self.values(&items),
            None => self.unsupported(list, "Write out each element"),
        }
    }

    /// A variable that holds the array.
    pub(super) fn array(&mut self, value: Expr) -> Var {
        let held = if matches!(value.node, Node::Var(_)) { value } else { self.hold(value) };
        held.variable().unwrap_or_default()
    }

    /// A value, or the key of a `for…in`, in a place where its being a string makes no difference.
    pub(super) fn index(&mut self, expression: &'a Expression<'a>) -> Result<Expr> {
        match expression.get_identifier_reference().and_then(|id| self.lookup(&id.name)) {
            Some(Meaning::Key(var)) => Ok(Expr::var(self.line(expression), var)),
            _ => self.value(expression),
        }
    }

    pub(super) fn element(&mut self, member: &'a oxc_ast::ast::ComputedMemberExpression<'a>) -> Result<(Var, Expr)> {
        let mut array = [self.value(&member.object)?];
        if matches!(array[0].node, Node::Load(..)) {
            return self.unsupported(member, "Arrays are flat: write a[row * width + column]");
        }
        let index = self.after(&mut array, |this| this.index(&member.expression))?;
        let [array] = array;
        Ok((self.array(array), index))
    }
}
