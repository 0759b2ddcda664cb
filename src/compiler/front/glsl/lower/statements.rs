//! Statements.

use super::Lowerer;
use super::functions::Context;
use crate::compiler::front::glsl::mistake::{Outcome, wrong};
use crate::compiler::front::glsl::program::{Block, Step};
use crate::compiler::front::glsl::syntax::{Case, Expression, Statement, StatementKind as Kind};
use crate::compiler::front::glsl::types::{Scalar, Type};
use crate::compiler::front::glsl::value::Value;

impl Lowerer {
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Outcome<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, Statement { at, kind }: &Statement) -> Outcome<()> {
        let outer = std::mem::replace(&mut self.at, *at);
        let lowered = match kind {
            Kind::Declaration(declaration) => self.variables(declaration),
            Kind::Expression(expression) => self.perform(expression),
            Kind::Block(statements) => self.scoped(|it| it.statements(statements)),
            Kind::If(condition, then, otherwise) => self.branch(condition, then, otherwise.as_deref()),
            Kind::For { start, test, next, body } => {
                self.scoped(|it| it.for_loop(start.as_deref(), test.as_deref(), next.as_ref(), body))
            }
            Kind::Do(body, condition) => self.do_loop(body, condition),
            Kind::Switch(selector, cases) => self.scoped(|it| it.switch(selector, cases)),
            Kind::Break => self.jump(Step::Break, self.context.may_break, "break is outside any loop or switch"),
            Kind::Continue => self.jump(Step::Continue, self.context.may_continue, "continue is outside any loop"),
            Kind::Return(value) => self.leave(value.as_ref()),
        };
        self.at = outer;
        lowered.map_err(|mistake| mistake.at(*at))
    }

    fn block_of(&mut self, statement: Option<&Statement>) -> Outcome<Block> {
        Ok(self.apart(|it| it.scoped(|it| statement.map_or(Ok(()), |statement| it.statement(statement))))?.0)
    }

    fn jump(&mut self, step: Step, is_allowed: bool, otherwise: &str) -> Outcome<()> {
        is_allowed.then(|| self.push(step)).ok_or_else(|| wrong(otherwise))
    }

    fn leave(&mut self, value: Option<&Expression>) -> Outcome<()> {
        let result = self.context.result.clone();
        let value = value.map(|value| self.value_as(&result, value)).transpose()?;
        if value.is_none() && result != Type::Void {
            return Err(wrong(format_args!("return has no value; expected {result}")));
        }
        self.push(Step::Return(value.filter(|_| result != Type::Void).map(|value| value.code)));
        Ok(())
    }

    fn branch(&mut self, condition: &Expression, then: &Statement, otherwise: Option<&Statement>) -> Outcome<()> {
        let condition = self.condition(condition)?.code;
        let step = Step::If { condition, then: self.block_of(Some(then))?, otherwise: self.block_of(otherwise)? };
        self.push(step);
        Ok(())
    }

    /// Lowers what `break` may leave.
    fn inside<T>(&mut self, is_loop: bool, lower: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outer = self.context.clone();
        self.context = Context { may_break: true, may_continue: is_loop || outer.may_continue, ..outer.clone() };
        let result = lower(self);
        self.context = outer;
        result
    }

    fn for_loop(
        &mut self,
        start: Option<&Statement>,
        test: Option<&Statement>,
        next: Option<&Expression>,
        body: &Statement,
    ) -> Outcome<()> {
        start.map_or(Ok(()), |start| self.statement(start))?;
        let (mut steps, ()) = self.apart(|it| test.map_or(Ok(()), |test| it.break_unless(test)))?;
        let (next, ()) = self.apart(|it| next.map_or(Ok(()), |next| it.perform(next)))?;
        steps.extend(self.inside(true, |it| it.block_of(Some(body)))?);
        self.push(Step::Loop { body: steps, next, until: None });
        Ok(())
    }

    fn break_unless(&mut self, test: &Statement) -> Outcome<()> {
        let condition = match &test.kind {
            Kind::Expression(condition) => self.condition(condition)?,
            Kind::Declaration(declaration) if declaration.names.len() == 1 => {
                self.variables(declaration)?;
                self.named(&declaration.names[0].name)?.load()?.converted(&Scalar::Bool.into())?
            }
            _ => return Err(wrong("expected a condition")),
        };
        let then = vec![(self.at, Step::Break)];
        self.push(Step::If { condition: format!("!{}", condition.code), then, otherwise: Vec::new() });
        Ok(())
    }

    fn do_loop(&mut self, body: &Statement, condition: &Expression) -> Outcome<()> {
        let body = self.inside(true, |it| it.block_of(Some(body)))?;
        let (next, condition) = self.apart(|it| it.condition(condition))?;
        self.push(Step::Loop { body, next, until: Some(format!("!{}", condition.code)) });
        Ok(())
    }

    /// WGSL's cases do not fall through. So this finds the first case to run, and runs each from there until a `break`.
    fn switch(&mut self, selector: &Expression, cases: &[Case]) -> Outcome<()> {
        let selector = self.value_as(&Scalar::Uint.into(), selector)?;
        let first = self.scratch(&Scalar::Uint.into()).value.code;
        let (mut seen, mut table) = (naga::FastHashSet::default(), String::new());
        for (index, case) in cases.iter().enumerate() {
            for label in &case.labels {
                let written = label.as_ref().map_or(Ok("default".into()), |label| self.label(label))?;
                if !seen.insert(written.clone()) {
                    return Err(wrong("two cases have the same label").at(label.as_ref().map_or(self.at, |it| it.at)));
                }
                table += &format!("case {written} {{ {first} = {index}u; }} ");
            }
        }
        if !seen.contains("default") {
            table += &format!("default {{ {first} = {}u; }} ", cases.len());
        }
        self.push(Step::Change { code: format!("switch {} {{ {table}}}", selector.code), owner: first.clone() });
        let mut steps = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            let (then, ()) = self.inside(false, |it| it.apart(|it| it.statements(&case.body)))?;
            steps
                .push((self.at, Step::If { condition: format!("({first} <= {index}u)"), then, otherwise: Vec::new() }));
        }
        self.push(Step::Once(steps));
        Ok(())
    }

    fn label(&mut self, label: &Expression) -> Outcome<String> {
        let number = self.integer_constant("a case's label", label)?;
        Ok(Value::filled(Scalar::Uint.into(), (number as u32).into()).code)
    }
}
