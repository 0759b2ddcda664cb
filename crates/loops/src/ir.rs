//! A function with its helpers written out: expressions have no effects, and the only jump leaves a block.

use crate::op::{Kind, Op, Scalar};
use serde::{Deserialize, Serialize};

pub type Var = usize;
pub type Label = usize;

pub struct Function {
    pub line: u32,
    /// Its text as an anonymous function, whatever form the source had.
    pub expression: String,
    pub parameter_names: Vec<String>,
    pub parameters: Vec<Var>,
    /// How many parameters come before the first that has a default.
    pub required: usize,
    pub result: Var,
    pub body: Vec<Stmt>,
    /// Of each variable. The compiler's own have none.
    pub names: Vec<String>,
    /// By `Loop::number`.
    pub loop_lines: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    F32,
    I32,
    U32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// In a function, whichever array the variable holds. In a kernel, an array of the thread's own.
    Var(Var),
    /// In a kernel: an argument or a temporary.
    Memory(usize),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    pub line: u32,
    /// Where an analysis keeps what it knows of it. `number` gives each a different one.
    pub id: usize,
}

#[derive(Clone, Debug)]
pub enum Node {
    Constant(Scalar),
    Var(Var),
    Op(Op, Vec<Expr>),
    Load(Place, Box<Expr>),
    Length(Var),
    /// In a kernel: a value that comes from the arguments, and so stays out of the shader's text. It may have a name.
    Uniform(Scalar, Option<Var>),
    /// In a kernel: what an earlier kernel left on the device.
    Saved(Var),
    /// In a kernel: which turn of this parallel loop the thread has.
    Coordinate(usize),
    /// In a kernel: the result of this reduction of the kernel before.
    Total(usize),
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Set(Var, Expr),
    Store(Store),
    Allocate(Allocation),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Loop(Loop),
    Block(Label, Vec<Stmt>),
    Break(Label),
    /// In a kernel: a contribution to this reduction.
    Fold(usize, Expr),
    /// In a kernel: leaves a variable's value for later kernels.
    Save(Var, Expr),
}

#[derive(Clone, Debug)]
pub struct Store {
    pub array: Place,
    pub index: Expr,
    pub value: Expr,
    /// In a kernel: other threads may have the same element, and `value` is combined with it by this.
    pub merge: Option<Op>,
}

#[derive(Clone, Debug)]
pub struct Allocation {
    pub array: Var,
    /// None holds any number, as an `Array` does.
    pub element: Option<Element>,
    pub length: Expr,
    /// One for each element, or one for them all.
    pub items: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// Its place among the source's loops. The copies of a helper's loop share it, and a `fill` has none.
    pub number: Option<usize>,
    pub test: Expr,
    pub body: Vec<Stmt>,
    /// What it assigns that a later turn, or the code after it, may read.
    pub carried: Vec<Var>,
}

impl Expr {
    pub fn new(line: u32, node: Node) -> Self {
        Self { node, line, id: 0 }
    }

    pub fn constant(line: u32, value: impl Into<Scalar>) -> Self {
        Self::new(line, Node::Constant(value.into()))
    }

    pub fn uniform(line: u32, value: f64) -> Self {
        Self::new(line, Node::Uniform(value.into(), None))
    }

    pub fn var(line: u32, var: Var) -> Self {
        Self::new(line, Node::Var(var))
    }

    pub fn unary(self, op: Op) -> Self {
        Self::new(self.line, Node::Op(op, vec![self]))
    }

    pub fn with(self, op: Op, other: Expr) -> Self {
        Self::new(self.line, Node::Op(op, vec![self, other]))
    }

    pub fn with_number(self, op: Op, number: f64) -> Self {
        let other = Self::constant(self.line, number);
        self.with(op, other)
    }

    pub fn select(self, yes: Expr, no: Expr) -> Self {
        Self::new(self.line, Node::Op(Op::Select, vec![self, yes, no]))
    }

    /// Its value in its place, if it is an operation on known values.
    pub fn folded(self) -> Self {
        let Node::Op(op, operands) = &self.node else { return self };
        let Some(values) = operands.iter().map(Expr::known).collect::<Option<Vec<_>>>() else { return self };
        let literal = operands.iter().all(|operand| matches!(operand.node, Node::Constant(_)));
        let value = op.apply(&values);
        Self::new(self.line, if literal { Node::Constant(value) } else { Node::Uniform(value, None) })
    }

    pub fn known(&self) -> Option<Scalar> {
        match self.node {
            Node::Constant(value) | Node::Uniform(value, _) => Some(value),
            _ => None,
        }
    }

