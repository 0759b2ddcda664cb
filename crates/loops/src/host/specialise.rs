//! Rewrites a function's statements for a kernel: arrays are resolved, and what the host knows is computed beforehand.

use super::{Held, State};
use crate::ir::{Allocation, Element, Expr, Function, Loop, Node, Place, Stmt, Store, Var};
use crate::kernel::Surroundings;
use crate::limits;
use crate::op::{Kind, Op, Scalar};
use crate::refusal::{Code, Refusal, Result, refuse};
use crate::walk;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq)]
pub enum ArrayRef {
    Memory(usize),
    /// One of the host's.
    Table(usize),
    Local(Var),
}

#[derive(Clone)]
pub enum Resolved {
    Array(ArrayRef),
    Value(Expr),
}

/// Statements for a kernel, with the variables that they leave numbers in, and those that they leave arrays in.
pub struct Region {
    pub body: Vec<Stmt>,
    pub numbers: BTreeSet<Var>,
    pub arrays: BTreeMap<Var, ArrayRef>,
}

pub struct Specialiser<'a> {
    function: &'a Function,
    state: &'a State,
    around: Surroundings<'a>,
    /// The variables that the statements assign, and how often. A value from before counts as once.
    assignments: BTreeMap<Var, usize>,
    /// Of those, the ones that stand for an array or a known value.
    fixed: BTreeMap<Var, Resolved>,
    numbers: BTreeSet<Var>,
    locals: BTreeMap<Var, (Option<Element>, usize)>,
    /// The variable that holds each thread's copy of a table.
    tables: BTreeMap<usize, Var>,
}

/// The value as an array of this kind stores it.
pub fn stored_as(element: Option<Element>, value: Expr) -> Expr {
    match element {
        None => value,
        Some(Element::F32) => value.unary(Op::Fround).folded(),
        Some(Element::I32) => value.with_number(Op::BitOr, 0.0).folded(),
        Some(Element::U32) => value.with_number(Op::Ushr, 0.0).folded(),
    }
}

/// The length of a new array.
pub fn length(expr: &Expr, limit: usize, what: &str) -> Result<usize> {
    match expr.known().map(|length| length.value) {
        Some(length) if length >= 0.0 && length.fract() == 0.0 && length <= limit as f64 => Ok(length as usize),
        Some(length) => {
            refuse(expr.line, format!("{what} has from 0 to {limit} elements, not {}", Scalar::from(length).text()))
        }
        None => refuse(
            expr.line,
            "an array's length must follow from the arguments. Give it the greatest length that it needs",
        ),
    }
}

impl<'a> Specialiser<'a> {
    pub fn new(function: &'a Function, state: &'a State, around: Surroundings<'a>) -> Self {
        let (assignments, fixed, numbers, locals, tables) = Default::default();
        Self { function, state, around, assignments, fixed, numbers, locals, tables }
    }

    /// `incoming` are the variables that it assigns, and whose old values it may read.
    pub fn region(mut self, body: &[Stmt], incoming: &[Var], line: u32) -> Result<Region> {
        let firsts = incoming.iter().map(|&var| Ok((var, self.variable(var, line)?))).collect::<Result<Vec<_>>>()?;
        let mut count = |var: Var| *self.assignments.entry(var).or_default() += 1;
        incoming.iter().copied().for_each(&mut count);
        walk::each(body, &mut |stmt| stmt.assigns().into_iter().for_each(&mut count));
        let mut out = vec![];
        for (var, first) in firsts {
            out.extend(self.assign(var, first, line)?);
        }
        out.extend(self.body(body)?);
        let copies = self.tables.iter().map(|(&table, &array)| {
            let items: Vec<Expr> =
                self.state.tables[table].iter().map(|&item| Expr::new(line, Node::Uniform(item, None))).collect();
            Stmt::Allocate(Allocation { array, element: None, length: Expr::constant(line, items.len() as f64), items })
        });
        let array = |(&var, value): (&Var, &Resolved)| match value {
            Resolved::Array(array) => Some((var, *array)),
            Resolved::Value(_) => None,
        };
        let arrays = self.fixed.iter().filter_map(array).collect();
        Ok(Region { body: copies.chain(out).collect(), numbers: self.numbers, arrays })
    }

    fn name(&self, var: Var) -> String {
        match self.function.names[var].as_str() {
            "" => "this".into(),
            name => format!("`{name}`"),
        }
    }

    fn variable(&self, var: Var, line: u32) -> Result<Resolved> {
        if self.assignments.contains_key(&var) {
            return Ok(self.fixed.get(&var).cloned().unwrap_or(Resolved::Value(Expr::var(line, var))));
        }
        Ok(match self.state.held.get(&var) {
            _ if self.state.saved.contains_key(&var) => Resolved::Value(Expr::new(line, Node::Saved(var))),
            Some(Held::Known(value)) => Resolved::Value(Expr::new(line, Node::Uniform(*value, Some(var)))),
            Some(Held::Array(array)) => Resolved::Array(*array),
            Some(Held::Unknown) | None => {
                return refuse(
                    line,
                    format!(
                        "which array {} is depends on the data. Choose it by the arguments, or copy in place of a swap",
                        self.name(var)
                    ),
                );
            }
        })
    }

