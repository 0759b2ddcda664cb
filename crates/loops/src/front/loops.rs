//! Every kind of loop, as one that tests and then runs its body.

use super::Lowering;
use super::scope::{Jump, Meaning};
use crate::ir::{Expr, Loop, Node, Place, Stmt};
use crate::op::Op;
use crate::refusal::Result;
use crate::walk;
use oxc_ast::ast::{BindingPatternKind, Expression, ForStatementInit, ForStatementLeft, Statement, VariableDeclarator};
use oxc_span::GetSpan;

struct Parts<'a> {
    /// The effects of the test, and the test.
    test: (Vec<Stmt>, Expr),
    before: Vec<Stmt>,
    body: &'a Statement<'a>,
    after: Vec<Stmt>,
}

impl<'a> Lowering<'a> {
    pub(super) fn repetition(&mut self, stmt: &'a Statement<'a>, names: Vec<&'a str>) -> Result<()> {
        let (line, leave, next_turn) = (self.line(stmt), self.label(), self.label());
        let always = (vec![], Expr::constant(line, true));
        let unless = |test: Expr| Stmt::If(test, vec![], vec![Stmt::Break(leave)]);
        let parts = match stmt {
            Statement::WhileStatement(each) => Parts {
                test: self.apart(|this| this.value(&each.test))?,
                before: vec![],
                body: &each.body,
                after: vec![],
            },
            Statement::DoWhileStatement(each) => {
                let (mut after, test) = self.apart(|this| this.value(&each.test))?;
                after.push(unless(test));
                Parts { test: always, before: vec![], body: &each.body, after }
            }
            Statement::ForStatement(each) => {
                match &each.init {
                    Some(ForStatementInit::VariableDeclaration(list)) => {
                        let is_function =
                            |each: &&VariableDeclarator| each.init.as_ref().is_some_and(Expression::is_function);
                        // It would see the first turn's counter for ever.
                        if let Some(helper) = list.declarations.iter().find(is_function).filter(|_| !list.kind.is_var())
                        {
                            return self.unsupported(helper, "Define the helper before the loop, or in its body");
                        }
                        self.declare_lexical(list)?;
                        self.declaration(list)?;
                    }
                    Some(init) => self.effect(init.to_expression())?,
                    None => {}
                }
                let test = each.test.as_ref().map(|test| self.apart(|this| this.value(test))).transpose()?;
                let (after, ()) = self.apart(|this| each.update.iter().try_for_each(|update| this.effect(update)))?;
                Parts { test: test.unwrap_or(always), before: vec![], body: &each.body, after }
            }
            Statement::ForOfStatement(each) => self.over_array(&each.left, &each.right, &each.body, false)?,
            Statement::ForInStatement(each) => self.over_array(&each.left, &each.right, &each.body, true)?,
            _ => return Ok(()),
        };
        self.jumps.push(Jump { names, leave, next_turn: Some(next_turn), bare: true });
        let (turn, ()) = self.apart(|this| this.statement(parts.body, vec![]))?;
        self.jumps.pop();

        let (effects, test) = parts.test;
        let (test, mut body, last) = match ahead_of(&effects, &test) {
            Some(test) => (test, effects.clone(), effects),
            None => (Expr::constant(line, true), effects.into_iter().chain([unless(test)]).collect(), vec![]),
        };
        body.extend(parts.before.into_iter().chain([Stmt::Block(next_turn, turn)]).chain(parts.after));
        let start = stmt.span().start;
        self.loop_starts.insert(start);
        let repeat = Loop { number: Some(start as usize), test: Expr { line, ..test }, body, carried: vec![] };
        self.out.push(Stmt::Block(leave, [Stmt::Loop(repeat)].into_iter().chain(last).collect()));
        Ok(())
    }

    fn over_array(
        &mut self,
        left: &'a ForStatementLeft<'a>,
        right: &'a Expression<'a>,
        body: &'a Statement<'a>,
        keys: bool,
    ) -> Result<Parts<'a>> {
        let line = self.line(left);
        let array = self.value(right)?;
        let array = self.hold(array);
        let (array, counter) = (self.array(array), self.variable(""));
        self.out.push(Stmt::Set(counter, Expr::constant(line, 0.0)));
        let index = Expr::var(line, counter);
        let element = Expr::new(line, Node::Load(Place::Var(array), Box::new(index.clone())));
        let (before, ()) = self.apart(|this| match (left, left.as_simple_assignment_target()) {
            (ForStatementLeft::VariableDeclaration(list), _) if list.declarations.len() == 1 => {
                this.declare_lexical(list)?;
                match &list.declarations[0].id.kind {
                    BindingPatternKind::BindingIdentifier(id) if keys => {
                        this.redefine(id.name.as_str(), Meaning::Key(counter));
                        Ok(())
                    }
                    _ => this.bind(&list.declarations[0].id, element),
                }
            }
            (_, Some(target)) if !keys => this.assign(target, element),
            _ => this.unsupported(left, "Declare one variable there, with `const`"),
        })?;
        let test = index.clone().with(Op::Less, Expr::new(line, Node::Length(array)));
        Ok(Parts {
            test: (vec![], test),
            before,
            body,
            after: vec![Stmt::Set(counter, index.with_number(Op::Add, 1.0))],
        })
    }
}

/// The test as it reads before a few simple effects, so that `while (i--)` counts as `for` does.
fn ahead_of(effects: &[Stmt], test: &Expr) -> Option<Expr> {
    let mut ahead = [Stmt::Set(0, test.clone())];
    for effect in effects.iter().rev() {
        let Stmt::Set(var, value) = effect else { return None };
        if effects.len() > 2 || value.operands().iter().any(|operand| !operand.operands().is_empty()) {
            return None;
        }
        if walk::any_expr(&ahead, &mut |part| part.variable() == Some(*var) && !part.is_var(*var)) {
            return None;
        }
        ahead[0].expressions_mut()[0].substitute(*var, value);
    }
    Some(ahead[0].expressions()[0].clone())
}