    /// Whether it is truthy, where its known parts decide that.
    pub fn outcome(&self) -> Option<bool> {
        match &self.node {
            Node::Op(Op::Not, inner) => inner[0].outcome().map(|outcome| !outcome),
            Node::Op(op @ (Op::And | Op::Or), parts) => {
                let (decisive, outcomes) = (*op == Op::Or, [parts[0].outcome(), parts[1].outcome()]);
                if outcomes.contains(&Some(decisive)) { Some(decisive) } else { outcomes[0].and(outcomes[1]) }
            }
            _ => self.known().map(Scalar::truthy),
        }
    }

    pub fn is_var(&self, var: Var) -> bool {
        matches!(self.node, Node::Var(other) if other == var)
    }

    pub fn is_number(&self, number: f64) -> bool {
        matches!(self.node, Node::Constant(value) if value == number.into())
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self.node, Node::Constant(value) if value.kind == Kind::Undefined)
    }

    pub fn operands(&self) -> &[Expr] {
        match &self.node {
            Node::Op(_, operands) => operands,
            Node::Load(_, index) => std::slice::from_ref(index),
            _ => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Expr] {
        match &mut self.node {
            Node::Op(_, operands) => operands,
            Node::Load(_, index) => std::slice::from_mut(index),
            _ => &mut [],
        }
    }

    /// The variable that this node itself reads, as a number or as an array.
    pub fn variable(&self) -> Option<Var> {
        match self.node {
            Node::Var(var) | Node::Length(var) | Node::Load(Place::Var(var), _) => Some(var),
            _ => None,
        }
    }

    pub fn any(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    pub fn reads(&self, var: Var) -> bool {
        self.any(&mut |part| part.variable() == Some(var))
    }

    pub fn substitute(&mut self, var: Var, value: &Expr) {
        if self.is_var(var) {
            *self = value.clone();
        } else {
            self.operands_mut().iter_mut().for_each(|operand| operand.substitute(var, value));
        }
    }

    /// Whether the two are written alike.
    pub fn same(&self, other: &Expr) -> bool {
        let alike = match (&self.node, &other.node) {
            (Node::Constant(a), Node::Constant(b)) | (Node::Uniform(a, _), Node::Uniform(b, _)) => {
                a == b || (a.kind == b.kind && a.value.is_nan() && b.value.is_nan())
            }
            (Node::Var(a), Node::Var(b)) | (Node::Length(a), Node::Length(b)) | (Node::Saved(a), Node::Saved(b)) => {
                a == b
            }
            (Node::Op(a, _), Node::Op(b, _)) => a == b,
            (Node::Load(a, _), Node::Load(b, _)) => a == b,
            _ => false,
        };
        alike && self.operands().iter().zip(other.operands()).all(|(a, b)| a.same(b))
    }
}

impl Stmt {
    /// Its own, without those of the statements within it.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Stmt::Set(_, value) | Stmt::Fold(_, value) | Stmt::Save(_, value) | Stmt::If(value, ..) => vec![value],
            Stmt::Store(store) => vec![&store.index, &store.value],
            Stmt::Allocate(new) => std::iter::once(&new.length).chain(&new.items).collect(),
            Stmt::Loop(repeat) => vec![&repeat.test],
            Stmt::Block(..) | Stmt::Break(_) => vec![],
        }
    }

    pub fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Stmt::Set(_, value) | Stmt::Fold(_, value) | Stmt::Save(_, value) | Stmt::If(value, ..) => vec![value],
            Stmt::Store(store) => vec![&mut store.index, &mut store.value],
            Stmt::Allocate(new) => std::iter::once(&mut new.length).chain(&mut new.items).collect(),
            Stmt::Loop(repeat) => vec![&mut repeat.test],
            Stmt::Block(..) | Stmt::Break(_) => vec![],
        }
    }

    pub fn bodies(&self) -> Vec<&Vec<Stmt>> {
        match self {
            Stmt::If(_, yes, no) => vec![yes, no],
            Stmt::Loop(Loop { body, .. }) | Stmt::Block(_, body) => vec![body],
            _ => vec![],
        }
    }

    pub fn bodies_mut(&mut self) -> Vec<&mut Vec<Stmt>> {
        match self {
            Stmt::If(_, yes, no) => vec![yes, no],
            Stmt::Loop(Loop { body, .. }) | Stmt::Block(_, body) => vec![body],
            _ => vec![],
        }
    }

    pub fn stores_through(&self) -> Option<Var> {
        match self {
            Stmt::Store(Store { array: Place::Var(var), .. }) => Some(*var),
            _ => None,
        }
    }

    pub fn assigns(&self) -> Option<Var> {
        match self {
            Stmt::Set(var, _) | Stmt::Allocate(Allocation { array: var, .. }) => Some(*var),
            _ => None,
        }
    }
}
