//! Assignments, declarations and destructuring.

use super::Lowering;
use super::expressions::binary;
use super::scope::Meaning;
use crate::ir::{Expr, Node, Place, Stmt, Store, Var};
use crate::op::Op;
use crate::refusal::Result;
use oxc_ast::ast::{
    AssignmentExpression, AssignmentTarget, BindingPattern, BindingPatternKind, Expression, IdentifierReference,
    LogicalOperator, SimpleAssignmentTarget, UpdateExpression, UpdateOperator,
};

const SIMPLE_PATTERNS: &str = "Destructuring takes names, as in [a, b] = [b, a] or { length } = x";

impl<'a> Lowering<'a> {
    pub(super) fn named(&self, id: &IdentifierReference, assigned: bool) -> Result<Var> {
        let name = &id.name;
        let reason = match self.lookup(name) {
            Some(Meaning::Variable { var, constant }) if !(constant && assigned) => return Ok(var),
            Some(Meaning::Key(_)) => {
                format!("`{name}` is a string, as `for…in` gives. Use it only as an index, or write a counting loop")
            }
            Some(_) => format!("`{name}` cannot be assigned: it is a constant or a function"),
            None if name == "console" => "a GPU has no console. Remove the call, or store the value in an array".into(),
            None => format!("`{name}` is not defined inside the function. Pass it as an argument, or define it there"),
        };
        self.refuse(id, reason)
    }

