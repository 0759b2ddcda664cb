//! Calls, which are written out in place, and new arrays.

use super::Lowering;
use super::builtins::Builtin;
use super::scope::{Helper, Meaning};
use crate::ir::{Allocation, Element, Expr, Loop, Node, Place, Stmt, Store, Var};
use crate::op::Op;
use crate::refusal::{Result, refuse};
use oxc_ast::ast::{self, BindingPatternKind, CallExpression, Expression, NewExpression, Statement};
use oxc_span::GetSpan;

pub enum Argument<'a> {
    Value(Expr),
    Function(Meaning<'a>),
}

impl<'a> Lowering<'a> {
    /// The function in esbuild's `__name(function, "name")`, whatever a minifier has called `__name`.
    pub(super) fn named_by_bundler(&self, call: &'a CallExpression<'a>) -> Option<&'a Expression<'a>> {
        match (&call.callee, call.arguments.as_slice()) {
            (Expression::Identifier(callee), [function, ast::Argument::StringLiteral(_)])
                if self.lookup(&callee.name).is_none() =>
            {
                function
                    .as_expression()
                    .filter(|function| matches!(self.meaning(function), Ok(Some(Meaning::Helper(_)))))
            }
            _ => None,
        }
    }

    fn plain_arguments(&self, arguments: &'a [ast::Argument<'a>]) -> Result<Vec<&'a Expression<'a>>> {
        let plain = |argument: &'a ast::Argument<'a>| match argument.as_expression() {
            Some(expression) => Ok(expression),
            None => self.unsupported(argument, "Name each argument, or write a loop"),
        };
        arguments.iter().map(plain).collect()
    }

    pub(super) fn call(&mut self, call: &'a CallExpression<'a>) -> Result<Expr> {
        let line = self.line(call);
        let arguments = self.plain_arguments(&call.arguments)?;
        match (self.meaning(&call.callee)?, &call.callee) {
            (Some(Meaning::Builtin(builtin)), _) => {
                let values = self.values(&arguments)?;
                self.call_builtin(builtin, values, line)
            }
            (Some(Meaning::Helper(helper)), callee) if self.calling.contains(&helper.body.span.start) => refuse(
                line,
                format!("{} calls itself, and a GPU has no stack. Write it as a loop", self.quote(callee.span())),
            ),
            (Some(Meaning::Helper(helper)), _) => {
                let meanings = arguments.iter().map(|each| self.function_meant(each)).collect::<Result<Vec<_>>>()?;
                let plain = arguments.iter().zip(&meanings).filter(|(_, meaning)| meaning.is_none());
                let mut values = self.values(&plain.map(|(each, _)| *each).collect::<Vec<_>>())?.into_iter();
                let pass =
                    |meaning: Option<_>| meaning.map(Argument::Function).or_else(|| values.next().map(Argument::Value));
                let arguments = meanings.into_iter().filter_map(pass).collect();
                Ok(Expr::var(line, self.inline(helper, arguments, line, false)?))
            }
            (_, Expression::StaticMemberExpression(member))
                if member.property.name == "fill" && arguments.len() == 1 =>
            {
                let mut values = self.values(&[&member.object, arguments[0]])?;
                let value = values.remove(1);
                let array = self.array(values.remove(0));
                self.fill(array, value, line);
                Ok(Expr::var(line, array))
            }
            (_, Expression::StaticMemberExpression(member)) => {
                self.value(&member.object)?;
                self.unsupported(&call.callee, "Write it as a `for` loop")
            }
            (_, callee) => {
                self.value(callee)?;
                self.unsupported(call, "Call `Math`, or a helper that is defined once inside the function")
            }
        }
    }

    /// Its meaning, unless it is a value.
    pub(super) fn function_meant(&self, expression: &'a Expression<'a>) -> Result<Option<Meaning<'a>>> {
        Ok(self.meaning(expression)?.filter(|meaning| !matches!(meaning, Meaning::Builtin(Builtin::Constant(_)))))
    }

    /// Gives the variable that holds the result. `open` says that any argument may be missing.
    pub(super) fn inline(
        &mut self,
        helper: Helper<'a>,
        arguments: Vec<Argument<'a>>,
        line: u32,
        open: bool,
    ) -> Result<Var> {
        if let Some(rest) = &helper.parameters.rest {
            return self.unsupported(&**rest, "Name each parameter");
        }
        self.calling.push(helper.body.span.start);
        let (label, result) = (self.label(), self.variable(""));
        let caller = (std::mem::replace(&mut self.exit, (label, result)), std::mem::take(&mut self.jumps));
        let (body, ()) = self.apart(|this| {
            this.scoped(helper.scope, |this| {
                if let Some(name) = helper.name {
                    this.define(name, Meaning::Helper(helper));
                }
                this.scoped(this.scope, |this| {
                    this.bind_parameters(helper, arguments, line, open)?;
                    this.helper_body(helper, result, line)
                })
            })
        })?;
        self.out.push(Stmt::Block(label, body));
        (self.exit, self.jumps) = caller;
        self.calling.pop();
        Ok(result)
    }

    fn bind_parameters(
        &mut self,
        helper: Helper<'a>,
        arguments: Vec<Argument<'a>>,
        line: u32,
        open: bool,
    ) -> Result<()> {
        let items = &helper.parameters.items;
        for id in items.iter().flat_map(|item| item.pattern.get_binding_identifiers()) {
            self.declare(id.name.as_str(), false);
        }
        // A default may have effects, and every argument is evaluated before it.
        let defaults = !open && items.iter().any(|item| item.pattern.kind.is_assignment_pattern());
        let hold = |argument| match argument {
            Argument::Value(value) if defaults => Argument::Value(self.hold(value)),
            other => other,
        };
        let mut arguments = arguments.into_iter().map(hold).collect::<Vec<_>>().into_iter();
        for item in items {
            match (arguments.next(), &item.pattern.kind) {
                (Some(Argument::Function(meaning)), _) => self.bind_meaning(&item.pattern, meaning)?,
                (Some(Argument::Value(value)), _) => self.bind(&item.pattern, value)?,
                (None, BindingPatternKind::AssignmentPattern(default)) => {
                    self.initialise(&default.left, &default.right)?
                }
                (None, _) => self.bind(&item.pattern, Self::undefined(line))?,
            }
        }
        Ok(())
    }

    fn helper_body(&mut self, helper: Helper<'a>, result: Var, line: u32) -> Result<()> {
        let value = match helper.body.statements.as_slice() {
            [Statement::ExpressionStatement(only)] if helper.concise => self.value(&only.expression)?,
            statements => {
                self.hoist_vars(statements)?;
                self.hoist_block(statements)?;
                statements.iter().try_for_each(|stmt| self.statement(stmt, vec![]))?;
                Self::undefined(line)
            }
        };
        self.out.push(Stmt::Set(result, value));
        Ok(())
    }

    pub(super) fn construct(&mut self, new: &'a NewExpression<'a>) -> Result<Expr> {
        let line = self.line(new);
        let arguments = self.plain_arguments(&new.arguments)?;
        match (self.meaning(&new.callee)?, arguments.as_slice()) {
            (Some(Meaning::Builtin(Builtin::TypedArray(element))), [Expression::ArrayExpression(list)]) => {
                let items = self.items(list)?;
                self.typed_list(element, items, line)
            }
            (Some(Meaning::Builtin(Builtin::TypedArray(element))), [length]) => {
                let length = self.value(length)?;
                Ok(self.allocate(element, length, vec![Expr::constant(line, 0.0)]))
            }
            (Some(Meaning::Builtin(Builtin::Array)), _) => {
                let values = self.values(&arguments)?;
                self.call_builtin(Builtin::Array, values, line)
            }
            _ => self.unsupported(new, "A new array is a Float32Array, an Int32Array or a Uint32Array of some length"),
        }
    }

    pub(super) fn typed_list(&mut self, element: Option<Element>, items: Vec<Expr>, line: u32) -> Result<Expr> {
        self.list(element, items.into_iter().map(|item| item.unary(Op::Plus)).collect(), line)
    }

    pub(super) fn list(&mut self, element: Option<Element>, items: Vec<Expr>, line: u32) -> Result<Expr> {
        if items.is_empty() {
            return refuse(line, "an array cannot grow here. Give it its length, as in new Float32Array(8)");
        }
        Ok(self.allocate(element, Expr::constant(line, items.len() as f64), items))
    }

    pub(super) fn allocate(&mut self, element: Option<Element>, length: Expr, items: Vec<Expr>) -> Expr {
        let (line, array) = (length.line, self.variable(""));
        self.out.push(Stmt::Allocate(Allocation { array, element, length, items }));
        Expr::var(line, array)
    }

    fn fill(&mut self, array: Var, value: Expr, line: u32) {
        if let Some(Stmt::Allocate(new)) = self.out.last_mut()
            && new.array == array
            && new.element.is_none()
            && value.known().is_some_and(|value| value.kind == crate::op::Kind::Number)
        {
            new.items = vec![value];
            return;
        }
        let (value, counter) = (self.hold(value), self.variable(""));
        let index = Expr::var(line, counter);
        let test = index.clone().with(Op::Less, Expr::new(line, Node::Length(array)));
        let step = Stmt::Set(counter, index.clone().with_number(Op::Add, 1.0));
        let body = vec![Stmt::Store(Store { array: Place::Var(array), index, value, merge: None }), step];
        self.out.push(Stmt::Set(counter, Expr::constant(line, 0.0)));
        self.out.push(Stmt::Loop(Loop { number: None, test, body, carried: vec![] }));
    }
}
