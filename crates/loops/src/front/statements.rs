//! Statements other than loops.

use super::Lowering;
use super::scope::Jump;
use crate::ir::{Expr, Stmt};
use crate::op::Op;
use crate::refusal::Result;
use oxc_ast::ast::{LabelIdentifier, Statement, SwitchStatement, VariableDeclaration};

impl<'a> Lowering<'a> {
    /// `names` are the labels in front of it.
    pub(super) fn statement(&mut self, stmt: &'a Statement<'a>, names: Vec<&'a str>) -> Result<()> {
        self.nested(self.line(stmt), |this| this.lower_statement(stmt, names))
    }

    fn lower_statement(&mut self, stmt: &'a Statement<'a>, mut names: Vec<&'a str>) -> Result<()> {
        match stmt {
            Statement::LabeledStatement(labelled) => {
                names.push(labelled.label.name.as_str());
                self.statement(&labelled.body, names)?;
            }
            _ if stmt.is_iteration_statement() => self.scoped(self.scope, |this| this.repetition(stmt, names))?,
            _ if !names.is_empty() => self.breakable(names, false, |this| this.statement(stmt, vec![]))?,
            Statement::EmptyStatement(_) | Statement::DebuggerStatement(_) | Statement::FunctionDeclaration(_) => {}
            Statement::ExpressionStatement(stmt) => self.effect(&stmt.expression)?,
            Statement::VariableDeclaration(list) => self.declaration(list)?,
            Statement::BlockStatement(block) => self.scoped(self.scope, |this| {
                this.hoist_inner_block(&block.body)?;
                block.body.iter().try_for_each(|stmt| this.statement(stmt, vec![]))
            })?,
            Statement::IfStatement(choice) => {
                let test = self.value(&choice.test)?;
                let (yes, ()) = self.apart(|this| this.statement(&choice.consequent, vec![]))?;
                let (no, ()) =
                    self.apart(|this| choice.alternate.iter().try_for_each(|no| this.statement(no, vec![])))?;
                self.out.push(Stmt::If(test, yes, no));
            }
            Statement::SwitchStatement(switch) => self.switch(switch)?,
            Statement::ReturnStatement(leave) => {
                let value = match &leave.argument {
                    Some(argument) => self.value(argument)?,
                    None => Self::undefined(self.line(stmt)),
                };
                self.out.extend([Stmt::Set(self.exit.1, value), Stmt::Break(self.exit.0)]);
            }
            Statement::BreakStatement(jump) => self.jump(stmt, jump.label.as_ref(), false)?,
            Statement::ContinueStatement(jump) => self.jump(stmt, jump.label.as_ref(), true)?,
            Statement::ThrowStatement(_) => return self.unsupported(stmt, "Check the arguments before the call"),
            _ => return self.unsupported(stmt, "Use declarations, `if`, `switch` and loops"),
        }
        Ok(())
    }

    pub(super) fn declaration(&mut self, list: &'a VariableDeclaration<'a>) -> Result<()> {
        for each in &list.declarations {
            match &each.init {
                Some(source) => self.initialise(&each.id, source)?,
                None if list.kind.is_var() => {}
                None => self.bind(&each.id, Self::undefined(self.line(each)))?,
            }
        }
        Ok(())
    }

    fn jump(&mut self, stmt: &Statement, name: Option<&LabelIdentifier>, next_turn: bool) -> Result<()> {
        let named = |jump: &&Jump| name.map_or(jump.bare, |name| jump.names.contains(&name.name.as_str()));
        let mut targets = self.jumps.iter().rev().filter(named);
        match targets.find_map(|jump| if next_turn { jump.next_turn } else { Some(jump.leave) }) {
            Some(label) => self.out.push(Stmt::Break(label)),
            None => return self.refuse(stmt, "this jump has no loop or label around it"),
        }
        Ok(())
    }

    fn breakable(
        &mut self,
        names: Vec<&'a str>,
        bare: bool,
        lower: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let leave = self.label();
        self.jumps.push(Jump { names, leave, next_turn: None, bare });
        let (body, ()) = self.apart(lower)?;
        self.jumps.pop();
        self.out.push(Stmt::Block(leave, body));
        Ok(())
    }

    /// Finds the number of the case to start from. Each case then runs if it is that one, or is fallen into.
    fn switch(&mut self, switch: &'a SwitchStatement<'a>) -> Result<()> {
        let line = self.line(switch);
        let value = self.value(&switch.discriminant)?;
        let value = self.hold(value);
        let number = |at: usize| Expr::constant(line, at as f64);
        self.scoped(self.scope, |this| {
            switch.cases.iter().try_for_each(|case| this.hoist_inner_block(&case.consequent))?;
            let (start, found) = (this.variable(""), this.label());
            let (mut search, ()) = this.apart(|this| {
                for (at, test) in
                    switch.cases.iter().enumerate().filter_map(|(at, case)| Some((at, case.test.as_ref()?)))
                {
                    let test = value.clone().with(Op::Identical, this.value(test)?);
                    this.out.push(Stmt::If(test, vec![Stmt::Set(start, number(at)), Stmt::Break(found)], vec![]));
                }
                Ok(())
            })?;
            let default = switch.cases.iter().position(|case| case.test.is_none());
            search.push(Stmt::Set(start, number(default.unwrap_or(switch.cases.len()))));
            this.out.push(Stmt::Block(found, search));
            this.breakable(vec![], true, |this| {
                for (at, case) in switch.cases.iter().enumerate() {
                    let (body, ()) =
                        this.apart(|this| case.consequent.iter().try_for_each(|stmt| this.statement(stmt, vec![])))?;
                    if default.is_some() && at + 1 == switch.cases.len() {
                        this.out.extend(body);
                    } else {
                        this.out.push(Stmt::If(Expr::var(line, start).with(Op::AtMost, number(at)), body, vec![]));
                    }
                }
                Ok(())
            })
        })
    }
}