    /// Gives the variable and nothing more, or the array and the index.
    fn target(&mut self, target: &'a SimpleAssignmentTarget<'a>) -> Result<Vec<Expr>> {
        let line = self.line(target);
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(id) => Ok(vec![Expr::var(line, self.named(id, true)?)]),
            SimpleAssignmentTarget::ComputedMemberExpression(member) => {
                let (array, index) = self.element(member)?;
                Ok(vec![Expr::var(line, array), index])
            }
            _ => self.unsupported(target, "Assign to a variable, or to an element of an array"),
        }
    }

    fn current(target: &[Expr]) -> Expr {
        match target {
            [array, index] => {
                let place = Place::Var(array.variable().unwrap_or_default());
                Expr::new(array.line, Node::Load(place, Box::new(index.clone())))
            }
            _ => target[0].clone(),
        }
    }

    /// Gives the value, if it is `wanted`.
    fn put(&mut self, target: &[Expr], value: Expr, wanted: bool) -> Expr {
        let (line, var) = (value.line, target[0].variable().unwrap_or_default());
        let Some(index) = target.get(1).cloned() else {
            self.out.push(Stmt::Set(var, value));
            return Expr::var(line, var);
        };
        let value = if wanted { self.hold(value) } else { value };
        let result = if wanted { value.clone() } else { Self::undefined(line) };
        self.out.push(Stmt::Store(Store { array: Place::Var(var), index, value, merge: None }));
        result
    }

    pub(super) fn update(&mut self, update: &'a UpdateExpression<'a>, wanted: bool) -> Result<Expr> {
        let target = self.target(&update.argument)?;
        let op = if update.operator == UpdateOperator::Increment { Op::Add } else { Op::Sub };
        if wanted && !update.prefix {
            let old = self.hold(Self::current(&target).unary(Op::Plus));
            self.put(&target, Self::current(&target).with_number(op, 1.0), false);
            return Ok(old);
        }
        Ok(self.put(&target, Self::current(&target).with_number(op, 1.0), wanted))
    }

    pub(super) fn assignment(&mut self, assignment: &'a AssignmentExpression<'a>, wanted: bool) -> Result<Expr> {
        let Some(left) = assignment.left.as_simple_assignment_target() else {
            return self.assign_pattern(assignment, wanted);
        };
        let mut target = self.target(left)?;
        // A variable is found anew when it is written, but an array and an index are not.
        let fixed = if target.len() == 2 { 0 } else { 1 };
        if let Some(operator) = assignment.operator.to_logical_operator() {
            return self.assign_if(operator, target, &assignment.right);
        }
        let op = assignment.operator.to_binary_operator().and_then(binary);
        target.extend(op.map(|_| Self::current(&target)));
        let mut value = self.after(&mut target[fixed..], |this| this.value(&assignment.right))?;
        if let Some((op, _)) = op
            && let Some(old) = target.pop()
        {
            value = old.with(op, value);
        }
        Ok(self.put(&target, value, wanted))
    }

    fn assign_if(&mut self, operator: LogicalOperator, target: Vec<Expr>, right: &'a Expression<'a>) -> Result<Expr> {
        if target.len() == 1 {
            let value = self.logical(operator, Self::current(&target), |this| this.value(right))?;
            return Ok(self.put(&target, value, true));
        }
        let target: Vec<Expr> = target.into_iter().map(|part| self.hold(part)).collect();
        let result = [self.hold(Self::current(&target))];
        let (effects, ()) = self.apart(|this| {
            let value = this.value(right)?;
            let value = this.put(&target, value, true);
            this.put(&result, value, false);
            Ok(())
        })?;
        let [result] = result;
        self.out.push(Stmt::If(Self::goes_on(operator, result.clone()), effects, vec![]));
        Ok(result)
    }

    fn assign_pattern(&mut self, assignment: &'a AssignmentExpression<'a>, wanted: bool) -> Result<Expr> {
        let pattern = match &assignment.left {
            AssignmentTarget::ArrayAssignmentTarget(pattern) if pattern.rest.is_none() => pattern,
            other => return self.unsupported(other, SIMPLE_PATTERNS),
        };
        let (whole, parts) = self.parts(&assignment.right, pattern.elements.len(), wanted)?;
        for (element, value) in pattern.elements.iter().zip(parts) {
            let Some(element) = element else { continue };
            let Some(target) = element.as_simple_assignment_target() else {
                return self.unsupported(element, SIMPLE_PATTERNS);
            };
            self.assign(target, value)?;
        }
        Ok(whole)
    }

    pub(super) fn assign(&mut self, target: &'a SimpleAssignmentTarget<'a>, value: Expr) -> Result<()> {
        let target = self.target(target)?;
        self.put(&target, value, false);
        Ok(())
    }

    /// An array and its first elements. A list that is written in place becomes no array, unless that is `wanted`.
    fn parts(&mut self, source: &'a Expression<'a>, count: usize, wanted: bool) -> Result<(Expr, Vec<Expr>)> {
        let line = self.line(source);
        if let Expression::ArrayExpression(list) = source {
            let mut items: Vec<Expr> = self.items(list)?.into_iter().map(|item| self.hold(item)).collect();
            // A minifier may `return [a, b] = [b, a]`. The array goes again if nothing reads it.
            let whole = if wanted { self.list(None, items.clone(), line)? } else { Self::undefined(line) };
            items.resize(count, Self::undefined(line));
            return Ok((whole, items));
        }
        let array = self.value(source)?;
        let array = self.hold(array);
        Ok((array.clone(), Self::elements(array, count)))
    }

    fn elements(array: Expr, count: usize) -> Vec<Expr> {
        (0..count).map(|at| Self::current(&[array.clone(), Expr::constant(array.line, at as f64)])).collect()
    }

    pub(super) fn initialise(&mut self, pattern: &'a BindingPattern<'a>, source: &'a Expression<'a>) -> Result<()> {
        if let Some(meaning) = self.function_meant(source)? {
            return self.bind_meaning(pattern, meaning);
        }
        if let BindingPatternKind::ArrayPattern(list) = &pattern.kind
            && list.rest.is_none()
        {
            let (_, parts) = self.parts(source, list.elements.len(), false)?;
            return self.bind_each(&list.elements, parts);
        }
        let value = self.value(source)?;
        self.bind(pattern, value)
    }

    fn bind_each(&mut self, patterns: &'a [Option<BindingPattern<'a>>], values: Vec<Expr>) -> Result<()> {
        let mut pairs = patterns.iter().zip(values).filter_map(|(pattern, value)| Some((pattern.as_ref()?, value)));
        pairs.try_for_each(|(pattern, value)| self.bind(pattern, value))
    }

    pub(super) fn bind(&mut self, pattern: &'a BindingPattern<'a>, value: Expr) -> Result<()> {
        self.nested(self.line(pattern), |this| match &pattern.kind {
            BindingPatternKind::BindingIdentifier(id) => match this.lookup(&id.name) {
                Some(Meaning::Variable { var, .. }) => {
                    this.out.push(Stmt::Set(var, value));
                    Ok(())
                }
                _ => this.refuse(pattern, format!("`{}` names both a function and a value. Rename one", id.name)),
            },
            BindingPatternKind::ArrayPattern(list) if list.rest.is_none() => {
                let array = this.hold(value);
                this.bind_each(&list.elements, Self::elements(array, list.elements.len()))
            }
            BindingPatternKind::ObjectPattern(object) if object.rest.is_none() => match object.properties.as_slice() {
                [only] if only.key.is_specific_static_name("length") => {
                    let (line, array) = (value.line, this.array(value));
                    this.bind(&only.value, Expr::new(line, Node::Length(array)))
                }
                _ => this.unsupported(pattern, SIMPLE_PATTERNS),
            },
            BindingPatternKind::AssignmentPattern(default) => {
                let value = this.hold(value);
                let (missing, ()) = this.apart(|this| {
                    let instead = this.value(&default.right)?;
                    this.put(std::slice::from_ref(&value), instead, false);
                    Ok(())
                })?;
                this.out.push(Stmt::If(Self::goes_on(LogicalOperator::Coalesce, value.clone()), missing, vec![]));
                this.bind(&default.left, value)
            }
            _ => this.unsupported(pattern, SIMPLE_PATTERNS),
        })
    }

    /// Names a function, or takes functions from `Math`.
    pub(super) fn bind_meaning(&mut self, pattern: &'a BindingPattern<'a>, meaning: Meaning<'a>) -> Result<()> {
        match (&pattern.kind, meaning) {
            (BindingPatternKind::BindingIdentifier(id), _) => {
                // Which of two a call meant would depend on the path taken.
                if !matches!(self.lookup(&id.name), Some(Meaning::Variable { .. })) {
                    return self
                        .refuse(pattern, format!("`{}` is defined twice. Give each helper its own name", id.name));
                }
                self.redefine(id.name.as_str(), meaning);
            }
            (BindingPatternKind::ObjectPattern(object), Meaning::Builtin(owner)) if object.rest.is_none() => {
                for property in &object.properties {
                    let name = property.key.static_name().unwrap_or_default();
                    self.bind_meaning(&property.value, self.member(owner, &name, property.span)?)?;
                }
            }
            _ => return self.unsupported(pattern, SIMPLE_PATTERNS),
        }
        Ok(())
    }
}