    fn mistaken<T>(&self, var: Var, line: u32, is: &str, used_as: &str) -> Result<T> {
        let code = if self.function.parameters.contains(&var) { Code::InvalidArgument } else { Code::Compile };
        Err(Refusal::at(code, line, format!("{} is {is}, and is used as {used_as}", self.name(var))))
    }

    pub fn array(&self, var: Var, line: u32) -> Result<ArrayRef> {
        match self.variable(var, line)? {
            Resolved::Array(array) => Ok(array),
            Resolved::Value(value) => {
                self.mistaken(var, line, &value.known().map_or("a number".into(), Scalar::text), "an array")
            }
        }
    }

    fn length(&self, array: ArrayRef) -> usize {
        match array {
            ArrayRef::Memory(array) => self.around.arrays[array].length,
            ArrayRef::Table(table) => self.state.tables[table].len(),
            ArrayRef::Local(var) => self.locals[&var].1,
        }
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Expr> {
        match (self.resolve(expr)?, expr.variable()) {
            (Resolved::Value(value), _) => Ok(value),
            (_, Some(var)) => self.mistaken(var, expr.line, "an array", "a number"),
            _ => refuse(expr.line, "an array is used as a number"),
        }
    }

    /// An array counts as true.
    pub fn test(&mut self, expr: &Expr) -> Result<Expr> {
        Ok(match self.resolve(expr)? {
            Resolved::Value(value) => value,
            Resolved::Array(_) => Expr::constant(expr.line, true),
        })
    }

    /// What `var` gets from the value. A call gives nothing where the function returns one of its arguments' arrays.
    pub fn assigned(&mut self, var: Var, value: &Expr) -> Result<Resolved> {
        match (self.resolve(value)?, var == self.function.result) {
            (Resolved::Array(ArrayRef::Memory(array)), true) if array < self.around.arguments => {
                Ok(Resolved::Value(Expr::constant(value.line, Scalar::UNDEFINED)))
            }
            (Resolved::Array(_), true) => refuse(
                value.line,
                "the function returns a new array, and a call gives only a number. Pass in an array to fill",
            ),
            (resolved, _) => Ok(resolved),
        }
    }

    fn resolve(&mut self, expr: &Expr) -> Result<Resolved> {
        self.around.effort.spend(1);
        let line = expr.line;
        let node = match &expr.node {
            Node::Var(var) => return self.variable(*var, line),
            Node::Length(var) => Node::Uniform((self.length(self.array(*var, line)?) as f64).into(), Some(*var)),
            Node::Load(Place::Var(var), index) => match (self.array(*var, line)?, self.value(index)?) {
                (ArrayRef::Memory(array), index) => Node::Load(Place::Memory(array), Box::new(index)),
                (ArrayRef::Local(array), index) => Node::Load(Place::Var(array), Box::new(index)),
                (ArrayRef::Table(table), index) => match index.known().and_then(|at| self.state.place(table, at)) {
                    Some(at) => Node::Uniform(self.state.tables[table][at], None),
                    None => Node::Load(Place::Var(*self.tables.entry(table).or_insert(*var)), Box::new(index)),
                },
            },
            Node::Op(op, operands) => return self.operation(*op, operands, line),
            other => other.clone(),
        };
        Ok(Resolved::Value(Expr::new(line, node)))
    }

    fn operation(&mut self, op: Op, operands: &[Expr], line: u32) -> Result<Resolved> {
        let values = match (op, operands) {
            (Op::Not, [operand]) => vec![self.test(operand)?],
            (Op::Select, [test, yes, no]) => match (self.test(test)?, self.resolve(yes)?, self.resolve(no)?) {
                (test, Resolved::Value(yes), Resolved::Value(no)) => vec![test, yes, no],
                (test, yes, no) => match test.known() {
                    Some(test) => return Ok(if test.truthy() { yes } else { no }),
                    None => {
                        return refuse(
                            line,
                            "each thread must use the same array here. Choose between elements, as in c ? a[i] : b[i]",
                        );
                    }
                },
            },
            (Op::Equal | Op::Identical, [left, right]) => match (self.resolve(left)?, self.resolve(right)?) {
                (Resolved::Value(left), Resolved::Value(right)) => vec![left, right],
                (Resolved::Value(other), _) | (_, Resolved::Value(other))
                    if other.known().is_some_and(|it| it.kind == Kind::Undefined) =>
                {
                    return Ok(Resolved::Value(Expr::constant(line, false)));
                }
                _ => return refuse(line, "arrays cannot be compared. Compare their elements"),
            },
            _ => operands.iter().map(|operand| self.value(operand)).collect::<Result<_>>()?,
        };
        if let Some(element) = self.without_default(op, &values) {
            return Ok(Resolved::Value(element.clone()));
        }
        Ok(Resolved::Value(Expr::new(line, Node::Op(op, values)).folded()))
    }

    /// `bins[k] ?? 0` or `bins[k] || 0` as `bins[k]`, where the array's type makes them the same.
    fn without_default<'e>(&self, op: Op, operands: &'e [Expr]) -> Option<&'e Expr> {
        let element_of = |load: &Expr| match load.node {
            Node::Load(Place::Memory(array), _) => Some(self.around.arrays[array].element),
            _ => None,
        };
        match (op, operands) {
            (Op::Select, [Expr { node: Node::Op(Op::Identical, sides), .. }, _, load]) => {
                element_of(load).filter(|_| sides[0].same(load) && sides[1].is_undefined()).map(|_| load)
            }
            (Op::Or, [load, zero]) if zero.is_number(0.0) => {
                element_of(load).filter(|&element| element != Element::F32).map(|_| load)
            }
            _ => None,
        }
    }

    fn assign(&mut self, var: Var, value: Resolved, line: u32) -> Result<Option<Stmt>> {
        match (value, self.fixed.get(&var)) {
            (Resolved::Array(array), Some(Resolved::Array(before))) if array == *before => Ok(None),
            (Resolved::Array(array), None) if !self.numbers.contains(&var) => {
                self.fixed.insert(var, Resolved::Array(array));
                Ok(None)
            }
            (Resolved::Value(mut value), None) => {
                if let Node::Uniform(_, name @ None) = &mut value.node
                    && self.assignments[&var] == 1
                {
                    *name = Some(var);
                }
                if value.known().is_some() && self.assignments[&var] == 1 {
                    self.fixed.insert(var, Resolved::Value(value.clone()));
                }
                self.numbers.insert(var);
                Ok(Some(Stmt::Set(var, value)))
            }
            _ => {
                refuse(line, format!("{} does not stay the same array. Copy elements, and not arrays", self.name(var)))
            }
        }
    }

    fn body(&mut self, body: &[Stmt]) -> Result<Vec<Stmt>> {
        body.iter().filter_map(|stmt| self.statement(stmt).transpose()).collect()
    }

    fn statement(&mut self, stmt: &Stmt) -> Result<Option<Stmt>> {
        Ok(Some(match stmt {
            Stmt::Set(var, value) => {
                let resolved = self.assigned(*var, value)?;
                return self.assign(*var, resolved, value.line);
            }
            Stmt::Store(Store { array: Place::Var(var), index, value, .. }) => {
                let (index, value) = (self.value(index)?, self.value(value)?);
                let (array, value) = match self.array(*var, index.line)? {
                    ArrayRef::Memory(array) => (Place::Memory(array), value),
                    ArrayRef::Local(array) => (Place::Var(array), stored_as(self.locals[&array].0, value)),
                    ArrayRef::Table(_) => {
                        let advice = "Make it a Float32Array or an Int32Array, or declare it inside the loop";
                        return refuse(index.line, format!("the GPU cannot write to {}. {advice}", self.name(*var)));
                    }
                };
                Stmt::Store(Store { array, index, value, merge: None })
            }
            Stmt::Allocate(new) => {
                let count = self.value(&new.length)?;
                let count = length(&count, limits::LOCAL_ELEMENTS, "an array inside a loop")?;
                let items = new
                    .items
                    .iter()
                    .map(|item| Ok(stored_as(new.element, self.value(item)?)))
                    .collect::<Result<_>>()?;
                self.locals.insert(new.array, (new.element, count));
                self.fixed.insert(new.array, Resolved::Array(ArrayRef::Local(new.array)));
                Stmt::Allocate(Allocation { length: Expr::constant(new.length.line, count as f64), items, ..*new })
            }
            Stmt::If(test, yes, no) => {
                let test = self.test(test)?;
                // A test of literals, or of whether an argument was given, is the same at every size.
                let skipped = |outcome| matches!(test.node, Node::Constant(value) if value.truthy() != outcome);
                let yes = if skipped(true) && walk::completes(no) { vec![] } else { self.body(yes)? };
                let no = if skipped(false) && walk::completes(&yes) { vec![] } else { self.body(no)? };
                Stmt::If(test, yes, no)
            }
            Stmt::Loop(repeat) => {
                let (test, body) =
                    (Expr { line: repeat.test.line, ..self.test(&repeat.test)? }, self.body(&repeat.body)?);
                let carried = repeat.carried.iter().copied().filter(|var| self.numbers.contains(var)).collect();
                Stmt::Loop(Loop { number: repeat.number, test, body, carried })
            }
            Stmt::Block(label, inner) => Stmt::Block(*label, self.body(inner)?),
            other => other.clone(),
        }))
    }
}
