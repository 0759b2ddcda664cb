//! What names stand for.

use super::Lowering;
use super::builtins::{self, Builtin};
use crate::ir::{Label, Stmt, Var};
use crate::refusal::Result;
use oxc_ast::ast::{
    Expression, ForStatementInit, ForStatementLeft, FormalParameters, Function, FunctionBody, Statement,
    VariableDeclaration,
};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Scope<'a> {
    parent: Option<usize>,
    names: BTreeMap<&'a str, Meaning<'a>>,
}

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Variable {
        var: Var,
        constant: bool,
    },
    /// The variable of a `for…in`, which is a string.
    Key(Var),
    Helper(Helper<'a>),
    Builtin(Builtin),
}

#[derive(Clone, Copy)]
pub struct Helper<'a> {
    pub parameters: &'a FormalParameters<'a>,
    pub body: &'a FunctionBody<'a>,
    /// An arrow whose body is its result.
    pub concise: bool,
    pub name: Option<&'a str>,
    pub scope: usize,
}

/// A statement that `break` or `continue` may name.
pub struct Jump<'a> {
    pub names: Vec<&'a str>,
    pub leave: Label,
    pub next_turn: Option<Label>,
    /// A loop or a `switch`, which a bare `break` leaves.
    pub bare: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn scoped<T>(&mut self, parent: usize, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(Scope { parent: Some(parent), names: BTreeMap::new() });
        let outer = std::mem::replace(&mut self.scope, self.scopes.len() - 1);
        let value = lower(self);
        self.scope = outer;
        value
    }

    fn scope_of(&self, name: &str) -> Option<usize> {
        std::iter::successors(Some(self.scope), |&scope| self.scopes[scope].parent)
            .find(|&scope| self.scopes[scope].names.contains_key(name))
    }

    pub(super) fn lookup(&self, name: &str) -> Option<Meaning<'a>> {
        match self.scope_of(name) {
            Some(scope) => Some(self.scopes[scope].names[name]),
            None => builtins::global(name).map(Meaning::Builtin),
        }
    }

    pub(super) fn define(&mut self, name: &'a str, meaning: Meaning<'a>) {
        self.scopes[self.scope].names.insert(name, meaning);
    }

    /// Gives a declared name a meaning that is no value.
    pub(super) fn redefine(&mut self, name: &'a str, meaning: Meaning<'a>) {
        let scope = self.scope_of(name).unwrap_or(self.scope);
        self.scopes[scope].names.insert(name, meaning);
    }

    pub(super) fn declare(&mut self, name: &'a str, constant: bool) -> Var {
        let var = self.variable(name);
        self.define(name, Meaning::Variable { var, constant });
        var
    }

    pub(super) fn helper(&self, function: &'a Function<'a>) -> Result<Helper<'a>> {
        match &function.body {
            Some(body) if !function.r#async && !function.generator => Ok(Helper {
                parameters: &function.params,
                body,
                concise: false,
                name: function.id.as_ref().filter(|_| function.is_expression()).map(|id| id.name.as_str()),
                scope: self.scope,
            }),
            _ => self.unsupported(function, "Write a function with no `async` and no `*`"),
        }
    }

    /// What an expression stands for, if it is a function or a built-in rather than a value.
    pub(super) fn meaning(&self, expression: &'a Expression<'a>) -> Result<Option<Meaning<'a>>> {
        Ok(match expression {
            Expression::Identifier(name) => {
                self.lookup(&name.name).filter(|meaning| matches!(meaning, Meaning::Helper(_) | Meaning::Builtin(_)))
            }
            Expression::FunctionExpression(function) => Some(Meaning::Helper(self.helper(function)?)),
            Expression::ArrowFunctionExpression(arrow) if !arrow.r#async => Some(Meaning::Helper(Helper {
                parameters: &arrow.params,
                body: &arrow.body,
                concise: arrow.expression,
                name: None,
                scope: self.scope,
            })),
            Expression::StaticMemberExpression(member) if member.object.is_identifier_reference() => {
                match self.meaning(&member.object)? {
                    Some(Meaning::Builtin(owner)) => Some(self.member(owner, &member.property.name, member.span)?),
                    _ => None,
                }
            }
            Expression::ComputedMemberExpression(member)
                if member.object.is_identifier_reference()
                    && matches!(
                        self.meaning(&member.object)?,
                        Some(Meaning::Builtin(Builtin::Math | Builtin::Number))
                    ) =>
            {
                return self.unsupported(expression, "Name it after a dot, as in Math.sqrt");
            }
            Expression::CallExpression(call) => match self.named_by_bundler(call) {
                Some(function @ (Expression::FunctionExpression(_) | Expression::ArrowFunctionExpression(_))) => {
                    self.meaning(function)?
                }
                _ => None,
            },
            _ => None,
        })
    }

    pub(super) fn declare_lexical(&mut self, list: &'a VariableDeclaration<'a>) -> Result<()> {
        if list.kind.is_var() {
            return Ok(());
        }
        for id in list.declarations.iter().flat_map(|each| each.id.get_binding_identifiers()) {
            if self.scopes[self.scope].names.contains_key(id.name.as_str()) {
                return self.refuse(id, format!("`{}` is declared twice", id.name));
            }
            self.declare(id.name.as_str(), list.kind.is_const());
        }
        Ok(())
    }

    /// A block's `let`, `const` and functions are its own from its start.
    pub(super) fn hoist_block(&mut self, body: &'a [Statement<'a>]) -> Result<()> {
        for stmt in body {
            match stmt {
                Statement::VariableDeclaration(list) => self.declare_lexical(list)?,
                Statement::FunctionDeclaration(function) => {
                    if let Some(id) = &function.id {
                        let helper = self.helper(function)?;
                        self.define(id.name.as_str(), Meaning::Helper(helper));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Outside strict mode, a function in a block also replaces one of that name around the block.
    pub(super) fn hoist_inner_block(&mut self, body: &'a [Statement<'a>]) -> Result<()> {
        for stmt in body {
            if let Statement::FunctionDeclaration(function) = stmt
                && let Some(name) = function.name()
                && matches!(self.lookup(&name), Some(Meaning::Helper(_)))
            {
                return self.refuse(stmt, format!("`{name}` is defined twice. Give each helper its own name"));
            }
        }
        self.hoist_block(body)
    }

    /// A function's `var`s are undefined from its start.
    pub(super) fn hoist_vars(&mut self, body: &'a [Statement<'a>]) -> Result<()> {
        let mut pending: Vec<&Statement> = body.iter().collect();
        while let Some(stmt) = pending.pop() {
            let mut list = None;
            let left = |left: &'a ForStatementLeft<'a>| match left {
                ForStatementLeft::VariableDeclaration(list) => Some(&**list),
                _ => None,
            };
            match stmt {
                Statement::VariableDeclaration(declared) => list = Some(&**declared),
                Statement::BlockStatement(block) => pending.extend(&block.body),
                Statement::IfStatement(stmt) => pending.extend(stmt.alternate.iter().chain([&stmt.consequent])),
                Statement::SwitchStatement(stmt) => pending.extend(stmt.cases.iter().flat_map(|case| &case.consequent)),
                Statement::LabeledStatement(stmt) => pending.push(&stmt.body),
                Statement::WhileStatement(stmt) => pending.push(&stmt.body),
                Statement::DoWhileStatement(stmt) => pending.push(&stmt.body),
                Statement::ForStatement(stmt) => {
                    if let Some(ForStatementInit::VariableDeclaration(declared)) = &stmt.init {
                        list = Some(&**declared);
                    }
                    pending.push(&stmt.body);
                }
                Statement::ForOfStatement(stmt) => {
                    list = left(&stmt.left);
                    pending.push(&stmt.body);
                }
                Statement::ForInStatement(stmt) => {
                    list = left(&stmt.left);
                    pending.push(&stmt.body);
                }
                _ => {}
            }
            let declarations = list.filter(|list| list.kind.is_var()).into_iter().flat_map(|list| &list.declarations);
            for id in declarations.flat_map(|each| each.id.get_binding_identifiers()) {
                if !self.scopes[self.scope].names.contains_key(id.name.as_str()) {
                    let (line, var) = (self.line(id), self.declare(id.name.as_str(), false));
                    self.count(line, 1)?;
                    self.out.push(Stmt::Set(var, Self::undefined(line)));
                }
            }
        }
        Ok(())
    }
}
